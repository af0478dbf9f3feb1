"""A suffix array of a circular text, sorted only where it is asked about.

Positions are grouped by what starts there, so the occurrences of a context are one span of
slots. A large group is split by its next character, which makes a trie. A small or repetitive
group is sorted, and then bisected.

Any number of threads may read. Sorting happens under a lock, is stable, and only moves positions
within a group that shares a prefix. A reader relies on no more than that prefix. Each move is
complete before it is recorded, and has no checkpoint, so work that is ended leaves all sound.
"""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from operator import sub
from threading import Lock
from typing import Literal

from markov.checkpoints import checkpoint
from markov.index import grouping
from markov.index.grouping import Positions
from markov.index.memory import most_groups, trie_bytes
from markov.index.ring import OVERLAP, slicer, text_length
from markov.index.sorting import sort_slots
from markov.index.trie import Branch, FlatTrie, flatten

LEAF_SIZE = 256
"""A group of up to this many positions is sorted rather than split."""

_TRIE_DEPTH = 16
"""A group that is still large after this many characters is repetitive, and is sorted."""

SORT_DEPTH = OVERLAP
"""How many characters the first sort of a group compares."""

_DEEPER = 8
"""Each further sort compares this many times as many."""

_FEW = 6
"""Up to this many slots are quicker to scan than to bisect."""

_DEEP_SORT_RECORD_BYTES = 192
_LOCK_WAIT_SECONDS = 0.005

Pause = Callable[[], object]
"""Called between short stretches of long work, while no lock is held."""


