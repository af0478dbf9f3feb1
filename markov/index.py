"""Counts and followers of any context in one text, for every order at once.

The index is a suffix array that is sorted only where it is asked about. Positions are grouped
by what starts there, so the occurrences of a context are one span of slots. A large group is
split by its next character, which makes a trie; a small one is sorted and then bisected.

Threads: sorting happens under a lock, and only ever reorders positions within a group that
shares a prefix. A reader relies on no more than that prefix, so it needs no lock.
"""

import sys
from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import accumulate
from threading import Lock

_LEAF_SIZE = 256
"""A group of up to this many positions is sorted rather than split."""

_SORT_DEPTH = 32
"""How many characters the first sort of a group compares."""

_TRIE_DEPTH = 16
_CHUNK = 1 << 16
"""Positions handled by one C call, which holds the GIL until it returns."""

_NO_FOLLOWERS: Mapping[str, int] = {}


class _Branch:
    """A group split by one character: `symbols[i]` owns slots `bounds[i]` to `bounds[i + 1]`.

    `children[i]` is None while that group is in no order, a branch once it is split, and
    True once it is sorted to `_SORT_DEPTH`.
    """

    __slots__ = ("bounds", "children", "symbols")

    def __init__(self, symbols: str, bounds: "array[int]") -> None:
        self.symbols = symbols
        self.bounds = bounds
        self.children: list[_Branch | bool | None] = [None] * len(symbols)


