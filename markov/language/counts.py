"""A source's counts as one piece of work sees them: cached, and folded if it asks."""

from collections.abc import Mapping

from markov.language.folding import spellings
from markov.source import BOUNDARY, Source

_MOST_SPELLINGS = 8
_RARE_SPELLING = 0.02
_CACHE_BYTES = 4_000_000

Occurrences = list[tuple[str, int, Mapping[str, int]]]
"""Each spelling of a context in the source, with its count and its followers."""


class ContextCounts:
    """If `folded`, a folded context stands for its commonest spellings in the source."""

    def __init__(self, source: Source, *, folded: bool) -> None:
        self.source = source
        self.spellings = spellings if folded else _as_written
        self._occurrences: dict[str, Occurrences] = {}
        self._fetched: dict[str, tuple[int, Mapping[str, int]]] = {}
        self._bytes = 0
        # Kept apart from the cache, which a large alphabet would fill by itself.
        alphabet = source.followers("")
        self._alphabet: Occurrences = [("", len(source), alphabet)] if alphabet else []

    def unfolded(self) -> ContextCounts:
        """The counts as written. The two ask the source about a context once between them."""
        other = ContextCounts(self.source, folded=False)
        other._fetched = self._fetched
        return other

    def occurrences(self, context: str) -> Occurrences:
        found = self._occurrences.get(context)
        if found is not None:
            return found
        if not context:
            return self._alphabet
        if self._bytes > _CACHE_BYTES:
            self._occurrences.clear()
            self._fetched.clear()
            self._bytes = 0
        found = []
        fetched = self._fetched
        for count, spelled in self._spelled(context):
            # A context as common as its ending stands in the same places, with the same followers.
            known = fetched.get(spelled) or fetched.get(spelled[1:])
            if known and known[0] == count:
                followers = known[1]
            else:
                followers = self.source.followers(spelled)
                self._bytes += 200 + 80 * len(followers)
            if followers:
                fetched[spelled] = count, followers
                found.append((spelled, count, followers))
        self._bytes += 200 + 200 * len(found)
        self._occurrences[context] = found
        return found

    def _spelled(self, context: str) -> list[tuple[int, str]]:
        found = []
        for spelled, _, followers in self.occurrences(context[:-1]):
            for char in self.spellings(context[-1]):
                if char in followers:
                    found.append((followers[char], spelled + char))
        if len(found) < 2:
            return found
        found.sort(reverse=True)
        least = found[0][0] * _RARE_SPELLING
        return [each for each in found[:_MOST_SPELLINGS] if each[0] >= least]


def _as_written(char: str) -> str:
    """A line break also stands for the end of a message."""
    return char + BOUNDARY if char == "\n" else char
