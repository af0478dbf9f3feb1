from random import Random

from hypothesis import given
from hypothesis import strategies as st

from markov.repair.gaps import garble, parse


@given(st.text("a~\\"), st.floats(0, 1), st.randoms(use_true_random=False))
def test_garbling_loses_only_what_it_marks(text, rate, rng):
    text = "b" + text
    cells = parse(garble(text, rate=rate, rng=rng))
    assert None in cells
    assert all(cell in (None, char) for cell, char in zip(cells, text, strict=True))


def test_a_character_of_several_code_points_stays_whole():
    whole = ["👍🏽", "🇫🇷", "👨‍👩‍👧", "e\u0301", "कि", "1️⃣"]
    assert garble("a".join(whole), rate=1, rng=Random(0)) == "~".join(whole)
    assert garble("🇫🇷", rate=1, rng=Random(0)) == "🇫🇷"
