"""Counts and followers of any context in one text, for every order at once."""

from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Self

from markov.index import files, scanning
from markov.index.memory import cache_bytes, character_bytes, index_bytes
from markov.index.ring import OVERLAP, make_ring, slicer
from markov.index.suffixes import LEAF_SIZE, SORT_DEPTH, Pause, SuffixArray

Followers = MappingProxyType[str, int]
NO_FOLLOWERS: Followers = MappingProxyType({})

_Answer = tuple[Followers, int | None]
"""A context's followers, and its first slot if its span is sorted to `SORT_DEPTH`."""

_COUNTED_ONE_BY_ONE = 24
"""Up to this many occurrences are quicker to count than to bisect."""

_SCANS = 16
"""This many searches of the whole text cost less than the first pass of indexing it."""

_SHORT = 8192
"""Up to this length, a search that finds little is about as quick as an index would be."""


class TextIndex:
    """A `Source` over running text, which is circular: its first character follows its last.

    Making one only copies the text; the work is done as questions call for it. Any number of
    threads may read it at once.

    >>> index = TextIndex("banana")
    >>> index.count("an"), dict(index.followers("na"))
    (2, {'b': 1, 'n': 1})
    """

    boundary = ""

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise TypeError(f"expected a str, not {type(text).__name__}: pass the text itself")
        self._open(SuffixArray(make_ring([text])))

    @classmethod
    def over(cls, suffixes: SuffixArray) -> Self:
        index = cls.__new__(cls)
        index._open(suffixes)
        return index

    def _open(self, suffixes: SuffixArray) -> None:
        self.suffixes = suffixes
        self._width = character_bytes(suffixes.ring)
        self._cache: dict[str, _Answer] = {}
        self._common: dict[str, _Answer] = {}
        self._cache_bytes = self._common_bytes = 0
        self._cache_budget = cache_bytes(suffixes.length, self._width)
        self._scans_left = _SCANS

    @classmethod
    def load(cls, path: files.StrPath) -> Self:
        """Map a file that `save` wrote. Raises `IndexFileError` if it is anything else."""
        return cls.over(files.load(path, kind="TextIndex"))

    def save(self, path: files.StrPath) -> None:
        """Sort the whole index and write it, text included, replacing `path` in one step."""
        files.save(self.suffixes, path, kind="TextIndex")

    def __reduce__(self) -> tuple[object, ...]:
        return self.over, (self.suffixes,)

    def __len__(self) -> int:
        return self.suffixes.length

    @property
    def text(self) -> str:
        """The text. Each use makes a copy."""
        return self.suffixes.ring[: len(self)]

    @property
    def nbytes(self) -> int:
        """The most memory that it holds, text and caches included, whatever it is asked."""
        return index_bytes(len(self), width=self._width)

    def prepare(self, *, fully: bool = False, pause: Pause | None = None) -> None:
        """Make the pass over the whole text that an early question would otherwise wait for.

        `fully` also does, in several times as long, the sorting that later questions would.
        That calls `pause` every so often, which may wait to let other work go first.
        """
        self.suffixes.prepare()
        if fully:
            self.suffixes.sort(pause=pause)

    def count(self, context: str) -> int:
        """How often `context` occurs, overlaps included; 0 if it is longer than the text."""
        size = len(context)
        if size > self.suffixes.length:
            return 0
        if size and (shorter := self._cache.get(context[:-1])):
            return shorter[0].get(context[-1], 0)
        if self._scans_left and (starts := self._scan(context)) is not None:
            return len(starts)
        first, end = self.suffixes.span(context, size)
        return end - first

    def followers(self, context: str) -> Followers:
        """How often each character follows `context`, in code point order. Read-only."""
        if answer := self._cache.get(context):
            return answer[0]
        if len(context) > self.suffixes.length:
            return NO_FOLLOWERS
        if self._scans_left and (starts := self._scan(context)) is not None:
            if not starts:
                return NO_FOLLOWERS
            scanned = scanning.count_followers(self.suffixes.ring, starts, len(context))
            return self._remember(context, scanned, None)
        first, end = self._span_by_follower(context)
        if first == end:
            return NO_FOLLOWERS
        common = end - first > LEAF_SIZE
        counts = self.suffixes.branch_sizes(context) if common else None
        counts = counts or self._count_followers(first, end, len(context))
        return self._remember(context, counts, None if common else first)

    def continuations(self, context: str, most: int) -> tuple[int, list[str]]:
        """The count of `context` and, if that is at most `most`, what follows each occurrence.

        Each is `OVERLAP` characters long, and they come in no order.
        """
        suffixes, size = self.suffixes, len(context)
        if size > suffixes.length:
            return 0, []
        if not self._scans_left or (starts := self._scan(context)) is None:
            first, end = suffixes.span(context, size)
            if not size:
                suffixes.prepare()
            starts = suffixes.positions[first:end] if end - first <= most else range(first, end)
        if not 0 < len(starts) <= most:
            return len(starts), []
        ring, length, found = suffixes.ring, suffixes.length, []
        for start in starts:
            start = (start + size) % length
            found.append(ring[start : start + OVERLAP])
        return len(found), found

    def kgrams(self, k: int) -> Iterator[tuple[str, Mapping[str, int]]]:
        """Every k-gram with its followers, in code point order."""
        suffixes = self.suffixes
        if 0 <= k <= len(self):
            suffixes.sort(k + 1)
            kgram_at = slicer(suffixes.ring, 0, k)
            for first, end in suffixes.spans(k):
                yield kgram_at(suffixes.positions[first]), self._count_followers(first, end, k)

    @property
    def is_unindexed(self) -> bool:
        """Whether it has been asked so little that it still reads the whole text to answer."""
        return self._scans_left > 0 and not self.suffixes.sorted_depth

    def stop_scanning(self) -> None:
        """Have the next question start the index."""
        self._scans_left = 0

    def _scan(self, context: str) -> Sequence[int] | None:
        """Where `context` starts, found without the index, which a few questions do not repay.

        None if it is time to use the index.
        """
        suffixes = self.suffixes
        is_short = suffixes.length <= _SHORT
        if suffixes.sorted_depth or not (is_short or 0 < len(context) < SORT_DEPTH):
            self._scans_left = 0
            return None
        if is_short and context[:OVERLAP] not in suffixes.ring:
            return ()
        starts = scanning.starts_of(suffixes.ring, context)
        if not is_short or len(starts) > LEAF_SIZE:
            self._scans_left = max(0, self._scans_left - 1)
        return starts

    def _span_by_follower(self, context: str) -> tuple[int, int]:
        size = len(context)
        # A search mostly extends a context that it has just asked about, which saves bisecting.
        if size and (shorter := self._cache.get(context[:-1])):
            counts, first = shorter
            last = context[-1]
            if last not in counts:
                return 0, 0
            if first is not None and size < SORT_DEPTH:
                for char, count in counts.items():
                    if char == last:
                        return first, first + count
                    first += count
        return self.suffixes.span(context, size + 1)

    def _remember(self, context: str, counts: dict[str, int], first: int | None) -> Followers:
        """Cache an answer. Common contexts cost most and recur most, so they outlast the rest.

        Threads may race here; at worst an answer is forgotten or goes uncounted for a while.
        """
        followers = MappingProxyType(counts)
        cost = 224 + context.__sizeof__() + counts.__sizeof__()
        # Counts over 256 and characters beyond Latin-1 are objects of their own.
        if first is None:
            cost += 32 * len(counts)
        if self._width > 1 and max(counts) > "\xff":
            cost += 80 * len(counts)
        if cost > self._cache_budget // 2:
            return followers
        if self._cache_bytes + cost > self._cache_budget:
            if self._common_bytes + cost > self._cache_budget * 3 // 4:
                self._common, self._common_bytes = {}, 0
            self._cache, self._cache_bytes = self._common.copy(), self._common_bytes
        answer = self._cache[context] = followers, first
        self._cache_bytes += cost
        if first is None:
            self._common[context] = answer
            self._common_bytes += cost
        return followers

    def _count_followers(self, first: int, end: int, size: int) -> dict[str, int]:
        suffixes = self.suffixes
        ring, positions = suffixes.ring, suffixes.positions
        counts: dict[str, int] = {}
        if size < SORT_DEPTH:
            follower = ring[positions[first] + size]
            if follower == ring[positions[end - 1] + size]:
                return {follower: end - first}
            if end - first <= _COUNTED_ONE_BY_ONE:
                for position in positions[first:end]:
                    follower = ring[position + size]
                    counts[follower] = counts.get(follower, 0) + 1
                return counts
        for follower, after in suffixes.runs(first, end, size):
            counts[follower] = after - first
            first = after
        return counts
