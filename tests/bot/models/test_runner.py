"""What overtakes an answer while it is being worked out."""

import asyncio
from contextvars import Context
from dataclasses import dataclass

import pytest

from bot.models.blocklists import blocklist_of
from bot.models.errors import SourceChangingError
from bot.models.keys import History
from bot.models.workers import Workers
from bot.storage.guilds import GuildSettings
from markov.checkpoints import checkpoint
from tests.bot.harness import HERE

KEY = History(HERE.guild_id, frozenset([HERE.channel_id]))


@pytest.fixture
async def ask(channel):
    """Runs `work`, with `meanwhile` done on the event loop in the middle of each attempt."""
    await channel.run("markov-admin learn")
    loop = asyncio.get_running_loop()

    def ask(work, meanwhile, **options):
        def overtaken(snapshot):
            # In a fresh context, or the event loop would run this thread's checkpoints.
            Context().run(asyncio.run_coroutine_threadsafe, meanwhile(), loop).result()
            return work(snapshot)

        return channel.app.runner.ask(channel.request().asker, [KEY], overtaken, **options)

    return ask


async def test_an_answer_is_not_held_up_by_edits_that_it_does_not_quote(channel, ask):
    channel.send("the weather is fine")
    channel.send("the score is 0", author=2)
    edits = []

    async def edit():
        edits.append(channel.edit(channel.messages[-1], f"the score is {len(edits) + 1}"))

    assert await ask(lambda _: "the weather is fine", edit, quotes=str) == "the weather is fine"
    assert len(edits) == 1
    with pytest.raises(SourceChangingError):
        await ask(lambda snapshot: snapshot.sources[0].count("score"), edit)


@pytest.mark.parametrize("erased", ["swordfish", "bob stole", "🦊"])
async def test_an_answer_that_quotes_erased_text_is_worked_out_again(channel, ask, erased):
    channel.send("bob is here and ann stole nothing")
    doomed = [channel.send(f"I hear {erased} again")]

    async def delete():
        if doomed:
            channel.delete(doomed.pop())

    def work(snapshot):
        return f"so {erased}" if snapshot.sources[0].count(erased) else "nothing"

    assert await ask(work, delete, quotes=str) == "nothing"


async def test_an_answer_overtaken_by_a_block_is_worked_out_again(channel, ask):
    def work(snapshot):
        return "mild" if snapshot.blocklist.find("rude") else "rude"

    def block():
        return channel.app.store.guilds.block(HERE.guild_id, "rude")

    assert await ask(work, block, quotes=str) == "mild"


async def test_work_past_its_deadline_ends_in_private_advice_and_is_charged(channel, monkeypatch):
    def endless(*_, **__):
        while True:
            checkpoint()

    monkeypatch.setattr("bot.commands.freq.count", endless)
    channel.app.runner._workers = Workers(answer_seconds=0.2, allowed_seconds=0.05)
    assert "taking too long" in await channel.run("markov freq", kgram="a", corpus="hamlet")
    assert "slow down" in await channel.run("markov freq", kgram="a", corpus="hamlet")


@dataclass(frozen=True)
class WordList:
    nbytes = peak_bytes = 1_000_000

    def load(self):
        return self


async def test_a_resource_is_loaded_on_demand_inside_the_budget(channel):
    asker = channel.request().asker
    found = await channel.app.runner.ask(asker, [], lambda snapshot: snapshot.require(WordList()))
    assert found == WordList()
    assert channel.app.models.budget.nbytes > WordList.nbytes


async def test_other_servers_blocklists_do_not_spoil_an_answer(ask):
    async def elsewhere():
        for number in range(100):
            blocklist_of(GuildSettings(blocked_words=(f"word{number}",)))

    assert await ask(lambda _: "fine", elsewhere, quotes=str) == "fine"
