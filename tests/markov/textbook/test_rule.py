from fractions import Fraction
from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora import Catalog
from markov import MarkovModel
from tests.markov.repair.test_restore import CLEAN, NOISY


def score(text, k, window):
    def count(piece):
        return sum((text * (k + 2)).startswith(piece, at) for at in range(len(text)))

    pieces = [window[at : at + k + 1] for at in range(k + 1)]
    return prod(Fraction(count(piece), count(piece[:-1]) or 1) for piece in pieces)


@given(st.text("abc", min_size=3, max_size=40), st.integers(0, 3), st.data())
def test_the_gap_gets_a_character_of_the_highest_score(text, k, data):
    before, after = (data.draw(st.text("abc", min_size=k, max_size=k)) for _ in range(2))
    repaired = MarkovModel(text, k).replace_unknown(f"{before}~{after}")
    assert repaired in {before + char + after for char in text}
    assert score(text, k, repaired) == max(score(text, k, before + c + after) for c in text)


@pytest.mark.parametrize("corpus", ["shakespeare", "state-of-the-union"])
def test_the_textbook_sentence(corpus):
    assert MarkovModel(Catalog().read(corpus), 4).replace_unknown(NOISY) == CLEAN


def test_gaps_that_the_rule_leaves_out_are_filled_too():
    model = MarkovModel("one fish two fish red fish blue fish ", 4)
    assert model.replace_unknown("~wo f~~h bl~e? fis~") == "two fish blue? fish"
