"""Probabilities for what a source never saw.

Each context blends its own counts with the estimate of the context one character shorter.
docs/accuracy.md says how the constants were fitted.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from heapq import nlargest
from operator import itemgetter

from markov.language.folding import fold, spellings
from markov.source import BOUNDARY, Source

_UNSEEN = 1e-4

# The odds that a context is trusted over the next shorter one are a product of these.
_TRUST = 0.24
_TRUST_PER_CHARACTER = 0.77
_TRUST_COUNT_POWER = 0.8
_TRUST_AT_WORD_START = 10.0
_TRUST_ACROSS_WORDS = 0.38

_MOST_SPELLINGS = 8
_RARE_SPELLING = 0.02
_MOST_LISTED = 48
_MOST_PRECEDING = 1500
_LEADS = 12
_MOST_CACHED = 40_000

_Level = tuple[list[tuple[str, Mapping[str, int]]], float, float]
"""Each spelling of a context with its followers, the worth of one count, and the share left."""

_UNKNOWN: _Level = [], 0.0, 1.0

_Fetched = dict[str, tuple[int, Mapping[str, int]]]
"""The count and the followers of each context that the source has been asked about."""


def views(source: Source, order: int) -> tuple[Smoothed, Smoothed]:
    """The source folded, and as it is written."""
    fetched: _Fetched = {}
    return (
        Smoothed(source, order, fetched, folded=True),
        Smoothed(source, order, fetched, folded=False),
    )


class Smoothed:
    """A source as one search sees it. If `folded`, it is given folded characters, and counts
    all their spellings together.

    A state is the longest ending of the text so far that the source contains.
    """

    def __init__(self, source: Source, order: int, fetched: _Fetched, *, folded: bool) -> None:
        self._source, self._order, self._fetched = source, order, fetched
        self._spellings = spellings if folded else _as_written
        self._steps: dict[str, tuple[float, str]] = {}
        self._levels: dict[str, _Level] = {}
        self._likeliest: dict[str, dict[str, float]] = {}
        self._leads: dict[str, Sequence[str]] = {"": ()}
        self._pairs: list[tuple[str, Mapping[str, int]]] | None = None

    def step(self, state: str, char: str) -> tuple[float, str]:
        """The probability of `char` in this state, and the state after it."""
        extended = state + char
        if known := self._steps.get(extended):
            return known
        probability, after = self.step(state[1:], char) if state else (_UNSEEN, "")
        contexts, worth, left = self._levels.get(state) or self._level(state)
        count = 0
        # What never follows a context never follows a longer one.
        if len(after) == len(state):
            for spelling in self._spellings(char):
                for _, counts in contexts:
                    count += counts.get(spelling, 0)
        if count and len(state) < self._order:
            after = extended
        known = self._steps[extended] = probability * left + count * worth, after
        return known

    def likeliest(self, state: str) -> Mapping[str, float]:
        """The likeliest next characters, folded, with about their probabilities."""
        if (shares := self._likeliest.get(state)) is not None:
            return shares
        contexts, worth, left = self._levels.get(state) or self._level(state)
        shorter = self.likeliest(state[1:]) if state else {}
        shares = {char: share * left for char, share in shorter.items()}
        for _, counts in contexts:
            for char, count in zip(map(fold, counts), counts.values(), strict=True):
                shares[char] = shares.get(char, 0.0) + worth * count
        if len(shares) > 2 * _MOST_LISTED:
            shares = dict(nlargest(_MOST_LISTED, shares.items(), key=itemgetter(1)))
        self._likeliest[state] = shares
        return shares

    def leading_to(self, char: str) -> Sequence[str]:
        """What most often precedes `char`, among the characters that `likeliest` may leave out."""
        if char not in self._leads:
            if self._pairs is None:
                counts = self._source.followers("")
                common = nlargest(_MOST_PRECEDING, counts, counts.__getitem__)
                listed = len(set(map(fold, common))) <= 2 * _MOST_LISTED or not self._order
                self._pairs = [] if listed else [(c, self._source.followers(c)) for c in common]
            found = [(after[char], fold(c)) for c, after in self._pairs if char in after]
            self._leads[char] = [c for _, c in nlargest(_LEADS, found)]
        return self._leads[char]

    def _level(self, state: str) -> _Level:
        if len(self._steps) > _MOST_CACHED:
            for cache in self._steps, self._levels, self._likeliest, self._fetched:
                cache.clear()
        contexts, total, variety = [], 0, 1
        for count, context in self._occurrences(state):
            # A context as common as its ending stands in the same places, with the same followers.
            known = self._fetched.get(context) or self._fetched.get(context[1:])
            counts = known[1] if known and known[0] == count else self._source.followers(context)
            if counts:
                self._fetched[context] = count, counts
                contexts.append((context, counts))
                total += count
                if len(counts) > variety:
                    variety = len(counts)
        level = _UNKNOWN
        if total:
            odds = _TRUST * _TRUST_PER_CHARACTER ** len(state) * total**_TRUST_COUNT_POWER / variety
            if state and not state[0].isalnum():
                odds *= _TRUST_AT_WORD_START
            if len(state) > 1 and not state[1:].isalnum():
                odds *= _TRUST_ACROSS_WORDS
            level = contexts, odds / (1 + odds) / total, 1 / (1 + odds)
        self._levels[state] = level
        return level

    def _occurrences(self, state: str) -> list[tuple[int, str]]:
        """The commonest spellings of a state in the source, each after its count."""
        if not state:
            return [(len(self._source), "")]
        found = []
        for context, counts in (self._levels.get(state[:-1]) or self._level(state[:-1]))[0]:
            for spelling in self._spellings(state[-1]):
                if spelling in counts:
                    found.append((counts[spelling], context + spelling))
        if len(found) < 2:
            return found
        found.sort(reverse=True)
        least = found[0][0] * _RARE_SPELLING
        return [each for each in found[:_MOST_SPELLINGS] if each[0] >= least]


def _as_written(char: str) -> str:
    return char + BOUNDARY if char == "\n" else char
