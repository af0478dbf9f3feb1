import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from markov import Blocklist
from markov.checkpoints import checking


def found(word, text, start=0):
    match = Blocklist([word]).find(text, start)
    return match and text[match.start() : match.end()]


@pytest.mark.parametrize(
    "disguise",
    [
        "GRUE",
        "ｇｒｕｅ",
        "grüé",
        "gru\u0308e\u0301",
        "gr\u200bue",
        "gr\xadue",
        "g\u200dr\u2060u\ufe0fe",
        "gr\u3164ue",
        "g\u0336r\u0336u\u0336e\u0336",
        "grue\u093f",
        "𝐠𝐫𝐮𝐞",
        "ⓖⓡⓤⓔ",
        "🅶🆁🆄🅴",
        "ɢʀᴜᴇ",
        "gru\u0435",
        "g" + "\u0301\u0316" * 5000 + "rue",
    ],
    ids=lambda text: ascii(text[:8]),
)
def test_a_word_is_matched_as_a_reader_sees_it(disguise):
    assert found("grue", f"a ﬁne  {disguise}, no?") == disguise
    assert found(disguise, "a grue!") == "grue"
    assert not found("grue", f"a {disguise}some")


@pytest.mark.parametrize(
    ("word", "text", "expected"),
    [
        ("ass", "a class act, assuredly", None),
        ("ass", "cl\xadass", None),
        ("ass", "_ass_", "ass"),
        ("grue", "the grue's", "grue"),
        ("grue", "<:grue:1>", "grue"),
        ("grue", "grue™ grue²", "grue"),
        ("grue", "\0grue\0", "grue"),
        ("straße", "STRASSE", "STRASSE"),
        ("lodz", "Łódź", "Łódź"),
        ("кот", "Кот спит", "Кот"),
        ("кот", "котлета", None),
        ("мои", "мой мои\u0306", None),
        ("еж", "ёж", "ёж"),
        ("bad word", "Bad \nword", "Bad \nword"),
        ("bad word", "badword", None),
        ("don't care", "i don’t care", "don’t care"),
        ("c++", "I like C++.", "C++"),
        ("a.c", "abc", None),
        ("猫", "私は猫です", "猫"),
        ("cat", "私はcatです", "cat"),
        ("かき", "かぎ", None),
        ("バカ", "ﾊﾞｶだ", "ﾊﾞｶ"),
        ("कि", "किताब", None),
        ("कम", "काम कमी", None),
        ("कि", "कहा क\u200bि वह", "क\u200bि"),
        ("ก", "กิน", None),
        ("كتب", "كَتَـبَ", "كَتَـبَ"),
        ("🖕", "ok🖕🏽", "🖕🏽"),
        ("🇷🇺", "🇫🇷🇺🇸", None),
        ("spoil*", "no Spoilers", "Spoil"),
        ("spoil*", "unspoiled", None),
        ("*hole", "a pothole", "hole"),
        ("*hole", "potholes", None),
        ("*oil*", "spoiler", "oil"),
        ("*ig bad wo*", "big bad wolf", "ig bad wo"),
        ("바*", "박", None),
        ("f*ck", "flock f*ck", "f*ck"),
        ("f***", "fine f***", "f***"),
        ("*", "a * b", "*"),
    ],
)
def test_what_matches(word, text, expected):
    assert found(word, text) == expected


def test_a_search_from_inside_a_word_does_not_take_its_end_for_a_word():
    assert not found("ass", "class", 2)
    assert not found("ass", "cl\u200bass", 3)
    assert not found("ताब", "किताब", 2)
    assert found("*ass", "class", 2) == "ass"
    assert found("ass", "❤️ass", 1) == "ass"


def test_a_list_of_nothing_visible_is_empty():
    assert not Blocklist(["", " ", "\u200b", "*\u200b*"])
    assert Blocklist(["a"])


def test_a_private_use_character_is_read_as_its_spelling():
    plain = Blocklist(["grue"])
    spelled = plain.with_spellings({"\ue000": "<:big_grue:1>", "\ue001": "<:cat:2>"}.__getitem__)
    match = spelled.find("a\ue001b\ue000c")
    assert (match.start(), match.end()) == (3, 4)
    assert not plain.find("a\ue000")


def test_a_search_can_be_ended_from_outside():
    with checking(lambda: 1 / 0), pytest.raises(ZeroDivisionError):
        Blocklist(["a"]).find("b")


ENTRIES = st.from_regex(r"\*?[ab]{1,3}( [ab]{1,2})?\*?", fullmatch=True)


@given(st.lists(ENTRIES, min_size=1, max_size=4), st.text("abAB .", max_size=20), st.integers(0, 9))
def test_it_agrees_with_regular_expressions(entries, text, start):
    patterns = [
        (r"\b" + entry + r"\b").replace(r"\b*", "").replace(r"*\b", "").replace(" ", " +")
        for entry in entries
    ]
    spans = [m.span() for each in patterns if (m := re.compile(each, re.I).search(text, start))]
    match = Blocklist(entries).find(text, start)
    assert (match and (match.start(), match.end())) == min(spans, default=None)
