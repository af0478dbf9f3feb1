from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from markov.text import characters, is_character_boundary

WHOLE = [
    "a",
    "\r\n",
    "e\u0301\u0316",
    "👍🏽",
    "🇫🇷",
    "❤️",
    "1️⃣",
    "👩‍👩‍👧",
    "🏳️‍🌈",
    "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
    "कि",
    "क्षि",
    "น้ำ",
    "ｶﾞ",
    "한",
    "\u1112\u1161\u11ab",
    "\ue000",
]


@pytest.mark.parametrize("first", WHOLE)
def test_neighbours_stay_whole_and_apart(first):
    for second in WHOLE:
        assert characters(first + second + first) == [first, second, first]


def test_a_mark_does_not_join_a_line_break_or_a_boundary():
    assert characters("\n\u0301\0\u0301") == ["\n", "\u0301", "\0", "\u0301"]


def test_an_odd_flag_half_stands_alone():
    assert characters("🇫🇷🇫") == ["🇫🇷", "🇫"]


def test_flags_are_paired_from_the_start_of_a_long_run():
    text = "a" + "🇫🇷" * 200
    assert all(is_character_boundary(text, at) == at % 2 for at in range(1, len(text)))


@given(st.text(st.sampled_from(sorted(set("".join(WHOLE) + "\u0600 \0")))))
def test_boundaries_are_where_the_characters_end(text):
    pieces = characters(text)
    assert "".join(pieces) == text
    boundaries = [at for at in range(len(text) + 1) if is_character_boundary(text, at)]
    assert boundaries == [0, *accumulate(map(len, pieces))]
