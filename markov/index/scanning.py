"""Answers from reading the whole text, for when that is quicker than indexing it."""

from array import array
from collections import Counter
from collections.abc import Sequence

from markov.checkpoints import checkpoint
from markov.index.ring import OVERLAP, slicer, text_length

_CHUNK = 1 << 14


def starts_of(ring: str, context: str) -> Sequence[int]:
    """Where `context` starts. It is no longer than the text."""
    length, head = text_length(ring), context[:OVERLAP]
    if not head:
        return range(length)
    starts = array("I")
    for first in range(0, length, _CHUNK):
        checkpoint()
        position, stop = first - 1, min(first + _CHUNK, length) + len(head) - 1
        while (position := ring.find(head, position + 1, stop)) >= 0:
            starts.append(position)
    if head == context:
        return starts
    text_at = slicer(ring, 0, len(context))
    return [start for start in starts if text_at(start) == context]


def count_followers(ring: str, starts: Sequence[int], size: int) -> dict[str, int]:
    """The followers, in code point order, of the context of `size` characters at `starts`."""
    if not size:
        return count_characters(ring)
    counts: dict[str, int] = {}
    length = text_length(ring)
    for first in range(0, len(starts), _CHUNK):
        checkpoint()
        for start in starts[first : first + _CHUNK]:
            follower = ring[(start + size) % length]
            counts[follower] = counts.get(follower, 0) + 1
    return dict(sorted(counts.items())) if len(counts) > 1 else counts


def count_characters(ring: str) -> dict[str, int]:
    """The followers of the empty context."""
    counts, length = Counter[str](), text_length(ring)
    for first in range(0, length, _CHUNK):
        checkpoint()
        counts.update(ring[first : min(first + _CHUNK, length)])
    return dict(sorted(counts.items()))
