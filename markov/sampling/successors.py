"""The walk for long output at an order with many contexts: each step is three array lookups."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator
from math import floor

from markov.checkpoints import checkpoint
from markov.index.grouping import CHUNK, chunks
from markov.index.suffixes import SORT_DEPTH, SuffixArray


class SuccessorTable:
    """The occurrences of every k-gram, and for each the k-gram that starts one character later.

    `_lists` holds, for each k-gram, its count and then its positions in order of their followers.
    `_successors[position]` is where the next k-gram's list starts.
    """

    def __init__(self, suffixes: SuffixArray, k: int) -> None:
        self._k = k
        suffixes.prepare()
        # The array need only be sorted by the last characters of a k-gram and its follower. The
        # characters before those are told apart by hashing, unless they would make long keys.
        depth = min(k + 1, max(2, min(3, suffixes.sorted_depth))) if k < SORT_DEPTH else k + 1
        suffixes.sort(depth)
        lead, length = k + 1 - depth, suffixes.length
        text = suffixes.ring[:length]
        # Turned, so that a position in the array is where its k-gram starts.
        self._ring = text[length - lead :] + text + (text[:depth] * 2)[:depth]
        del text
        lists = self._lists = array("I")
        successors = self._successors = array("I", [0]) * length
        for groups in self._occurrences(suffixes, lead, depth):
            for positions in groups.values():
                start = len(lists)
                lists.append(len(positions))
                lists.fromlist(positions)
                for position in positions:
                    successors[position - 1] = start

    def _occurrences(
        self, suffixes: SuffixArray, lead: int, depth: int
    ) -> Iterator[dict[str, list[int]]]:
        """For each ending that k-grams share, their positions by the `lead` characters before."""
        ring, ending = self._ring, ""
        groups: defaultdict[str, list[int]] = defaultdict(list)
        for first, end in suffixes.spans(depth):
            # A copy, since another thread may sort the span meanwhile.
            with suffixes.locked():
                span = array("I", suffixes.positions[first:end].tobytes())
            if not ring.startswith(ending, span[0] + lead) or not first:
                yield groups
                groups.clear()
                ending = ring[span[0] + lead : span[0] + self._k]
            for chunk in chunks(span, 0, len(span)):
                for position in chunk:
                    groups[ring[position : position + lead]].append(position)
        yield groups

    def walk(self, kgram: str, steps: int, random: Callable[[], float]) -> Iterator[str]:
        """`steps` characters drawn after `kgram`, which must occur, in pieces."""
        ring, lists, successors = self._ring, self._lists, self._successors
        start = successors[ring.index(kgram) - 1]
        # The last position drawn starts the last k + 1 characters, so one slice emits them all.
        width = self._k + 1
        stride = range(width)
        pieces = []
        for remaining in range(steps, 0, -width):
            if remaining < width:
                stride = range(remaining)
            for _ in stride:
                position = lists[start + 1 + floor(random() * lists[start])]
                start = successors[position]
            pieces.append(ring[position + width - len(stride) : position + width])
            if len(pieces) * width >= 2 * CHUNK:
                checkpoint()
                yield "".join(pieces)
                pieces = []
        yield "".join(pieces)
