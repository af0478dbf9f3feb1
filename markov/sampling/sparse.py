"""A source for short output at an order with many contexts: it indexes one position in several.

The text is cut into blocks of `stride` positions. All the k-grams that start in one block share
their characters from its last position to the end of its first k-gram. The block is filed under
those, so a k-gram can only be in the blocks that are filed under one of its own pieces.
"""

from array import array
from collections.abc import Mapping

from markov.checkpoints import checkpoint
from markov.index import scanning
from markov.index.grouping import CHUNK
from markov.index.text import TextIndex

_BLOCKS_PER_BUCKET = 16
_MOST_BUCKETS = 1 << 15
_SEARCHES_OF_TEXT = 500
"""In a repetitive text each question searches or finds much. After this, the index answers."""
_CHARACTERS_SEARCHED_PER_FIND = 400


class SparseIndex:
    """A `Source` that is quick for contexts of `k` characters, which is below the ring's overlap.

    Any other context takes a search of the whole text. A walk has those only in its first steps.
    """

    boundary = ""

    def __init__(self, index: TextIndex, k: int, stride: int) -> None:
        """`stride` is from 1 to `k`."""
        ring = self._ring = index.suffixes.ring
        self._index, self._k, self._stride = index, k, stride
        self._search_budget = _SEARCHES_OF_TEXT * len(index)
        end = len(self) - len(self) % stride
        self._last_block = ring[end : len(self) + k]
        size = min(end // stride // _BLOCKS_PER_BUCKET, _MOST_BUCKETS) + 1
        buckets = self._buckets = [array("I") for _ in range(size)]
        self._texts: list[str | None] = [None] * size
        lead = stride - 1
        self._pieces = [slice(at, at + k - lead) for at in range(stride)]
        for first in range(0, end, CHUNK * stride):
            checkpoint()
            for block in range(first, min(first + CHUNK * stride, end), stride):
                buckets[hash(ring[block + lead : block + k]) % size].append(block)

    def __len__(self) -> int:
        return len(self._index)

    def count(self, context: str) -> int:
        return sum(self.followers(context).values())

    def followers(self, context: str) -> Mapping[str, int]:
        if self._search_budget < 0:
            return self._index.followers(context)
        if len(context) == self._k:
            return self._followers_of_kgram(context)
        starts = scanning.starts_of(self._ring, context)
        if context:
            self._search_budget -= len(self) + _CHARACTERS_SEARCHED_PER_FIND * len(starts)
        return scanning.count_followers(self._ring, starts, len(context))

    def _followers_of_kgram(self, kgram: str) -> Mapping[str, int]:
        k, stride, texts = self._k, self._stride, self._texts
        size, blocks = len(texts), ""
        for number in {hash(kgram[piece]) % size for piece in self._pieces}:
            blocks += texts[number] or self._gather(number)
        blocks += self._last_block
        self._search_budget -= len(blocks)
        counts: dict[str, int] = {}
        at, found = -1, 0
        while (at := blocks.find(kgram, at + 1, -1)) >= 0:
            if at % (k + stride) < stride:
                follower = blocks[at + k]
                counts[follower] = counts.get(follower, 0) + 1
            if not (found := found + 1) % CHUNK:
                checkpoint()
        return counts

    def _gather(self, number: int) -> str:
        """A bucket's blocks end to end, each as far as the follower of its last k-gram."""
        ring, width, blocks = self._ring, self._k + self._stride, self._buckets[number]
        text = ""
        for first in range(0, len(blocks), CHUNK):
            checkpoint()
            text += "".join([ring[at : at + width] for at in blocks[first : first + CHUNK]])
        self._texts[number] = text
        return text
