"""The walk for long output at an order with many contexts: a step is a few array lookups."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator
from math import floor

from markov.checkpoints import checkpoint
from markov.index.grouping import CHUNK, chunks
from markov.index.suffixes import SORT_DEPTH, SuffixArray

_LONGEST_UNPARTITIONED = 500_000
"""All the k-grams of a text this long may be held as strings at once."""


class SuccessorTable:
    """The occurrences of every k-gram, and for each the k-gram that starts one character later.

    `_lists` holds, for each k-gram that recurs, its count and then its positions in order of their
    followers. `_successors[position]` is where the next k-gram's list starts, or 0 if it has none.
    """

    def __init__(self, suffixes: SuffixArray, k: int) -> None:
        self._k = k
        depth = _sort_depth(suffixes, k)
        suffixes.sort(depth)
        lead, length = k + 1 - depth, suffixes.length
        text = suffixes.ring[:length]
        # Turned, so that a position in the array is where its k-gram starts.
        self._ring = text[length - lead :] + text + (text[:depth] * 2)[:depth]
        del text
        lists = self._lists = array("I", [0])
        successors = self._successors = array("I", [0]) * length
        for repeats in self._repeats(suffixes, lead, depth):
            for first, rest in repeats.items():
                start = successors[first - 1] = len(lists)
                lists.fromlist([len(rest) + 1, first, *rest])
                for position in rest:
                    successors[position - 1] = start
        # The first position does not come after the last by adding one.
        if not successors[-1]:
            successors[-1] = len(lists)
            lists.fromlist([1, 0])

    def _repeats(
        self, suffixes: SuffixArray, lead: int, depth: int
    ) -> Iterator[dict[int, list[int]]]:
        """Each recurring k-gram's first position and the rest, for one shared ending at a time."""
        ring, ending = self._ring, None
        repeats: defaultdict[int, list[int]] = defaultdict(list)
        for start, end in suffixes.spans(depth):
            # A copy, since another thread may sort the span meanwhile.
            with suffixes.locked():
                span = array("I", suffixes.positions[start:end].tobytes())
            if ending != (ending := ring[span[0] + lead : span[0] + self._k]):
                yield repeats
                repeats.clear()
                first_seen = dict[str, int]().setdefault
            for chunk in chunks(span, 0, len(span)):
                for position in chunk:
                    first = first_seen(ring[position : position + lead], position)
                    if first != position:
                        repeats[first].append(position)
        yield repeats

    def walk(self, kgram: str, steps: int, random: Callable[[], float]) -> Iterator[str]:
        """`steps` characters drawn after `kgram`, which must occur, in pieces."""
        ring, lists, successors = self._ring, self._lists, self._successors
        position = ring.index(kgram) - 1
        # The last position drawn starts the last k + 1 characters, so one slice emits them all.
        width = self._k + 1
        stride = range(width)
        pieces = []
        for remaining in range(steps, 0, -width):
            if remaining < width:
                stride = range(remaining)
            for _ in stride:
                if start := successors[position]:
                    position = lists[start + 1 + floor(random() * lists[start])]
                else:
                    random()  # Every sampler takes one number a step.
                    position += 1
            pieces.append(ring[position + width - len(stride) : position + width])
            if len(pieces) * width >= 2 * CHUNK:
                checkpoint()
                yield "".join(pieces)
                pieces = []
        yield "".join(pieces)


def _sort_depth(suffixes: SuffixArray, k: int) -> int:
    """How many of the last characters of a k-gram and its follower to sort by.

    The characters before those are told apart by hashing, which is quicker but holds them as keys.
    """
    if k >= SORT_DEPTH:
        return k + 1
    suffixes.prepare()
    least = 1 if suffixes.length <= _LONGEST_UNPARTITIONED else 2
    return min(k + 1, 3, max(least, suffixes.sorted_depth))
