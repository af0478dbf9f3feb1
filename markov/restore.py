"""Filling in the gaps of a noisy text."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from markov.gaps import GAP, count_gaps, garble, parse
from markov.lattice import best_path, posteriors, search
from markov.smoothing import Smoothed
from markov.source import Source

__all__ = ["Gap", "Restoration", "count_gaps", "garble", "restore", "restore_textbook"]


class Gap(NamedTuple):
    """One filled gap."""

    position: int
    char: str
    probability: float
    runners_up: tuple[tuple[str, float], ...]


class Restoration(NamedTuple):
    """A repaired text."""

    text: str
    gaps: tuple[Gap, ...]
    readings: tuple[str, ...]
    weights: tuple[float, ...]


class _Mixture:
    def __init__(self, sources: Sequence[Source], order: int) -> None:
        self.models = [Smoothed(source, order) for source in sources]
        self.alphabet = sorted(
            {c for s in sources for c in s.followers("") if c not in (GAP, s.boundary)}
        )

    def likelihood(self, state: tuple[str, ...], char: str) -> float:
        return sum(m.likelihood(s, char) for m, s in zip(self.models, state, strict=True))

    def advance(self, state: tuple[str, ...], char: str) -> tuple[str, ...]:
        return tuple(m.advance(s, char) for m, s in zip(self.models, state, strict=True))

    def candidates(self, state: tuple[str, ...]) -> list[tuple[str, float]]:
        return [(char, self.likelihood(state, char)) for char in self.alphabet]


def restore(source: Source | Sequence[Source], noisy: str, *, k: int | None = None) -> Restoration:
    """Fill each `~` in `noisy`, from contexts of at most `k` characters."""
    sources = list(source) if isinstance(source, Sequence) else [source]
    return _restore(sources, parse(noisy), 8 if k is None else k)


def _restore(sources: list[Source], cells: list[str | None], k: int) -> Restoration:
    start = tuple(source.boundary for source in sources)
    lattice = search(_Mixture(sources, k), start, cells, width=60, margin=1e-6)
    if lattice is None:
        raise ValueError("the source has no characters to fill a gap with")
    text = best_path(lattice)
    gaps = []
    for position, shares in enumerate(posteriors(lattice)):
        if cells[position] is None:
            probability = shares.pop(text[position])
            others = sorted(shares.items(), key=lambda item: -item[1])[:5]
            gaps.append(Gap(position, text[position], probability, tuple(others)))
    return Restoration(text, tuple(gaps), (), tuple(1 / len(sources) for _ in sources))


class _Unsmoothed:
    def __init__(self, source: Source) -> None:
        self.source = source

    def likelihood(self, state: str, char: str) -> float:
        count = self.source.followers(state).get(char, 0)
        return count and count / self.source.count(state)

    def advance(self, state: str, char: str) -> str:
        return (state + char)[1:]

    def candidates(self, state: str) -> list[tuple[str, float]]:
        counts = self.source.followers(state)
        banned = (GAP, self.source.boundary)
        return [(char, float(counts[char])) for char in sorted(counts) if char not in banned]


def restore_textbook(index: Source, corrupted: str, k: int) -> str:
    """Fill each `~` by the textbook's rule at order `k`, and as `restore` does where it fails."""
    cells = [None if char == GAP else char for char in corrupted]
    model = _Unsmoothed(index)
    for position in range(k, len(cells) - k):
        if cells[position] is not None:
            continue
        before = corrupted[position - k : position]
        after = corrupted[position + 1 : position + 1 + k]
        if GAP not in before + after:
            lattice = search(model, before, [None, *after], width=len(index), margin=0)
            if lattice:
                cells[position] = best_path(lattice)[0]
    if None in cells:
        return _restore([index], cells, k).text
    return "".join(filter(None, cells))
