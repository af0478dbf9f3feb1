"""Interpolated smoothing, which gives every character a probability in every context.

Each context's relative frequencies are interpolated with the estimate of the context one character
shorter. The empty context is interpolated with a fixed prior over all of Unicode, so that the
probabilities sum to one and those of different sources can be compared.
"""

import sys
from collections.abc import Mapping, Sequence
from heapq import nlargest
from math import log
from operator import countOf, itemgetter

from markov.checkpoints import checkpoint
from markov.language.counts import ContextCounts
from markov.language.folding import fold
from markov.language.parameters import FITTED, Parameters

DEFAULT_ORDER = 10

_MOST_LISTED = 48
_MOST_PRECEDING = 1500
_LEADS = 12
_MOST_STEPS = 12_000
_MOST_LEVEL_BYTES = 10_000_000
_MOST_LISTS = 900

# The prior is log-uniform over code points, since common scripts come first in Unicode.
_PRIOR_OFFSET = 32
_PRIOR_TOTAL = log(1 + (sys.maxunicode + 1) / _PRIOR_OFFSET)

_Level = tuple[Sequence[tuple[str, int, Mapping[str, float]]], float, float]
"""A context's occurrences, the probability that one count adds, and the back-off weight."""

_UNSEEN_CONTEXT: _Level = [], 0.0, 1.0


class Smoothed:
    """A distribution over the next character, from contexts of up to `order` characters.

    A state is the longest ending of the text so far that the source contains. Over folded counts
    it takes folded characters. Its caches are bounded, and threads may race on them.
    """

    def __init__(self, counts: ContextCounts, order: int, parameters: Parameters = FITTED) -> None:
        self._counts, self._order, self._parameters = counts, order, parameters
        self._spellings = counts.spellings
        self._steps: dict[str, tuple[float, str]] = {}
        self._levels: dict[str, _Level] = {}
        self._level_bytes = 0
        self._likeliest: dict[str, Mapping[str, float]] = {}
        self._leads: dict[str, Sequence[str]] = {}

    def step(self, state: str, char: str) -> tuple[float, str]:
        """The probability of `char` in this state, and the state after it."""
        extended = state + char
        if known := self._steps.get(extended):
            return known
        spellings = self._spellings(char)
        shorter, after = self.step(state[1:], char) if state else (_prior(spellings), "")
        occurrences, per_count, back_off = self._levels.get(state) or self._level(state)
        count = 0.0
        for _, _, followers in occurrences:
            for spelling in spellings:
                if spelling in followers:
                    count += followers[spelling]
        if count and len(state) < self._order:
            after = extended
        if len(self._steps) > _MOST_STEPS:
            self._steps.clear()
        known = self._steps[extended] = shorter * back_off + count * per_count, after
        return known

    def likeliest(self, state: str) -> Mapping[str, float]:
        """The likeliest next characters, folded, with about their probabilities."""
        if (shares := self._likeliest.get(state)) is not None:
            return shares
        occurrences, per_count, back_off = self._levels.get(state) or self._level(state)
        shorter = self.likeliest(state[1:]) if state else {}
        shares = {char: share * back_off for char, share in shorter.items()}
        for _, _, followers in occurrences:
            for char, count in zip(map(fold, followers), followers.values(), strict=True):
                shares[char] = shares.get(char, 0.0) + per_count * count
        if len(shares) > 2 * _MOST_LISTED:
            shares = dict(nlargest(_MOST_LISTED, shares.items(), key=itemgetter(1)))
        if state and len(self._likeliest) > _MOST_LISTS:
            # The empty context's list costs a pass over the whole alphabet.
            self._likeliest = {"": self.likeliest("")}
        self._likeliest[state] = shares
        return shares

    def leading_to(self, char: str) -> Sequence[str]:
        """What most often precedes `char`, among the characters that `likeliest` may leave out."""
        return self._leads.get(char, ())

    def find_leads(self, chars: set[str]) -> None:
        """Get `leading_to` ready for these characters, in one pass over the alphabet."""
        source = self._counts.source
        alphabet = source.followers("")
        common = nlargest(_MOST_PRECEDING, alphabet, alphabet.__getitem__)
        if not self._order or len(set(map(fold, common))) <= 2 * _MOST_LISTED:
            return
        found: dict[str, list[tuple[int, str]]] = {char: [] for char in chars}
        for lead in common:
            checkpoint()
            followers = source.followers(lead)
            for char in followers.keys() & chars:
                found[char].append((followers[char], lead))
                if len(found[char]) > 2 * _LEADS:
                    found[char] = nlargest(_LEADS, found[char])
        for char, leads in found.items():
            self._leads[char] = [fold(lead) for _, lead in nlargest(_LEADS, leads)]

    def _level(self, state: str) -> _Level:
        if state and self._level_bytes > _MOST_LEVEL_BYTES:
            self._level_bytes = 0
            self._levels = {"": self._levels.get("") or self._level("")}
        occurrences = self._counts.occurrences(state)
        # A level keeps its followers alive, and in a large alphabet they are many.
        self._level_bytes += 400 + sum([100 * len(each[2]) for each in occurrences])
        level = _UNSEEN_CONTEXT
        if occurrences and state:
            total = distinct = 0
            for _, count, followers in occurrences:
                total += count
                if len(followers) > distinct:
                    distinct = len(followers)
            odds = self._odds(state, total, distinct)
            level = occurrences, odds / (1 + odds) / total, 1 / (1 + odds)
        elif occurrences:
            level = self._unigrams(*occurrences[0][1:])
        self._levels[state] = level
        return level

    def _unigrams(self, total: int, counts: Mapping[str, int]) -> _Level:
        # Good-Turing: new characters are about as likely as those seen once.
        unseen = (1 + countOf(counts.values(), 1)) / (total + 2)
        # This level decides only where longer contexts fail, which favours rare characters.
        power = self._parameters.unigram_power
        flattened = {char: count**power for char, count in counts.items()}
        return [("", total, flattened)], (1 - unseen) / sum(flattened.values()), unseen

    def _odds(self, state: str, total: int, distinct: int) -> float:
        fitted = self._parameters
        odds = fitted.trust * fitted.trust_per_character ** len(state)
        odds *= total**fitted.trust_count_power / distinct
        if not state[0].isalnum():
            odds *= fitted.trust_at_word_start
        if len(state) > 1 and not state[1:].isalnum():
            odds *= fitted.trust_across_words
        return float(odds)


def _prior(spellings: str) -> float:
    total = 0.0
    for char in spellings:
        total += log(1 + 1 / (ord(char) + _PRIOR_OFFSET))
    return total / _PRIOR_TOTAL
