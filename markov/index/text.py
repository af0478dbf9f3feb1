"""Counts and followers of any context in one text, for every order at once."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping

from markov.index.suffixes import LEAF_SIZE, SORT_DEPTH, Pause, SuffixArray
from markov.sampling.chain import Chain
from markov.sampling.successors import SuccessorTable

_Answer = tuple[Mapping[str, int], int | None]
"""A context's followers, and its first slot if its span is sorted to `SORT_DEPTH`."""

_NO_FOLLOWERS: Mapping[str, int] = {}

_COUNTED_ONE_BY_ONE = 24
"""Up to this many occurrences are quicker to count than to bisect."""


class TextIndex:
    """A `Source` over running text, which is circular: its first character follows its last.

    Making one only copies the text; the work is done as questions call for it. Any number of
    threads may read it at once.

    >>> index = TextIndex("banana")
    >>> index.count("an"), index.followers("na")
    (2, {'b': 1, 'n': 1})
    """

    boundary = ""

    def __init__(self, text: str) -> None:
        self._suffixes = SuffixArray(text)
        self._cache: dict[str, _Answer] = {}
        self._common: dict[str, _Answer] = {}
        self._cache_bytes = self._common_bytes = 0
        self._cache_budget = 16_384 + len(text)
        self._walker: Chain | SuccessorTable | None = None
        self._walked = (0, 0)
        self._sorted = False

    def __len__(self) -> int:
        return self._suffixes.length

    @property
    def text(self) -> str:
        """The text. Each use makes a copy."""
        return self._suffixes.ring[: len(self)]

    @property
    def nbytes(self) -> int:
        """An estimate of the memory held once prepared, text and caches included."""
        walker = self._walker
        return 1024 + self._suffixes.nbytes + self._cache_bytes + (walker.nbytes if walker else 0)

    def prepare(self, *, fully: bool = False, pause: Pause | None = None) -> None:
        """Make the pass over the whole text that the first question would otherwise wait for.

        `fully` also does, in several times as long, the sorting that later questions would.
        That calls `pause` every so often, which may wait to let other work go first.
        """
        self._suffixes.prepare()
        if fully and not self._sorted:
            self._suffixes.sort(pause=pause)
            self._sorted = True

    def count(self, context: str) -> int:
        """How often `context` occurs, overlaps included; 0 if it is longer than the text."""
        size = len(context)
        if size > self._suffixes.length:
            return 0
        if size and (shorter := self._cache.get(context[:-1])):
            return shorter[0].get(context[-1], 0)
        first, end = self._suffixes.span(context, size)
        return end - first

    def followers(self, context: str) -> Mapping[str, int]:
        """How often each character follows `context`, in code point order."""
        if answer := self._cache.get(context):
            return answer[0]
        first, end = self._span_by_follower(context)
        if first == end:
            return _NO_FOLLOWERS
        common = end - first > LEAF_SIZE or not context
        counts = self._suffixes.branch_sizes(context) if common else None
        counts = counts or self._count_followers(first, end, len(context))
        self._remember(context, (counts, None if common else first))
        return counts

    def kgrams(self, k: int) -> Iterator[tuple[str, Mapping[str, int]]]:
        """Every k-gram with its followers, in code point order."""
        suffixes = self._suffixes
        if 0 <= k <= len(self):
            suffixes.sort(k + 1)
            for first, end in suffixes.spans(k):
                start = suffixes.positions[first]
                yield suffixes.ring[start : start + k], self._count_followers(first, end, k)

    def walker(self, k: int, steps: int) -> Chain | SuccessorTable | None:
        """What `generate` keeps for order `k`, once its walks are long enough to pay for it.

        One is kept, as each takes up to four bytes a character.
        """
        walker = self._walker
        if walker and walker.k == k:
            return walker
        order, walked = self._walked
        walked = steps + (walked if order == k else 0)
        self._walked = k, walked
        if walked < max(len(self) // 2, 1000):
            return None
        # A chain is the faster while its states are few enough to stay in the processor's cache.
        sample = range(0, len(self), 257)
        kgrams = {hash(self._suffixes.ring[start : start + k]) for start in sample}
        walker = Chain(k) if len(kgrams) < len(sample) // 3 else SuccessorTable(self._suffixes, k)
        self._walker = walker
        return walker

    def _span_by_follower(self, context: str) -> tuple[int, int]:
        size = len(context)
        if size > self._suffixes.length:
            return 0, 0
        # A search mostly extends a context that it has just asked about, which saves bisecting.
        if shorter := self._cache.get(context[:-1]):
            counts, first = shorter
            last = context[-1:]
            if last and last not in counts:
                return 0, 0
            if first is not None and size < SORT_DEPTH:
                for char, count in counts.items():
                    if char == last:
                        return first, first + count
                    first += count
        return self._suffixes.span(context, size + 1)

    def _remember(self, context: str, answer: _Answer) -> None:
        """Cache an answer. Common contexts cost most and recur most, so they outlast the rest.

        Threads may race here; at worst an answer is forgotten or a few bytes go uncounted.
        """
        if self._cache_bytes > self._cache_budget:
            if self._common_bytes > self._cache_budget * 3 // 4:
                self._common, self._common_bytes = {}, 0
            self._cache, self._cache_bytes = self._common.copy(), self._common_bytes
        counts, first = answer
        cost = 320 + len(context) + 40 * len(counts)
        self._cache[context] = answer
        self._cache_bytes += cost
        if first is None:
            self._common[context] = answer
            self._common_bytes += cost

    def _count_followers(self, first: int, end: int, size: int) -> dict[str, int]:
        ring, positions = self._suffixes.ring, self._suffixes.positions
        follower = ring[positions[first] + size]
        last = ring[positions[end - 1] + size]
        if follower == last:
            return {follower: end - first}
        counts: dict[str, int] = {}
        if end - first <= _COUNTED_ONE_BY_ONE:
            for position in positions[first:end]:
                follower = ring[position + size]
                counts[follower] = counts.get(follower, 0) + 1
            return counts
        while follower != last:
            after = bisect_right(positions, follower, first + 1, end, key=lambda p: ring[p + size])
            counts[follower] = after - first
            first = after
            follower = ring[positions[first] + size]
        counts[last] = end - first
        return counts
