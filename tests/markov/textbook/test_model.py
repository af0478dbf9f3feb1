import copy
import pickle
from collections import Counter
from random import Random

import pytest

from markov import MarkovModel, TextIndex

DNA = "gagggagaggcgagaaa"
FISH = "one fish two fish red fish blue fish"


def test_the_textbook_tables():
    assert str(MarkovModel(DNA, 0)) == ": a 7 c 1 g 9"
    assert str(MarkovModel(DNA, 2)).splitlines() == [
        "aa: a 1 g 1",
        "ag: a 3 g 2",
        "cg: a 1",
        "ga: a 1 g 4",
        "gc: g 1",
        "gg: a 1 c 1 g 1",
    ]


def test_the_textbook_counts():
    assert MarkovModel(DNA, 2).kgram_freq("ag") == 5
    banana = MarkovModel("banana", 2)
    assert banana.order() == 2
    assert banana.kgram_freq("na") == 2
    assert [banana.char_freq(*pair) for pair in [("an", "a"), ("na", "b"), ("na", "a")]] == [
        2,
        1,
        0,
    ]
    fish = MarkovModel(TextIndex(FISH), 4)
    assert (fish.kgram_freq("ish "), fish.char_freq("ish ", "r")) == (3, 1)
    assert (fish.kgram_freq("tuna"), fish.char_freq("tuna", "r")) == (0, 0)


def test_rand_draws_in_proportion():
    model = MarkovModel(FISH, 4, rng=Random(0))
    draws = Counter(model.rand("fish") for _ in range(4000))
    assert draws == pytest.approx({"o": 1000, " ": 3000}, abs=110)


def test_gen_can_give_the_textbook_trajectories():
    model = MarkovModel(DNA, 2, rng=Random(0))
    assert {"gaggcgagaag", "gaaaaaaagag"} <= {model.gen("ga", 11) for _ in range(8000)}


def test_the_order_may_be_the_whole_length():
    model = MarkovModel("abc", 3)
    assert model.gen("bca", 7) == "bcabcab"
    assert str(model) == "abc: a 1\nbca: b 1\ncab: c 1"


def test_replace_unknown_looks_past_the_gap():
    # "a" follows "th" twice as often as "e" does, but is never followed by "m".
    assert MarkovModel("that that them ", 2).replace_unknown("th~m ") == "them "


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda _: MarkovModel("banana", -1), "order must be"),
        (lambda _: MarkovModel("banana", 7), "order must be"),
        (lambda model: model.kgram_freq("a"), "order is 2"),
        (lambda model: model.char_freq("ana", "n"), "order is 2"),
        (lambda model: model.char_freq("an", "an"), "one character"),
        (lambda model: model.rand("a"), "order is 2"),
        (lambda model: model.rand("zz"), "does not occur"),
        (lambda model: model.gen("a", 5), "order is 2"),
        (lambda model: model.gen("zz", 5), "does not occur"),
        (lambda model: model.gen("an", 1), "length must be 2 or more"),
    ],
)
def test_misuse_is_a_value_error(call, complaint):
    with pytest.raises(ValueError, match=complaint):
        call(MarkovModel("banana", 2))


@pytest.mark.parametrize(
    "duplicate", [copy.deepcopy, lambda model: pickle.loads(pickle.dumps(model))]
)
def test_a_copy_carries_on_as_the_model_would(duplicate):
    model = MarkovModel("gagggagaggcgagaaa", 2, rng=Random(1))
    model.gen("ga", 50)
    assert duplicate(model).gen("ga", 50) == model.gen("ga", 50)
