"""A walk over any source, through a string of followers for each context that it meets."""

from collections.abc import Callable
from math import floor

from markov.checkpoints import checkpoint
from markov.source import Source, longest_known

_MIN_BUDGET = 1 << 25
"""Enough for all the contexts of a low order, which would else be filled again and again."""
_BYTES_PER_BAG = 180


class Bags:
    """A context's bag holds each of its followers as often as it follows, in code point order.

    Bags are filled from the source as they are needed, and forgotten when they take much memory.
    """

    def __init__(self, source: Source, k: int) -> None:
        self._source = source
        self._last_k = slice(-k, None) if k else slice(0)
        self._bags: dict[str, str] = {}
        self._room = self._budget = _MIN_BUDGET + 8 * len(source)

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
        if len(counts) == 1:
            (bag,) = counts
        else:
            # A source made of segments lists followers in an order that depends on its history.
            bag = "".join([char * counts[char] for char in sorted(counts)])
        self._bags[context] = bag
        self._room -= _BYTES_PER_BAG + 4 * (len(context) + len(bag))
        return bag
