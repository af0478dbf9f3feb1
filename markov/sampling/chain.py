"""A walk over any source, through states that are linked as the walk meets them."""

from bisect import bisect
from collections.abc import Callable
from itertools import accumulate
from typing import TypeAlias

from markov.source import Source, longest_known

_State: TypeAlias = tuple[list[float], float, str, "list[_State | None]", str]
"""Running totals, their last, the followers, the state after each if known, and the context."""

_MIN_BUDGET = 1 << 20


class Chain:
    """The states of one order that walks over one source have met. Its memory is bounded."""

    def __init__(self, k: int) -> None:
        self.k = k
        self.nbytes = 0
        self._last_k = slice(-k, None) if k else slice(0)
        self._states: dict[str, _State] = {}

    def walk(
        self, source: Source, context: str, steps: int, random: Callable[[], float]
    ) -> tuple[str, str]:
        """`steps` characters drawn after `context`, and the context that they leave."""
        state = self._state(source, context)
        drawn = []
        for _ in range(steps):
            totals, total, symbols, successors, context = state
            rank = bisect(totals, random() * total)
            drawn.append(symbols[rank])
            successor = successors[rank]
            if successor is None:
                char = symbols[rank]
                context = char if char == source.boundary else context + char
                successor = successors[rank] = self._state(source, context)
            state = successor
        return "".join(drawn), state[-1]

    def _state(self, source: Source, context: str) -> _State:
        context = context[self._last_k]
        state = self._states.get(context)
        if state is None:
            if self.nbytes > _MIN_BUDGET + 4 * len(source):
                self._states, self.nbytes = {}, 0
            counts = longest_known(source, context)
            # A source made of segments lists followers in an order that depends on its history.
            symbols = "".join(sorted(counts))
            totals = list(accumulate([float(counts[char]) for char in symbols]))
            successors: list[_State | None] = [None] * len(symbols)
            state = self._states[context] = totals, totals[-1], symbols, successors, context
            self.nbytes += 400 + len(context) + 45 * len(symbols)
        return state
