"""The search, against trying every text."""

from itertools import product
from math import prod
from random import Random

import pytest

from markov.repair.lattice import best_path, posteriors, safest_path, search

LETTERS = "abc"
LENGTH = 5


class Bigrams:
    def __init__(self, seed):
        rng = Random(seed)
        self.weights = {pair: rng.random() ** 3 for pair in product(LETTERS, LETTERS)}
        self.first = {"a": 0.3, "b": 0.7}

    def starts(self):
        return list(self.first.items())

    def options(self, position, state, floor):
        return [(char, self.weights[state, char]) for char in LETTERS]

    def step(self, position, state, char):
        return self.weights[state, char], char

    def paths(self):
        for (start, weight), text in product(self.starts(), product(LETTERS, repeat=LENGTH)):
            pairs = zip((start, *text), text, strict=False)
            yield weight * prod(map(self.weights.get, pairs)), "".join(text)


@pytest.mark.parametrize("seed", range(10))
def test_an_unpruned_search_is_exact(seed):
    model = Bigrams(seed)
    lattice, paths = search(model, LENGTH, width=100, margin=0), list(model.paths())
    total = sum(weight for weight, _ in paths)
    expected = [
        {c: sum(weight for weight, text in paths if text[at] == c) / total for c in LETTERS}
        for at in range(LENGTH)
    ]
    assert posteriors(lattice) == [pytest.approx(shares) for shares in expected]
    assert best_path(lattice) == max(paths)[1]
    assert best_path(lattice.through(2, "c")) == max(p for p in paths if p[1][2] == "c")[1]
    assert safest_path(lattice, expected) == "".join(max(s, key=s.get) for s in expected)


def test_the_width_bounds_the_work():
    lattice = search(Bigrams(0), LENGTH, width=2, margin=0)
    assert [len(edges) for edges in lattice.columns] == [2] * LENGTH
