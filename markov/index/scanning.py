"""Answers from reading the whole text, for when that is quicker than indexing it."""

import re
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from markov.checkpoints import checkpoint
from markov.index.memory import character_bytes
from markov.index.ring import OVERLAP, slicer, text_length

_CHUNK = 1 << 14
_MOST_NGRAMS = 1 << 19

_PACKED_LENGTH = 4
_PACKINGS: dict[int, tuple[str, Literal["I", "Q"]]] = {1: ("latin-1", "I"), 2: ("utf-16-le", "Q")}
"""By bytes a character: an encoding, and the machine integer that four characters then fill."""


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
    """How often each character stands `size` places after one of `starts`, in code point order."""
    counts: dict[str, int] = {}
    length = text_length(ring)
    for first in range(0, len(starts), _CHUNK):
        checkpoint()
        for start in starts[first : first + _CHUNK]:
            follower = ring[(start + size) % length]
            counts[follower] = counts.get(follower, 0) + 1
    return dict(sorted(counts.items())) if len(counts) > 1 else counts


class NgramCounts:
    """A `Source` for contexts shorter than the n-grams whose counts it is given."""

    boundary = ""

    def __init__(self, counts: dict[str, int]) -> None:
        self._counts, self._ngrams = counts, sorted(counts)
        self._length = sum(counts.values())

    def __len__(self) -> int:
        return self._length

    def count(self, context: str) -> int:
        return sum(self.followers(context).values())

    def followers(self, context: str) -> dict[str, int]:
        ngrams, counts, size = self._ngrams, self._counts, len(context)
        followers: dict[str, int] = {}
        for slot in range(bisect_left(ngrams, context), len(ngrams)):
            ngram = ngrams[slot]
            if not ngram.startswith(context):
                break
            followers[ngram[size]] = followers.get(ngram[size], 0) + counts[ngram]
        return followers


def count_ngrams(ring: str, k: int) -> NgramCounts | None:
    """A source for contexts of up to `k` characters, or 3; `k` is below the ring's overlap.

    None if there are so many contexts that this would be slow and take much memory.
    """
    size = max(k + 1, _PACKED_LENGTH)
    cut = re.compile("." * size, re.DOTALL).findall
    packing = _PACKINGS.get(character_bytes(ring))
    if size > _PACKED_LENGTH or not packing:
        counts = _count(ring, size, cut)
        return NgramCounts(counts) if counts else None
    # Integers are counted in half the time that strings are.
    encoding, integer = packing

    def cut_packed(text: str) -> memoryview:
        whole = text[: len(text) // size * size]
        return memoryview(whole.encode(encoding, "surrogatepass")).cast(integer)

    if not (packed := _count(ring, size, cut_packed)):
        return None
    text = array(integer, packed).tobytes().decode(encoding, "surrogatepass")
    # Decoding joins two lone surrogates that stand together.
    if len(text) < size * len(packed):
        return None
    return NgramCounts(dict(zip(cut(text), packed.values(), strict=True)))


def _count[Key](ring: str, size: int, cut: Callable[[str], Iterable[Key]]) -> Counter[Key] | None:
    """Count every n-gram. `cut` gives those that lie end to end in a text."""
    length = text_length(ring)
    counts: Counter[Key] = Counter()
    for start in range(0, length, _CHUNK):
        checkpoint()
        stop = min(start + _CHUNK, length) + size - 1
        for offset in range(size):
            counts.update(cut(ring[start + offset : stop]))
        if len(counts) > min(_CHUNK + length // 4, _MOST_NGRAMS):
            return None
    return counts
