import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.learning.cleaning import clean

EMOJI = "<:big__cat_:111111111111111111>"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("thanks <@123456789012345678>", "thanks"),
        ("<@!1>, <@&2> <#3> <t:4:R> </a b:5> @everyone go", "go"),
        ("see https://example.com/a and discord.gg/abc", "see and"),
        ("<https://a.b/c> www.a.de example.com me@example.org ok", "ok"),
        ("[the docs](https://example.com/a_(b)) help", "the docs help"),
        ("ht**tps://exam**ple.com/a", ""),
        ("run ```py\nsecret()\n``` now", "run now"),
        ("he ||dies\nlater|| lives", "he lives"),
        ("**bold** *it* __u__ _it_ ~~no~~ `code`", "bold it u it no code"),
        ("# Title\n> quote\n- item\n-# small", "Title quote item small"),
        ("snake_case 2 * 3 = 6 file.txt and/or ~5", "snake_case 2 * 3 = 6 file.txt and/or ~5"),
        (r"¯\_(ツ)_/¯ 1\*2", r"¯\_(ツ)_/¯ 1*2"),
        (f"hi {EMOJI}", f"hi {EMOJI}"),
        (EMOJI * 9, EMOJI * 3),
        ("no" + "o" * 50 + " 1000000000", "nooooo 1000000000"),
        ("buy gold " * 30, "buy gold buy gold buy gold"),
        ("cafe\u0301\0\ue000\x1b", "café"),
        ("👩‍👩‍👧 ❤️", "👩‍👩‍👧 ❤️"),
        ("見てhttps://example.com/a", "見て"),
    ],
)
def test_clean(content, expected):
    assert clean(content) == expected


@given(st.text(st.characters() | st.sampled_from("*_`|<>@[]() \n\0\ud800")))
def test_the_result_is_one_storable_line(content):
    text = clean(content)
    assert text.encode().decode() == " ".join(text.split())
    assert "\0" not in text


def test_a_flood_of_marks_is_trimmed():
    assert len(clean("a" + "\u0301\u0316" * 250_000)) < 40


def test_an_overlong_message_is_cut_between_words_or_characters():
    text = " ".join(f"w{number}x" for number in range(2000))
    assert len(clean(text)) > 3900
    assert text.startswith(clean(text) + " ")
    unspaced = "".join(map(chr, range(0x4E00, 0x4E00 + 3999)))
    assert clean(unspaced + "👍🏽!") == unspaced
