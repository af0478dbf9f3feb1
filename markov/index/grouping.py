"""Grouping positions of a text by what stands there. Indexing spends its time in these loops.

They are Python loops on purpose: one long C call would stall every other thread. Each gives up,
with None, rather than make more groups than memory was set aside for.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from heapq import merge
from itertools import accumulate
from operator import itemgetter
from sys import byteorder

from markov.checkpoints import checkpoint
from markov.index.memory import most_groups
from markov.index.ring import text_length

CHUNK = 1 << 12
"""The most items handled between two checkpoints."""

type Positions = array[int] | memoryview
type Groups = dict[str, array[int]]
type _Row = dict[str, tuple[array[int], _Row]]

_SHORTEST_FOR_WIDTH = {3: 1_500_000, 2: 20_000}
"""A shorter text does not repay making the groups, and wider keys outgrow the processor's cache."""

_COPIED_AT_ONCE = 1 << 18


def first_pass_width(ring: str) -> int:
    """How many characters to group the whole text by, judging from a sample."""
    length = text_length(ring)
    sample = range(0, length, max(64, length // 4096) | 1)
    for width, shortest in _SHORTEST_FOR_WIDTH.items():
        if length >= shortest and len({ring[p : p + width] for p in sample}) < 0.7 * len(sample):
            return width
    return 1


def by_first_characters(ring: str, width: int) -> Groups | None:
    """All positions, by their first `width` characters."""
    length = text_length(ring)
    most = most_groups(length)
    groups: Groups = {}
    # A row maps the next character to its group and the next row, so no key is sliced or hashed.
    row: _Row = {}
    rows = {ring[: width - 1]: row}
    try:
        for start in range(0, length, CHUNK):
            checkpoint()
            # Groups that multiply this early would reach the limit with most of the work wasted.
            if width > 1 and start < length // 16 and len(groups) > most // 3:
                return None
            position = start
            for char in ring[start + width - 1 : min(start + CHUNK, length) + width - 1]:
                try:
                    group, row = row[char]
                except KeyError:
                    if len(groups) == most:
                        return None
                    key = ring[position : position + width]
                    group = groups[key] = array("I")
                    following = rows.setdefault(key[1:], {})
                    row[char] = group, following
                    row = following
                group.append(position)
                position += 1
        return groups
    finally:
        # The rows form cycles, which would keep the groups alive until the next collection.
        for row in rows.values():
            row.clear()


def by_character(ring: str, positions: Iterable[Positions], offset: int) -> Groups | None:
    """Positions, given in chunks, by the character `offset` places after each."""
    most = most_groups(text_length(ring))
    groups: Groups = defaultdict(partial(array, "I"))
    for chunk in positions:
        # Fetching the characters in one call lets their cache misses overlap.
        characters = itemgetter(*_shifted(chunk, offset))(ring)
        for position, char in zip(chunk, characters, strict=True):
            groups[char].append(position)
        if len(groups) > most:
            return None
    return groups


def _shifted(positions: Positions, offset: int) -> array[int]:
    """Add `offset` to every position at once, by reading the array as one long integer."""
    offsets = array("I", [offset]) * len(positions)
    total = int.from_bytes(positions, byteorder) + int.from_bytes(offsets, byteorder)
    return array("I", total.to_bytes(len(positions) * positions.itemsize, byteorder))


def chunks(positions: Positions, first: int, end: int, size: int = CHUNK) -> Iterator[Positions]:
    """Slots `first` to `end`, with a checkpoint before each chunk."""
    for start in range(first, end, size):
        checkpoint()
        yield positions[start : min(start + size, end)]


def in_key_order(groups: Groups) -> Iterator[array[int]]:
    """Takes the groups out, so that each is freed once it has been used."""
    keys = list(groups)
    runs = [sorted(keys[start : start + 4 * CHUNK]) for start in range(0, len(keys), 4 * CHUNK)]
    return map(groups.pop, merge(*runs))


def joined(groups: Iterable[array[int]]) -> array[int]:
    positions = array("I")
    for group in groups:
        for chunk in chunks(group, 0, len(group), _COPIED_AT_ONCE):
            positions.extend(chunk)
    return positions


def store(positions: Positions, first: int, groups: list[array[int]]) -> array[int]:
    """Write the groups from slot `first` on, all or none; return the slots that bound them."""
    bounds = array("I", accumulate(map(len, groups), initial=first))

    def write() -> None:
        for slot, group in zip(bounds, groups, strict=False):
            for start in range(0, len(group), _COPIED_AT_ONCE):
                piece = group[start : start + _COPIED_AT_ONCE]
                positions[slot + start : slot + start + len(piece)] = piece

    try:
        write()
    except KeyboardInterrupt:
        write()  # Stopping half way would lose positions.
        raise
    return bounds
