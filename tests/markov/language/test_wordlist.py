import pytest
from hypothesis import given
from hypothesis import strategies as st

from markov.language.wordlist import WordList

PIECE = st.text("ab'", max_size=3)


@given(st.lists(st.text("ab'", min_size=1, max_size=5), min_size=1), PIECE, PIECE, st.booleans())
def test_it_agrees_with_a_plain_search(words, start, ending, is_whole):
    listed, entries = WordList([(0.5, words)]), [f" {word} " for word in words]
    prefix, ending = " " + start, ending + " " * is_whole
    frequency, span = listed.narrow(prefix, listed.whole)
    assert frequency == pytest.approx(0.5 * sum(entry.startswith(prefix) for entry in entries))
    assert listed.frequency(start) == pytest.approx(0.5 * words.count(start))
    links = [(0.5 * sum(e.startswith(prefix + c + ending) for e in entries), c) for c in " 'ab"]
    expected = sorted((link for link in links if link[0]), reverse=True)
    assert listed.links(prefix, ending, span) == expected