class SuffixArray:
    """`positions` holds every index of the text, all in order of `sorted_depth` characters.

    It is empty, and that depth is 0, until the first pass has been made.
    """

    def __init__(
        self,
        ring: str,
        positions: Positions | None = None,
        *,
        depth: int = 0,
        saved_trie: FlatTrie | None = None,
    ) -> None:
        self.ring = ring
        self.length = text_length(ring)
        self.positions = array("I") if positions is None else positions
        self.sorted_depth = depth
        self._saved_trie = saved_trie
        self._lock = Lock()
        # A branch above the root, so that the root is a child like any other.
        self._top = Branch(" ", array("I", [0, self.length]))
        self._deeply_sorted: set[tuple[int, int]] = set()
        record_bytes = trie_bytes(self.length) // 8
        self._most_deeply_sorted = record_bytes // _DEEP_SORT_RECORD_BYTES
        self._trie_budget = self._trie_room = trie_bytes(self.length) - record_bytes

    def __reduce__(self) -> tuple[object, ...]:
        with self.locked():
            positions = array("I", self.positions.tobytes())
            # Pickling a string that is not ASCII would leave a UTF-8 copy attached to it.
            return _rebuild, (
                self.ring.encode("utf-8", "surrogatepass"),
                positions,
                self.sorted_depth,
            )

    def prepare(self) -> None:
        """Make the first pass over the text, unless it has been made."""
        if not self.sorted_depth:
            with self.locked():
                if not self.sorted_depth:
                    self.positions, self.sorted_depth = self._first_pass()

    def span(self, context: str, depth: int) -> tuple[int, int]:
        """The slots where `context` starts, in order of their first `depth` characters.

        `depth` is the length of the context, or one more. The context is no longer than the text.
        """
        parent, slot, level = self._top, 0, 0
        for char in context:
            child = parent.children[slot] or self._refine(parent, slot, level)
            if child is True:
                first, end = parent.bounds[slot], parent.bounds[slot + 1]
                if depth <= SORT_DEPTH:
                    return self._narrow(context, first, end)
                return self._narrow_deeply(context, depth, first, end)
            parent, slot = child, child.symbols.find(char)
            if slot < 0:
                return 0, 0
            level += 1
        if depth > level and not parent.children[slot]:
            self._refine(parent, slot, level)
        return parent.bounds[slot], parent.bounds[slot + 1]

    def branch_sizes(self, context: str) -> dict[str, int] | None:
        """The size of each group that `context` has been split into; None if it has not been."""
        branch = self._top.children[0]
        for char in context:
            if not isinstance(branch, Branch):
                break
            branch = branch.children[branch.symbols.index(char)]
        if not isinstance(branch, Branch):
            return None
        sizes = map(sub, branch.bounds[1:], branch.bounds, strict=False)
        return dict(zip(branch.symbols, sizes, strict=True))

    def runs(self, first: int, end: int, offset: int) -> Iterator[tuple[str, int]]:
        """Each character at `offset` in a span sorted that far, and the slot after its last."""
        positions, key = self.positions, slicer(self.ring, offset, offset + 1)
        last = key(positions[end - 1])
        while first < end:
            char = key(positions[first])
            if char == last:
                first = end
            else:
                first = bisect_right(positions, char, first + 1, end - 1, key=key)
            yield char, first
            if char > "\xff":  # Only beyond Latin-1 can there be many runs.
                checkpoint()

    def sort(self, depth: int = SORT_DEPTH, pause: Pause | None = None) -> None:
        """Put the whole array in order of its first `depth` characters."""
        self.prepare()
        if self.sorted_depth < min(depth, SORT_DEPTH):
            self._refine_all(self._top, 0, depth, pause)
            with self.locked():
                self.sorted_depth = max(self.sorted_depth, min(depth, SORT_DEPTH))
        level = SORT_DEPTH
        while level < depth:
            for first, end in self.spans(level):
                self._sort_deeper(first, end, level)
            level *= _DEEPER

    def flat_trie(self) -> FlatTrie:
        """The whole trie, for saving. This sorts the array."""
        self.sort()
        self._refine_all(self._top, 0, SORT_DEPTH, None)
        return flatten(self._top.children[0])

    def spans(self, k: int) -> Iterator[tuple[int, int]]:
        """The span of every k-gram in turn. The array must be sorted to that depth."""
        positions, length, key = self.positions, self.length, slicer(self.ring, 0, k)
        first = 0
        while first < length:
            checkpoint()
            kgram, stride = key(positions[first]), 1
            # Galloping, since most spans are short and a few are very long.
            while first + stride < length and key(positions[first + stride]) == kgram:
                stride *= 2
            known, beyond = first + stride // 2 + 1, min(first + stride, length)
            end = bisect_right(positions, kgram, known, beyond, key=key) if stride > 2 else beyond
            yield first, end
            first = end

    @contextmanager
    def locked(self) -> Iterator[None]:
        """No other thread moves a position meanwhile. A checkpoint can end the wait."""
        while not self._lock.acquire(timeout=_LOCK_WAIT_SECONDS):
            checkpoint()
        try:
            yield
        finally:
            self._lock.release()

    def _first_pass(self) -> tuple[array[int], int]:
        for width in range(grouping.first_pass_width(self.ring), 0, -1):
            if (groups := grouping.by_first_characters(self.ring, width)) is not None:
                return grouping.joined(grouping.in_key_order(groups)), width
        # The alphabet is too large to have a group for each character.
        positions = array("I")
        for start in range(0, self.length, grouping.CHUNK):
            checkpoint()
            positions.extend(range(start, min(start + grouping.CHUNK, self.length)))
        sort_slots(self.ring, positions, (0, self.length), 0, SORT_DEPTH)
        return positions, SORT_DEPTH

    def _narrow(self, prefix: str, first: int, end: int) -> tuple[int, int]:
        positions, key = self.positions, slicer(self.ring, 0, len(prefix))
        first = after = bisect_left(positions, prefix, first, end, key=key)
        while after < end and key(positions[after]) == prefix:
            after += 1
            if after - first == 2 and after + _FEW < end and key(positions[after + _FEW]) == prefix:
                return first, bisect_right(positions, prefix, after + _FEW + 1, end, key=key)
        return first, after

    def _narrow_deeply(self, context: str, depth: int, first: int, end: int) -> tuple[int, int]:
        level = SORT_DEPTH
        while level < depth and end - first > 1:
            first, end = self._narrow(context[:level], first, end)
            self._sort_deeper(first, end, level)
            level *= _DEEPER
        return self._narrow(context, first, end)

    def _refine_all(self, branch: Branch, level: int, depth: int, pause: Pause | None) -> None:
        if level < depth:
            if pause:
                pause()
            for slot, child in enumerate(branch.children):
                refined = child or self._refine(branch, slot, level)
                if refined is not True:
                    self._refine_all(refined, level + 1, depth, pause)

    def _refine(self, parent: Branch, slot: int, level: int) -> Branch | Literal[True]:
        """Split or sort a child of `parent`, whose positions agree on `level` characters."""
        first, end = parent.bounds[slot], parent.bounds[slot + 1]
        self.prepare()
        with self.locked():
            if child := parent.children[slot]:
                return child
            branch = self._split(first, end, level)
            if not branch and self.sorted_depth < SORT_DEPTH:
                sort_slots(self.ring, self.positions, (first, end), level, SORT_DEPTH)
            parent.children[slot] = branch or True
            return branch or True

    def _split(self, first: int, end: int, level: int) -> Branch | None:
        if self._saved_trie:
            return self._saved_trie.branch(first, level)
        # Leaves grow as the trie's memory runs out, so that the largest groups can still split.
        if (end - first) * self._trie_room <= LEAF_SIZE * self._trie_budget or level >= _TRIE_DEPTH:
            return None
        if level < self.sorted_depth:
            branch = self._split_by_bisecting(first, end, level)
        else:
            branch = self._split_by_grouping(first, end, level)
        if branch is None or (nbytes := branch.nbytes) > self._trie_room:
            return None
        self._trie_room -= nbytes
        return branch

    def _split_by_bisecting(self, first: int, end: int, level: int) -> Branch | None:
        checkpoint()
        runs = dict(islice(self.runs(first, end, level), most_groups(self.length)))
        bounds = array("I", [first, *runs.values()])
        return Branch("".join(runs), bounds) if bounds[-1] == end else None

    def _split_by_grouping(self, first: int, end: int, level: int) -> Branch | None:
        if self._repeats(first, end):
            return None
        ring = self.ring
        groups = grouping.by_character(ring, grouping.chunks(self.positions, first, end), level)
        if groups is None:
            return None
        bounds = grouping.store(self.positions, first, list(grouping.in_key_order(groups)))
        return Branch("".join([ring[self.positions[slot] + level] for slot in bounds[:-1]]), bounds)

    def _repeats(self, first: int, end: int) -> bool:
        """Whether a large group has so few continuations that one sort beats many splits."""
        if end - first < 8 * LEAF_SIZE:
            return False
        ring = self.ring
        sample = self.positions[first : end : (end - first) // 64]
        return len({ring[p : p + SORT_DEPTH] for p in sample}) < len(sample) // 2

    def _sort_deeper(self, first: int, end: int, level: int) -> None:
        if end - first < 2 or (first, level) in self._deeply_sorted:
            return
        with self.locked():
            sort_slots(self.ring, self.positions, (first, end), level, level * _DEEPER)
            # Sorting again changes nothing, so forgetting is a safe way to bound this record.
            if len(self._deeply_sorted) >= self._most_deeply_sorted:
                self._deeply_sorted.clear()
            self._deeply_sorted.add((first, level))


def _rebuild(ring: bytes, positions: array[int], depth: int) -> SuffixArray:
    return SuffixArray(ring.decode("utf-8", "surrogatepass"), positions, depth=depth)
