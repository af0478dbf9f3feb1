import pytest

from bot.learning.filter import is_command, learnable, screen_stored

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