class TextIndex:
    """A `Source` over running text, which is circular: its first character follows its last.

    >>> index = TextIndex("banana")
    >>> index.count("an"), index.followers("na")
    (2, {'b': 1, 'n': 1})
    """

    boundary = ""

    def __init__(self, text: str) -> None:
        self._length = len(text)
        self._ring = text + (text[:_SORT_DEPTH] * _SORT_DEPTH)[:_SORT_DEPTH]
        self._positions = array("I")
        self._root: _Branch | None = None
        self._deeply_sorted: set[tuple[int, int]] = set()
        self._lock = Lock()
        self._trie_bytes = 0
        self._cache: dict[str, Mapping[str, int]] = {}
        self._cache_bytes = 0
        self._cache_budget = 16_384 + self._length

    def __len__(self) -> int:
        return self._length

    @property
    def text(self) -> str:
        """The text. Each use makes a copy."""
        return self._ring[: self._length]

    @property
    def nbytes(self) -> int:
        """An estimate of the memory held once prepared, text and caches included."""
        return (
            1024
            + sys.getsizeof(self._ring)
            + self._length * self._positions.itemsize
            + self._trie_bytes
            + self._cache_bytes
        )

    def prepare(self) -> None:
        """Make the one pass over the whole text that the first question would otherwise make."""
        self._prepared_root()

    def count(self, context: str) -> int:
        """How often `context` occurs, overlaps included."""
        first, end = self._span(context, len(context))
        return end - first

    def followers(self, context: str) -> Mapping[str, int]:
        """How often each character follows `context`, in code point order."""
        counts = self._cache.get(context)
        if counts is not None:
            return counts
        size = len(context)
        first, end = self._span(context, size + 1)
        if first == end:
            return _NO_FOLLOWERS
        ring, positions = self._ring, self._positions
        counts = {}
        while first < end:
            follower = ring[positions[first] + size]
            after = bisect_right(positions, follower, first + 1, end, key=lambda p: ring[p + size])
            counts[follower] = after - first
            first = after
        if self._cache_bytes > self._cache_budget:
            self._cache = {}
            self._cache_bytes = 0
        self._cache[context] = counts
        self._cache_bytes += 250 + size + 50 * len(counts)
        return counts

    def _span(self, context: str, depth: int) -> tuple[int, int]:
        """The slots where `context` starts, sorted by their first `depth` characters."""
        size = len(context)
        if size > self._length or not self._length:
            return 0, 0
        branch = self._root or self._prepared_root()
        first, end = 0, self._length
        level = 0
        for char in context:
            level += 1
            slot = branch.symbols.find(char)
            if slot < 0:
                return 0, 0
            first, end = branch.bounds[slot], branch.bounds[slot + 1]
            if level == depth:
                return first, end
            child = branch.children[slot] or self._refine(branch, slot, level)
            if not isinstance(child, _Branch):
                break
            branch = child
        else:
            return first, end
        sorted_depth = _SORT_DEPTH
        while True:
            first, end = self._narrow(context[:sorted_depth], first, end)
            if depth <= sorted_depth or first == end:
                return first, end
            self._sort_deeper(first, end, sorted_depth, sorted_depth * 4)
            sorted_depth *= 4

    def _narrow(self, prefix: str, first: int, end: int) -> tuple[int, int]:
        ring, positions, size = self._ring, self._positions, len(prefix)

        def key(position: int) -> str:
            return ring[position : position + size]

        first = bisect_left(positions, prefix, first, end, key=key)
        if first == end or key(positions[first]) != prefix:
            return 0, 0
        return first, bisect_right(positions, prefix, first + 1, end, key=key)

    def _prepared_root(self) -> _Branch:
        with self._lock:
            if self._root is None:
                groups: defaultdict[str, array[int]] = defaultdict(partial(array, "I"))
                for position, char in zip(range(self._length), self._ring, strict=False):
                    groups[char].append(position)
                self._root = self._branch(groups, 0)
            return self._root

    def _refine(self, parent: _Branch, slot: int, level: int) -> _Branch | bool:
        with self._lock:
            child = parent.children[slot]
            if child is None:
                first, end = parent.bounds[slot], parent.bounds[slot + 1]
                if end - first <= _LEAF_SIZE or level >= _TRIE_DEPTH:
                    self._sort(first, end, level, _SORT_DEPTH)
                    child = True
                else:
                    ring = self._ring
                    groups: defaultdict[str, array[int]] = defaultdict(partial(array, "I"))
                    for chunk in self._chunks(first, end):
                        for position in chunk:
                            groups[ring[position + level]].append(position)
                    child = self._branch(groups, first)
                parent.children[slot] = child
            return child

    def _branch(self, groups: "dict[str, array[int]]", first: int) -> _Branch:
        symbols = "".join(sorted(groups))
        bounds = array("I", accumulate((len(groups[s]) for s in symbols), initial=first))
        self._store(groups, first)
        self._trie_bytes += 300 + 14 * len(symbols)
        return _Branch(symbols, bounds)

    def _sort_deeper(self, first: int, end: int, level: int, depth: int) -> None:
        with self._lock:
            missing = self._length + depth - len(self._ring)
            if missing > 0:
                lap = self._ring[: min(depth, self._length)]
                self._ring += (lap * (depth // len(lap) + 1))[depth - missing : depth]
            if (first, depth) not in self._deeply_sorted:
                self._sort(first, end, level, depth)
                if end - first > _LEAF_SIZE:
                    self._deeply_sorted.add((first, depth))

    def _sort(self, first: int, end: int, level: int, depth: int) -> None:
        ring = self._ring
        if end - first <= _LEAF_SIZE:
            self._positions[first:end] = array(
                "I", sorted(self._positions[first:end], key=lambda p: ring[p + level : p + depth])
            )
            return
        groups: defaultdict[str, array[int]] = defaultdict(partial(array, "I"))
        for chunk in self._chunks(first, end):
            for position in chunk:
                groups[ring[position + level : position + depth]].append(position)
        self._store(groups, first)

    def _chunks(self, first: int, end: int) -> "Iterator[array[int]]":
        for start in range(first, end, _CHUNK):
            yield self._positions[start : min(start + _CHUNK, end)]

    def _store(self, groups: "dict[str, array[int]]", first: int) -> None:
        for key in sorted(groups):
            group = groups.pop(key)
            self._positions[first : first + len(group)] = group
            first += len(group)
