"""A suffix array of a circular text, sorted only where it is asked about.

Positions are grouped by what starts there, so the occurrences of a context are one span of
slots. A large group is split by its next character, which makes a trie. A small or repetitive
group is sorted, and then bisected.

Any number of threads may read. Sorting happens under a lock, is stable, and only moves positions
within a group that shares a prefix. A reader relies on no more than that prefix.
"""

import sys
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from heapq import merge
from operator import sub
from threading import Lock
from typing import Literal

from markov.index.grouping import CHUNK, Groups, by_character, by_first_characters, by_slice

LEAF_SIZE = 256
"""A group of up to this many positions is sorted rather than split."""

_TRIE_DEPTH = 16
"""A group that is still large after this many characters is repetitive, and is sorted."""

SORT_DEPTH = 32
"""How many characters the first sort of a group compares."""

_DEEPER = 8
"""Each further sort compares this many times as many."""

_FEW = 6
"""Up to this many slots are quicker to scan than to bisect."""

Pause = Callable[[], object]
"""Called between short stretches of long work, while no lock is held."""


class _Branch:
    """A group split by one character: `symbols[i]` owns slots `bounds[i]` to `bounds[i + 1]`.

    `children[i]` is False while that group is in no order, True once it is sorted to
    `SORT_DEPTH`, and a branch once it is split.
    """

    __slots__ = ("bounds", "children", "symbols")

    def __init__(self, symbols: str, bounds: list[int]) -> None:
        self.symbols = symbols
        self.bounds = array("I", bounds)
        self.children: list[_Branch | bool] = [False] * len(symbols)


