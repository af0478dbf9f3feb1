"""Word frequencies, by whole word or by prefix."""

import sys
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate
from math import inf

from markov.checkpoints import checkpoint

_AFTER_ALL = chr(sys.maxunicode)

Span = tuple[int, int]
"""The first of the entries that share a prefix, and the one past the last."""


class WordList:
    """A sorted list with running totals, which serves as a trie.

    Each entry is a word between two spaces, so " cat" is a prefix and " cat " a whole word.
    """

    def __init__(self, bands: Iterable[tuple[float, Iterable[str]]]) -> None:
        """Each band is a frequency, and words that have it."""
        # Sorting and adding up the whole list at once would stall other threads for 0.1 s.
        by_initial: defaultdict[str, dict[str, float]] = defaultdict(dict)
        for frequency, words in bands:
            checkpoint()
            for word in words:
                entry = f" {word} "
                frequencies = by_initial[entry[1]]
                frequencies[entry] = frequencies.get(entry, 0.0) + frequency
        self._entries: list[str] = []
        self._totals = array("d", [0])
        self.least_frequency, self.nbytes = inf, 0
        for _, frequencies in sorted(by_initial.items()):
            checkpoint()
            entries = sorted(frequencies)
            self._entries += entries
            in_order = map(frequencies.__getitem__, entries)
            self._totals.extend(accumulate(in_order, initial=self._totals.pop()))
            self.least_frequency = min(self.least_frequency, min(frequencies.values()))
            self.nbytes += sum(map(sys.getsizeof, entries)) + 24 * len(entries)
        self.whole: Span = 0, len(self._entries)

    def frequency(self, word: str) -> float:
        """The word's share of running text; 0 if it is not listed."""
        return self.narrow(f" {word} ", self.whole)[0]

    def narrow(self, prefix: str, within: Span) -> tuple[float, Span]:
        """The total frequency and the span of the entries with this prefix."""
        entries, (first, end) = self._entries, within
        first = bisect_left(entries, prefix, first, end)
        end = bisect_left(entries, prefix + _AFTER_ALL, first, end)
        return self._totals[end] - self._totals[first], (first, end)

    def links(self, prefix: str, ending: str, within: Span) -> list[tuple[float, str]]:
        """Each character that makes `prefix + char + ending` the prefix of an entry.

        Each comes with the frequency of those entries, the greatest first. `within` is the span
        of `prefix`.
        """
        entries, (at, end), size = self._entries, within, len(prefix)
        found = []
        while at < end:
            char = entries[at][size]
            wanted = prefix + char + ending
            at = bisect_left(entries, wanted, at, end)
            if at < end and entries[at].startswith(wanted):
                first, at = at, bisect_left(entries, wanted + _AFTER_ALL, at, end)
                found.append((self._totals[at] - self._totals[first], char))
            if at < end and entries[at][size] == char:
                at = bisect_left(entries, prefix + char + _AFTER_ALL, at, end)
        return sorted(found, reverse=True)
