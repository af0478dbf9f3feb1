"""Grouping positions of a text by what stands there. Indexing spends its time in these loops.

They are Python loops on purpose: one long C call would stall every other thread.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from itertools import islice
from operator import itemgetter
from sys import byteorder
from typing import TypeAlias

CHUNK = 1 << 14
"""The most items handed to one C call."""

Groups: TypeAlias = "dict[str, array[int]]"
_Row: TypeAlias = "dict[str, tuple[array[int], _Row]]"

_WIDEST_FIRST_PASS = 3
"""With longer keys the groups no longer fit in the processor's cache."""


def by_first_characters(ring: str, length: int) -> Groups:
    """All positions below `length`, by as many first characters as keep the groups few."""
    width = _first_pass_width(ring, length)
    groups: Groups = {}
    # A row maps the next character to its group and the next row, so no key is sliced or hashed.
    row: _Row = {}
    rows = {ring[: width - 1]: row}
    position = 0
    for char in islice(ring, width - 1, length + width - 1):
        try:
            group, row = row[char]
        except KeyError:
            key = ring[position : position + width]
            group = groups[key] = array("I")
            following = rows.setdefault(key[1:], {})
            row[char] = group, following
            row = following
        group.append(position)
        position += 1  # noqa: SIM113 (faster than enumerate)
    # The rows form cycles, which would keep the groups alive until the next collection.
    for row in rows.values():
        row.clear()
    return groups


def _first_pass_width(ring: str, length: int) -> int:
    sample = range(0, length, max(256, length // 4096) | 1)
    for width in range(_WIDEST_FIRST_PASS, 1, -1):
        if len({ring[p : p + width] for p in sample}) < 0.6 * len(sample):
            return width
    return 1


def by_character(ring: str, chunks: "Iterable[array[int]]", offset: int) -> Groups:
    """Positions by the character `offset` places after each."""
    groups: Groups = defaultdict(partial(array, "I"))
    for chunk in chunks:
        # Fetching the characters in one call lets their cache misses overlap.
        characters = itemgetter(*_shifted(chunk, offset))(ring)
        for position, char in zip(chunk, characters, strict=True):
            groups[char].append(position)
    return groups


def _shifted(positions: "array[int]", offset: int) -> "array[int]":
    """Add `offset` to every position at once, by reading the array as one long integer."""
    offsets = array("I", [offset]) * len(positions)
    total = int.from_bytes(positions, byteorder) + int.from_bytes(offsets, byteorder)
    return array("I", total.to_bytes(len(positions) * positions.itemsize, byteorder))


def by_slice(ring: str, chunks: "Iterable[array[int]]", start: int, stop: int) -> Groups:
    """Positions by the characters from `start` to `stop` places after each."""
    groups: Groups = defaultdict(partial(array, "I"))
    key, group = "", array("I")
    for chunk in chunks:
        for position in chunk:
            # Keys mostly repeat here, and comparing a long one is far cheaper than hashing it.
            if not key or not ring.startswith(key, position + start):
                key = ring[position + start : position + stop]
                group = groups[key]
            group.append(position)
    return groups
