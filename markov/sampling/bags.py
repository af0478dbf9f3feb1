"""A walk over any source, through a string of followers for each context that it meets."""

import re
from collections import Counter
from collections.abc import Callable
from math import floor
from sys import getsizeof

from markov.checkpoints import checkpoint
from markov.index.grouping import CHUNK
from markov.index.ring import text_length
from markov.source import Source, longest_known

_MIN_BUDGET = 1 << 20


class Bags:
    """A context's bag holds each of its followers as often as it follows, in code point order.

    Bags are filled from the source as they are needed, and forgotten when they take much memory.
    """

    def __init__(self, source: Source, k: int) -> None:
        self._source, self._k = source, k
        self._last_k = slice(-k, None) if k else slice(0)
        self._bags: dict[str, str] = {}
        self._room = self._budget = _MIN_BUDGET + 8 * len(source)

    def fill_all(self, ring: str) -> None:
        """Fill every bag by counting the source's text, which is quicker than indexing it.

        For an order with few contexts, and below the ring's overlap.
        """
        length, width = text_length(ring), self._k + 1
        cut = re.compile("." * width, re.DOTALL).findall
        counts: Counter[str] = Counter()
        for start in range(0, length, CHUNK * width):
            stop = min(start + CHUNK * width, length) + self._k
            for offset in range(width):
                checkpoint()
                counts.update(cut(ring, start + offset, stop))
        bags = self._bags = {}
        for run in sorted(counts):
            context = run[:-1]
            bags[context] = bags.get(context, "") + run[-1] * counts[run]

    def walk(self, context: str, steps: int, random: Callable[[], float]) -> tuple[str, str]:
        """`steps` characters drawn after `context`, and the context that they leave."""
        bag_of, last_k, boundary = self._bags.get, self._last_k, self._source.boundary
        context = context[last_k]
        drawn = []
        for _ in range(steps):
            bag = bag_of(context) or self._fill(context)
            char = bag[floor(random() * len(bag))]
            drawn.append(char)
            context = (char if char == boundary else context + char)[last_k]
        return "".join(drawn), context

    def _fill(self, context: str) -> str:
        checkpoint()
        if self._room < 0:
            self._bags.clear()
            self._room = self._budget
        counts = longest_known(self._source, context)
        # A source made of segments lists followers in an order that depends on its history.
        bag = self._bags[context] = "".join([char * counts[char] for char in sorted(counts)])
        self._room -= 64 + getsizeof(context) + getsizeof(bag)
        return bag
