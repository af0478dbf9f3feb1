"""A beam search over a text with gaps, which keeps every path that it does not prune."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from math import exp, inf, log
from typing import NamedTuple, Protocol, TypeVar

State = TypeVar("State", bound=Hashable)

Edge = tuple[int, int, str, float]
"""The numbers of the states before and after a character, the character, and its weight."""


class Lattice(NamedTuple):
    """The weight of each first state, and the edges at each position."""

    starts: Sequence[float]
    columns: Sequence[Sequence[Edge]]

    def through(self, position: int, char: str) -> Lattice:
        """Only the paths with this character at this position."""
        columns = list(self.columns)
        columns[position] = [edge for edge in columns[position] if edge[2] == char]
        return Lattice(self.starts, columns)


class Model(Protocol[State]):
    """Scores one text a character at a time. Paths that reach equal states are merged."""

    def starts(self) -> Sequence[tuple[State, float]]: ...

    def options(self, position: int, state: State) -> Iterable[tuple[str, float]]:
        """What may stand here, each with a cheap guess at the weight of the way onward."""

    def step(self, position: int, state: State, char: str) -> tuple[float, State]:
        """The weight of `char` here, and the state after it."""


def search(model: Model[State], length: int, *, width: int, margin: float) -> Lattice:
    """Score `width` options at each position, but none guessed below `margin` times the best."""
    beam = starts = model.starts()
    columns = []
    for position in range(length):
        moves = [
            (mass * guess, tail, char)
            for tail, (state, mass) in enumerate(beam)
            for char, guess in model.options(position, state)
        ]
        if len(moves) > 1:
            least = max(moves)[0] * margin
            moves = [move for move in moves if move[0] >= least]
            if len(moves) > width:
                moves = sorted(moves, reverse=True)[:width]
        heads: dict[State, int] = {}
        masses: list[float] = []
        edges = []
        for _, tail, char in moves:
            state, mass = beam[tail]
            weight, state = model.step(position, state, char)
            if weight:
                head = heads.setdefault(state, len(heads))
                if head == len(masses):
                    masses.append(0.0)
                masses[head] += mass * weight
                edges.append((tail, head, char, weight))
        columns.append(edges)
        best = max(masses, default=1.0)
        beam = [(state, mass / best) for state, mass in zip(heads, masses, strict=True)]
    return Lattice([weight for _, weight in starts], columns)


def prospects(lattice: Lattice) -> list[dict[int, dict[str, tuple[int, float]]]]:
    """By position, state and character: the next state, and the weight of all ways to the end."""
    result = []
    backward = {head: 1.0 for _, head, _, _ in lattice.columns[-1]}
    for edges in reversed(lattice.columns):
        ways: dict[int, dict[str, tuple[int, float]]] = {}
        earlier: dict[int, float] = {}
        for tail, head, char, weight in edges:
            if onward := weight * backward.get(head, 0.0):
                ways.setdefault(tail, {})[char] = head, onward
                earlier[tail] = earlier.get(tail, 0.0) + onward
        result.append(ways)
        backward = _normalized(earlier)
    return result[::-1]


def posteriors(lattice: Lattice) -> list[dict[str, float]]:
    """For each position, the share of all paths' weight that goes through each character."""
    result = []
    forward = dict(enumerate(lattice.starts))
    for edges, ways in zip(lattice.columns, prospects(lattice), strict=True):
        shares: dict[str, float] = {}
        later: dict[int, float] = {}
        for tail, head, char, weight in edges:
            if char in ways.get(tail, ()):
                shares[char] = shares.get(char, 0.0) + forward[tail] * ways[tail][char][1]
                later[head] = later.get(head, 0.0) + forward[tail] * weight
        result.append(_normalized(shares))
        forward = _normalized(later)
    return result


def best_path(lattice: Lattice) -> str:
    """The characters of the heaviest path; "" if none reaches the end."""
    scores = dict(enumerate(map(log, lattice.starts)))
    arrivals = []
    for edges in lattice.columns:
        after: dict[int, float] = {}
        arrival = {}
        for tail, head, char, weight in edges:
            score = scores.get(tail, -inf) + log(weight)
            if score > after.get(head, -inf):
                after[head], arrival[head] = score, (tail, char)
        scores = after
        arrivals.append(arrival)
    if not scores:
        return ""
    state = max(scores, key=scores.__getitem__)
    chars = []
    for arrival in reversed(arrivals):
        state, char = arrival[state]
        chars.append(char)
    return "".join(reversed(chars))


def safest_path(lattice: Lattice, shares: Sequence[Mapping[str, float]]) -> str:
    """The path with the most characters right on average, given the `posteriors`."""
    columns = [
        [(tail, head, char, exp(share.get(char, 0.0))) for tail, head, char, _ in edges]
        for edges, share in zip(lattice.columns, shares, strict=True)
    ]
    return best_path(Lattice([1.0] * len(lattice.starts), columns))


def _normalized(weights: dict[State, float]) -> dict[State, float]:
    total = sum(weights.values())
    return {key: weight / total for key, weight in weights.items()}
