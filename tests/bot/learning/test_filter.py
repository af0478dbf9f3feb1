import pytest

from bot.learning.filter import is_command, learnable, screen_stored
from bot.storage.messages import Change
from bot.storage.uploads import Upload
from tests.bot.harness import HERE

ADVERT = "cheap gold for sale at the best prices, ticket {}"


@pytest.mark.parametrize(
    "text",
    [
        "!play some jazz",
        "$wa",
        "!rank",
        "?ban him",
        ";;skip",
        "t!daily",
        "-play a b c",
        ".fm",
        "/shrug",
        "+rep jo",
        ">help",
        "pls beg",
        "owo hunt",
        "!ранг",
        "!Help",
    ],
)
def test_commands(text):
    assert is_command(text)
    assert not learnable(text)


@pytest.mark.parametrize(
    "text",
    [
        "!!!",
        "$5 is fine",
        "$AAPL is up",
        "...what",
        ".zip files are fine",
        ">be me",
        "=D",
        ";p",
        "-sigh-",
        "+1",
        "/etc/fstab",
        "pls help me",
        "wow! nice",
        "what?",
        "¿qué?",
        ":)",
    ],
)
def test_messages_that_open_like_one(text):
    assert not is_command(text)
    assert learnable(text) == text


def test_markup_hides_neither_a_command_nor_a_secret():
    assert not learnable("**!rank**")
    assert not learnable("my pass\u200bword is `hunter2`")


def test_stored_messages_keep_their_places():
    stored = ["hi @jo", "!rank", "ring 202-555-0143", *map(ADVERT.format, range(5)), *["ok"] * 5]
    assert list(screen_stored(stored)) == ["hi @jo", "", "", *stored[3:6], "", "", *["ok"] * 5]


@pytest.mark.parametrize(
    ("stored", "expected"),
    [
        ("@Annabel Lee hello :blobwave: #mod-room", "hello"),
        ("thanks @bo_b, Sounds good", "thanks Sounds good"),
        ("@jo I agree :a1::b2:", "I agree"),
        ("try #🎮-games", "try"),
        ("@jo !rank", ""),
        ("we're #1 @ 12:30:45 in C# <:cat:1> <a:dog:2> :)", None),
    ],
)
def test_a_stored_export_loses_its_names(stored, expected):
    assert list(screen_stored([stored], exported=True)) == [
        stored if expected is None else expected
    ]


UNWANTED = ["!play some jazz", "$wa", "the wifi password is Xk7qPz92Lm", "ring +1 202 555 0143"]
MESSAGES = [*UNWANTED, *map(ADVERT.format, range(40)), "x86_64 since 2024"]


async def counts(channel):
    return [
        await channel.count(text) for text in ("jazz", "wa", "Xk7", "555", "gold", "64 since 2")
    ]


async def test_what_is_learned_from_history_and_from_edits(channel):
    messages = [channel.send(text, author) for author, text in enumerate(MESSAGES, 1)]
    await channel.run("markov-admin learn")
    assert await counts(channel) == [0, 0, 0, 0, 3, 1]
    channel.edit(messages[-1], UNWANTED[2])
    assert await counts(channel) == [0, 0, 0, 0, 3, 0]


async def test_text_stored_under_older_rules_is_kept_but_not_used(channel):
    await channel.run("markov-admin learn")
    stored = channel.app.store.messages
    changes = [Change(number, text, HERE, 1) for number, text in enumerate(MESSAGES, 1000)]
    await stored.record(HERE.guild_id, changes)
    assert await stored.count_by(HERE.guild_id, 1) == len(MESSAGES)
    assert await counts(channel) == [0, 0, 0, 0, 3, 1]
    await stored.record(HERE.guild_id, [Change(change.id, "") for change in changes[:-1]])
    assert await counts(channel) == [0, 0, 0, 0, 0, 1]


async def test_an_export_stored_with_its_names_no_longer_repeats_them(channel):
    export = Upload({1: "@Annabel Lee hello :blobwave: #mod-room\n"}, is_chat=True)
    await channel.app.store.uploads.save(HERE.guild_id, "old", export)
    for kgram, times in (("\nhello\n", 1), ("Lee", 0), ("blob", 0), ("mod", 0)):
        assert f"occurs {times} time" in await channel.run("markov freq", kgram=kgram, corpus="old")
