"""Generated input for every option: never a crash, or a reply that Discord would refuse."""

import asyncio
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.app import App
from bot.chat import Member
from bot.framework.request import Attachment
from bot.gateway.rendering import render
from bot.models.workers import Workers
from bot.registry import COMMANDS, MESSAGE_COMMAND
from bot.settings import Settings
from bot.storage.store import Store
from tests.bot.harness import Channel

PIECES = [
    *"~\\`*_{}%'\" \n\0\x1b\ud800\ue000😀é日a",
    "@everyone",
    "<@1>",
    "<:e:12>",
    "channel",
    "own",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


def attachment(name, data):
    async def read():
        return data

    return Attachment(name, len(data), read)


VALUES = {
    str: TEXTS | st.just("own") | st.builds(lambda text, times: text * times, TEXTS, st.just(40)),
    int: st.integers(-1, 25) | st.sampled_from([2000, 2**53]),
    float: st.floats(0, 6) | st.floats(),
    bool: st.booleans(),
    Member: st.builds(Member, st.integers(1, 2), TEXTS.map(ascii)),
    Attachment: st.builds(
        attachment,
        st.sampled_from(["a.txt", "@everyone.json", "`{}.csv"]),
        st.binary(max_size=40) | TEXTS.map(lambda text: text.encode(errors="ignore")),
    ),
}


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    """Small stand-ins for the default corpora keep each example quick."""
    folder = tmp_path_factory.mktemp("corpora")
    for name in ("shakespeare", "state-of-the-union"):
        (folder / f"{name}.txt").write_text("@everyone <@1> *to* be, or `not` to be.\n" * 3)
    return Settings(Path("unused"), corpora_dir=folder)


async def exercise(world, command, values, said):
    channel = Channel()
    channel.app = App(world, Store.in_memory(world), channel, Workers())
    try:
        await channel.run("markov-admin upload", name="own", file=attachment("a.txt", b"~"))
        await channel.run("markov-admin block", word="be")
        if said:
            channel.send(said)
            await channel.run("markov-admin learn")
        return [await channel.app.run(command, channel.request(), values), *channel.posts]
    finally:
        await channel.app.close()
        await channel.app.store.close()


@pytest.mark.parametrize(
    "command",
    [each for each in (*COMMANDS, MESSAGE_COMMAND) if each.options],
    ids=lambda each: each.path,
)
@settings(max_examples=40)
@given(data=st.data())
def test_any_values(world, command, data):
    strategies = {option: VALUES[option.kind] for option in command.options}
    values = data.draw(
        st.fixed_dictionaries(
            {option.name: each for option, each in strategies.items() if option.required},
            optional={
                option.name: each for option, each in strategies.items() if not option.required
            },
        )
    )
    for reply in filter(None, asyncio.run(exercise(world, command, values, data.draw(TEXTS)))):
        message = render(reply)
        body = message.content or message.embeds[0].description
        assert "went wrong" not in body
        assert body.strip().encode()
        assert len(body) <= (2000 if message.content else 4096)
        assert all(len(button.custom_id) <= 100 for button in message.view.children)
        outside_code = re.sub(r"(?s)\\.|```.*?```|`[^`]*`", "", re.sub(r"\\[@<]", "", body))
        assert not re.search("@everyone|<@1>", outside_code)
