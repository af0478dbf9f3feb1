"""The fast path for very long output at a high order: each step is one array lookup."""

from array import array
from collections.abc import Callable
from math import floor

from markov.index.grouping import CHUNK
from markov.index.suffixes import SuffixArray

_ENTRY_BITS = 32


class SuccessorTable:
    """For each slot of a suffix array, the span of the k-gram that starts one character later.

    An entry packs a span's first slot and its size. A size too large for the bits left over is
    stored as 0, and kept in a dictionary.
    """

    def __init__(self, suffixes: SuffixArray, k: int) -> None:
        self.k = k
        self._suffixes = suffixes
        self._size_bits = _ENTRY_BITS - suffixes.length.bit_length()
        self._large_sizes: dict[int, int] = {}
        self._entries = array("I")

        positions = suffixes.positions
        suffixes.sort(k + 1)
        entry_after = array("I")
        while len(entry_after) < suffixes.length:
            entry_after.frombytes(bytes(4 * min(CHUNK, suffixes.length - len(entry_after))))
        # Every position has to be seen, so no other thread may move any meanwhile.
        with suffixes.lock:
            for first, end in suffixes.spans(k):
                entry = first << self._size_bits
                if (end - first) >> self._size_bits:
                    self._large_sizes[first] = end - first
                else:
                    entry |= end - first
                for slot in range(first, end):
                    entry_after[positions[slot] - 1] = entry
        for start in range(0, len(positions), CHUNK):
            self._entries.fromlist([entry_after[p] for p in positions[start : start + CHUNK]])

    @property
    def nbytes(self) -> int:
        """An estimate of the memory held."""
        return 4 * len(self._entries) + 100 * len(self._large_sizes)

    def walk(self, kgram: str, steps: int, random: Callable[[], float]) -> tuple[str, str]:
        """`steps` characters drawn after `kgram`, which must occur, and the k-gram they leave."""
        first, end = self._suffixes.span(kgram, self.k)
        size = end - first
        ring, positions = self._suffixes.ring, self._suffixes.positions
        entries, large_sizes = self._entries, self._large_sizes
        size_bits, size_mask = self._size_bits, (1 << self._size_bits) - 1
        # The last slot drawn starts with the last k + 1 characters, so one slice emits them all.
        width = self.k + 1
        stride = range(width)
        pieces = []
        for remaining in range(steps, 0, -width):
            if remaining < width:
                stride = range(remaining)
            for _ in stride:
                slot = first + floor(random() * size)
                entry = entries[slot]
                first = entry >> size_bits
                size = entry & size_mask or large_sizes[first]
            stop = positions[slot] + width
            pieces.append(ring[stop - len(stride) : stop])
        return "".join(pieces), ring[positions[first] : positions[first] + self.k]
