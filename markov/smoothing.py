"""Probabilities for what a source never saw."""

from __future__ import annotations

from markov.source import Source


class Smoothed:
    def __init__(self, source: Source, order: int) -> None:
        self.source = source
        self.order = order
        self.known: dict[str, tuple[dict[str, float], float]] = {}

    def _level(self, context: str) -> tuple[dict[str, float], float]:
        if context not in self.known:
            counts = self.source.followers(context)
            escape = 4 * len(counts) or 1
            total = sum(counts.values()) + escape
            self.known[context] = {c: n / total for c, n in counts.items()}, escape / total
        return self.known[context]

    def likelihood(self, state: str, char: str) -> float:
        result = 1e-4
        for start in range(len(state), -1, -1):
            shares, escape = self._level(state[start:])
            result = result * escape + shares.get(char, 0.0)
        return result

    def advance(self, state: str, char: str) -> str:
        state = (state + char)[-self.order :] if self.order else ""
        while state and not self._level(state)[0]:
            state = state[1:]
        return state
