"""A source for an order with few contexts, from a pass that stops at every second position.

For each k-gram at an odd position it keeps the character before and the one after. A context at an
odd position is such a k-gram. One at an even position is a character before, and all of the k-gram
but its last character, which is then the follower.
"""

import struct
from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from functools import partial
from sys import byteorder, maxunicode

from markov.checkpoints import checkpoint
from markov.index.grouping import CHUNK
from markov.index.memory import character_bytes
from markov.index.ring import text_length
from markov.index.scanning import count_characters

_MOST_KGRAMS = 1 << 17
_MOST_WITH_ONE_START = 256
_ENCODINGS = {1: "latin-1", 2: "utf-16-le", 4: "utf-32-le"}
"""By bytes a character."""
_INTEGERS = {array(code).itemsize: code for code in "QLI"}
"""By size, the kind that Python converts soonest."""


class NeighbourLists:
    """Once filled, a `Source` for contexts of up to `k` characters, below the ring's overlap."""

    boundary = ""

    def __init__(self, ring: str, k: int) -> None:
        self._ring, self._k, self._width = ring, k, character_bytes(ring)
        self._neighbours: dict[str, tuple[str, str]] = {}
        """The characters before a k-gram, and those after it."""
        self._kgrams: list[str] = []
        self._leading_on: dict[str, list[tuple[str, str]]] = {}

    def __len__(self) -> int:
        return text_length(self._ring)

    def count(self, context: str) -> int:
        return sum(self.followers(context).values())

    def followers(self, context: str) -> Mapping[str, int]:
        if not context:
            return count_characters(self._ring)
        neighbours, size, first, length = self._neighbours, len(context), context[0], len(self)
        counts: dict[str, int] = {}
        if length % 2 and self._ring.startswith(context, length - 1):
            counts[self._ring[length - 1 + size]] = 1
        for follower, before in self._leading_on.get(context[1:]) or self._lead_on(context[1:]):
            if first in before:
                counts[follower] = counts.get(follower, 0) + before.count(first)
        if size < self._k:
            for kgram in self._starting_with(context):
                counts[kgram[size]] = counts.get(kgram[size], 0) + len(neighbours[kgram][1])
        elif context in neighbours:
            after = neighbours[context][1]
            for start in range(0, len(after), CHUNK):
                checkpoint()
                for follower in set(piece := after[start : start + CHUNK]):
                    counts[follower] = counts.get(follower, 0) + piece.count(follower)
        return counts

    def fill(self) -> bool:
        """False if there are too many k-grams for that to be quick, or any lone surrogate."""
        k, width, encoding = self._k, self._width, _ENCODINGS[self._width]
        end, pair_bytes = len(self) - len(self) % 2, max(4, 2 * width)
        pair, step = _INTEGERS[pair_bytes], pair_bytes // width
        # An integer is quicker to make and to hash than bytes are.
        key_bytes = min((size for size in _INTEGERS if size >= k * width), default=k * width)
        lists: defaultdict[int | bytes, array[int]] = defaultdict(partial(array, pair))
        for start in range(0, end, 2 * CHUNK):
            checkpoint()
            count = min(CHUNK, (end - start) // 2)
            try:
                text = self._ring[start : start + 2 * count + k].encode(encoding)
            except UnicodeEncodeError:
                return False
            kgrams = self._records(text, count, range(1, k + 1), key_bytes)
            neighbours = array(pair, self._records(text, count, (0, k + 1), pair_bytes))
            owners = map(lists.__getitem__, _keys(kgrams, key_bytes))
            deque(map(array.append, owners, neighbours, strict=True), maxlen=0)
            if len(lists) > min(CHUNK + end // 16, _MOST_KGRAMS):
                return False
        for number in range(len(lists)):
            if not number % CHUNK:
                checkpoint()
            key, pairs = lists.popitem()
            if isinstance(key, int):
                key = key.to_bytes(key_bytes, byteorder)
            kgram, around = key[: k * width].decode(encoding), str(pairs, encoding)
            self._neighbours[kgram] = around[::step], around[1::step]
        self._kgrams = sorted(self._neighbours)
        # A question reads all the k-grams that share a start, which a large alphabet makes many.
        starts = [kgram[:-1] for kgram in self._kgrams[::_MOST_WITH_ONE_START]]
        return len(set(starts)) == len(starts)

    def _lead_on(self, prefix: str) -> list[tuple[str, str]]:
        """For each k-gram with this prefix, its next character and those that stood before it."""
        found = self._leading_on[prefix] = [
            (kgram[len(prefix)], self._neighbours[kgram][0])
            for kgram in self._starting_with(prefix)
        ]
        return found

    def _starting_with(self, prefix: str) -> list[str]:
        kgrams = self._kgrams
        last = prefix.ljust(self._k, chr(maxunicode))
        return kgrams[bisect_left(kgrams, prefix) : bisect_right(kgrams, last)]

    def _records(self, text: bytes, count: int, offsets: Iterable[int], size: int) -> bytearray:
        """For each even position, `size` bytes that hold the characters at these offsets."""
        records, width = bytearray(count * size), self._width
        columns = [offset * width + byte for offset in offsets for byte in range(width)]
        for place, column in enumerate(columns):
            records[place::size] = text[column : column + 2 * count * width : 2 * width]
        return records


def _keys(records: bytearray, size: int) -> Iterable[int | bytes]:
    if size in _INTEGERS:
        return array(_INTEGERS[size], records)
    return struct.unpack(f"{size}s" * (len(records) // size), records)
