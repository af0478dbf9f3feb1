import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora import normalize_name, normalize_text, read_text
from corpora.normalization import no_checkpoint, normalize, normalize_pieces

# Letters that compose with marks or with each other, marks of several classes, and line ends.
TRICKY = st.text("ae\r\n\u0301\u0316\u0323\u0344\u0f73\u0958\u1100\u1161\u11a8\u09c7\u09be😀")


def longest_run(text):
    return max(map(len, "".join("m" if unicodedata.combining(c) else " " for c in text).split()))


@pytest.mark.parametrize("marks", ["\u0301\u0316", "\u0f73\u0f75", "\u0344\U0001d165"])
def test_a_flood_of_marks_is_trimmed(marks):
    flood = "a" + marks * 250_000 + " end"
    for text in (normalize_text(flood), read_text(flood.encode(), "a.txt")):
        assert longest_run(text) <= 30
        assert text.endswith(" end")
        assert normalize_text(text) == text


def test_a_name_is_trimmed_too():
    assert len(normalize_name("a" + "\uff9e\u0301" * 50_000)) <= 31


def test_every_character_that_decomposes_into_marks_is_trimmed():
    for character in map(chr, range(sys.maxunicode + 1)):
        if unicodedata.combining(unicodedata.normalize("NFKD", character)[0]):
            assert len(normalize("NFKC", character * 40)) == 30


def test_long_runs_of_other_symbols_stay():
    text = "😀" * 100 + "─" * 100 + "👍🏽❤️" * 100
    assert normalize_text(text) == text


@given(st.lists(TRICKY.map(lambda text: text[:3]), max_size=5))
def test_where_a_text_is_cut_makes_no_difference(pieces):
    whole = "".join(pieces).replace("\r\n", "\n").replace("\r", "\n")
    assert "".join(normalize_pieces(pieces, no_checkpoint)) == unicodedata.normalize("NFC", whole)


def test_a_checkpoint_ends_the_work():
    def stop():
        raise TimeoutError

    with pytest.raises(TimeoutError):
        normalize_text("é" * 100_000, checkpoint=stop)
