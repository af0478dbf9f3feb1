"""A stable sort of positions by slices of the text, in bounded memory and short C calls."""

from array import array
from bisect import bisect
from collections.abc import Callable
from itertools import pairwise
from random import Random

from markov.checkpoints import checkpoint
from markov.index.grouping import Positions, chunks, store
from markov.index.memory import SORT_KEY_BYTES
from markov.index.ring import slicer

_MOST_SPLITTERS = 256


def sort_slots(
    ring: str, positions: Positions, slots: tuple[int, int], start: int, stop: int
) -> None:
    """Order some slots by the characters `start` to `stop` places after their positions.

    This is a sample sort. Each write is a whole permutation, so an exception loses no position.
    """
    key = slicer(ring, start, stop)
    most_keys = max(2, SORT_KEY_BYTES // (128 + 4 * (stop - start)))
    unsorted = [slots]
    while unsorted:
        checkpoint()
        first, end = unsorted.pop()
        if end - first > most_keys:
            unsorted += _partition(positions, first, end, key, most_keys)
        elif end - first > 1:
            positions[first:end] = array("I", sorted(positions[first:end], key=key))


def _partition(
    positions: Positions, first: int, end: int, key: Callable[[int], str], most_keys: int
) -> list[tuple[int, int]]:
    """Order the slots around a sample of their keys, and return the spans still in no order."""
    # Unseeded, so that no text can be made to defeat it. The result is the same for any sample.
    sample = Random().choices(range(first, end), k=min(_MOST_SPLITTERS, most_keys // 2))
    splitters = sorted({key(positions[slot]) for slot in sample})
    # Keys are of one length, so every second bucket gets those equal to a splitter, and is done.
    edges = [edge for splitter in splitters for edge in (splitter, splitter + "\0")]
    buckets = [array("I") for _ in range(len(edges) + 1)]
    for chunk in chunks(positions, first, end, most_keys):
        for position in chunk:
            buckets[bisect(edges, key(position))].append(position)
    return list(pairwise(store(positions, first, buckets)))[::2]