class SuffixArray:
    """`positions` holds every index of the text; `ring` is the text followed by its start."""

    def __init__(self, text: str) -> None:
        self.length = len(text)
        # Lengthening the ring later means copying it, so a long text gets room to spare.
        room = max(SORT_DEPTH, len(text) // 1024)
        self.ring = text + (text[:room] * SORT_DEPTH)[:room]
        self.positions = array("I")
        self.lock = Lock()
        self._root: _Branch | None = None
        self._trie_bytes = 0
        self._deeply_sorted: set[tuple[int, int]] = set()

    @property
    def nbytes(self) -> int:
        """An estimate of the memory held once prepared."""
        return (
            sys.getsizeof(self.ring)
            + self.length * self.positions.itemsize
            + self._trie_bytes
            + 150 * len(self._deeply_sorted)
        )

    def prepare(self) -> _Branch:
        """Make the first pass over the text, unless it has been made."""
        with self.lock:
            if self._root is None:
                self._root = self._lay_out(by_first_characters(self.ring, self.length), 0)
            return self._root

    def span(self, context: str, depth: int) -> tuple[int, int]:
        """The slots where `context` starts, in order of their first `depth` characters.

        `depth` is the length of the context, or one more.
        """
        branch = self._root or self.prepare()
        if not context:
            return 0, self.length
        level = 0
        for char in context:
            slot = branch.symbols.find(char)
            if slot < 0:
                return 0, 0
            level += 1
            parent = branch
            child = level == depth or parent.children[slot] or self._refine(parent, slot, level)
            if child is True:
                break
            branch = child
        first, end = parent.bounds[slot], parent.bounds[slot + 1]
        if level == len(context):
            return first, end
        if depth <= SORT_DEPTH:
            return self._narrow(context, first, end)
        return self._narrow_deeply(context, depth, first, end)

    def branch_sizes(self, context: str) -> dict[str, int] | None:
        """The size of each group that `context` has been split into; None if it has not been."""
        branch: _Branch | bool = self._root or self.prepare()
        for char in context:
            if not isinstance(branch, _Branch):
                break
            branch = branch.children[branch.symbols.index(char)]
        if not isinstance(branch, _Branch):
            return None
        return dict(zip(branch.symbols, map(sub, branch.bounds[1:], branch.bounds), strict=True))

    def sort(self, depth: int = SORT_DEPTH, pause: Pause | None = None) -> None:
        """Put the whole array in order of its first `depth` characters."""
        self._refine_all(self.prepare(), 1, depth, pause)
        self._extend_ring(depth)
        level = SORT_DEPTH
        while level < depth:
            for first, end in self.spans(level):
                self._sort_deeper(first, end, level)
            level *= _DEEPER

    def spans(self, k: int) -> Iterator[tuple[int, int]]:
        """The span of every k-gram in turn. The array must be sorted to that depth."""
        ring, positions = self.ring, self.positions
        if not positions:
            return
        first, prefix = 0, ring[positions[0] : positions[0] + k]
        for slot, position in enumerate(positions):
            if not ring.startswith(prefix, position):
                yield first, slot
                first, prefix = slot, ring[position : position + k]
        yield first, self.length

    def _narrow(self, prefix: str, first: int, end: int) -> tuple[int, int]:
        ring, positions, size = self.ring, self.positions, len(prefix)

        def key(position: int) -> str:
            return ring[position : position + size]

        first = after = bisect_left(positions, prefix, first, end, key=key)
        while after < end and ring.startswith(prefix, positions[after]):
            after += 1
            if after - first == 2 and after + _FEW < end and key(positions[after + _FEW]) == prefix:
                return first, bisect_right(positions, prefix, after + _FEW + 1, end, key=key)
        return first, after

    def _narrow_deeply(self, context: str, depth: int, first: int, end: int) -> tuple[int, int]:
        if len(context) > self.length:
            return 0, 0
        self._extend_ring(depth)
        sorted_depth = SORT_DEPTH
        while sorted_depth < depth and end - first > 1:
            first, end = self._narrow(context[:sorted_depth], first, end)
            self._sort_deeper(first, end, sorted_depth)
            sorted_depth *= _DEEPER
        return self._narrow(context, first, end)

    def _extend_ring(self, depth: int) -> None:
        """Make room after the last position for every sort that `depth` calls for."""
        room = SORT_DEPTH
        while room < depth:
            room *= _DEEPER
        if len(self.ring) < self.length + room:
            with self.lock:
                lap = self.ring[: min(room, self.length)]
                laps = lap * (room // max(len(lap), 1) + 1)
                self.ring += laps[len(self.ring) - self.length : room]

    def _lay_out(self, groups: Groups, level: int) -> _Branch:
        """Append groups whose keys agree on `level` characters, and return their trie."""
        by_symbol: dict[str, Groups] = {}
        while groups:
            key, group = groups.popitem()
            by_symbol.setdefault(key[level], {})[key] = group
        symbols = "".join(sorted(by_symbol))
        bounds = [len(self.positions)]
        children: list[_Branch | bool] = []
        for symbol in symbols:
            part = by_symbol.pop(symbol)
            if len(next(iter(part))) > level + 1 and sum(map(len, part.values())) > LEAF_SIZE:
                children.append(self._lay_out(part, level + 1))
            else:
                children.append(False)
                self._store(part, len(self.positions))
            bounds.append(len(self.positions))
        branch = self._new_branch(symbols, bounds)
        branch.children[:] = children
        return branch

    def _refine_all(self, branch: _Branch, level: int, depth: int, pause: Pause | None) -> None:
        if level < depth:
            if pause:
                pause()
            for slot, child in enumerate(branch.children):
                refined = child or self._refine(branch, slot, level)
                if refined is not True:
                    self._refine_all(refined, level + 1, depth, pause)

    def _refine(self, parent: _Branch, slot: int, level: int) -> _Branch | Literal[True]:
        """Split or sort a child of `parent`, whose positions agree on `level` characters."""
        with self.lock:
            child = parent.children[slot]
            if child is not False:
                return child
            first, end = parent.bounds[slot], parent.bounds[slot + 1]
            if end - first <= LEAF_SIZE or level >= _TRIE_DEPTH or self._repeats(first, end):
                self._sort(first, end, level, SORT_DEPTH)
                parent.children[slot] = True
                return True
            groups = by_character(self.ring, self._chunks(first, end), level)
            symbols = "".join(sorted(groups))
            parent.children[slot] = branch = self._new_branch(symbols, self._store(groups, first))
            return branch

    def _repeats(self, first: int, end: int) -> bool:
        """Whether a large group has so few continuations that one sort beats many splits."""
        if end - first < 8 * LEAF_SIZE:
            return False
        ring = self.ring
        sample = self.positions[first : end : (end - first) // 64]
        return len({ring[p : p + SORT_DEPTH] for p in sample}) < len(sample) // 2

    def _new_branch(self, symbols: str, bounds: list[int]) -> _Branch:
        self._trie_bytes += 270 + 13 * len(symbols)
        return _Branch(symbols, bounds)

    def _sort_deeper(self, first: int, end: int, level: int) -> None:
        if end - first < 2 or (first, level) in self._deeply_sorted:
            return
        with self.lock:
            self._sort(first, end, level, level * _DEEPER)
            # Sorting again changes nothing, so forgetting is a safe way to bound this record.
            if len(self._deeply_sorted) > 64 + self.length // 256:
                self._deeply_sorted.clear()
            self._deeply_sorted.add((first, level))

    def _sort(self, first: int, end: int, level: int, depth: int) -> None:
        ring, positions = self.ring, self.positions
        if end - first > LEAF_SIZE:
            self._store(by_slice(ring, self._chunks(first, end), level, depth), first)
        elif end - first > 1:
            ordered = sorted(positions[first:end], key=lambda p: ring[p + level : p + depth])
            positions[first:end] = array("I", ordered)

    def _chunks(self, first: int, end: int) -> "Iterator[array[int]]":
        for start in range(first, end, CHUNK):
            yield self.positions[start : min(start + CHUNK, end)]

    def _store(self, groups: Groups, first: int) -> list[int]:
        """Write the groups from slot `first` on, in order of their keys; return their bounds."""
        bounds = [first]
        for key in sorted(groups) if len(groups) <= CHUNK else _sorted_in_pieces(list(groups)):
            group = groups.pop(key)
            for start in range(0, len(group), CHUNK):
                piece = group[start : start + CHUNK]
                self.positions[first : first + len(piece)] = piece
                first += len(piece)
            bounds.append(first)
        return bounds


def _sorted_in_pieces(keys: list[str]) -> Iterator[str]:
    return merge(*[sorted(keys[start : start + CHUNK]) for start in range(0, len(keys), CHUNK)])
