"""A beam search over a text with gaps, which keeps every path that it does not prune."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from heapq import nlargest
from math import inf, log
from operator import itemgetter
from typing import NamedTuple, Protocol, TypeVar

State = TypeVar("State", bound=Hashable)


class Model(Protocol[State]):
    """Scores a text one character at a time. Paths that reach equal states are merged."""

    def likelihood(self, state: State, char: str) -> float: ...

    def advance(self, state: State, char: str) -> State: ...

    def candidates(self, state: State) -> Iterable[tuple[str, float]]:
        """The characters that may fill a gap, each with its likelihood."""


class Edge(NamedTuple):
    """One character of a path. `tail` and `head` number the states before and after it."""

    tail: int
    head: int
    char: str
    weight: float


Lattice = list[list[Edge]]


def search(
    model: Model[State], start: State, cells: Sequence[str | None], *, width: int, margin: float
) -> Lattice | None:
    beam = [(start, 1.0)]
    lattice: Lattice = []
    for cell in cells:
        moves = []
        for tail, (state, mass) in enumerate(beam):
            options = (
                model.candidates(state) if cell is None else [(cell, model.likelihood(state, cell))]
            )
            moves += [(mass * weight, tail, char, weight) for char, weight in options if weight]
        if not moves:
            return None
        moves = nlargest(width, moves, key=itemgetter(0))
        best = moves[0][0]
        heads: dict[State, int] = {}
        masses: list[float] = []
        edges = []
        for mass, tail, char, weight in moves:
            if mass < best * margin:
                break
            head = heads.setdefault(model.advance(beam[tail][0], char), len(heads))
            if head == len(masses):
                masses.append(0.0)
            masses[head] += mass / best
            edges.append(Edge(tail, head, char, weight / best))
        lattice.append(edges)
        beam = list(zip(heads, masses, strict=True))
    return lattice


def posteriors(lattice: Lattice) -> list[dict[str, float]]:
    """For each position, the share of all paths' weight that goes through each character."""
    forward = [{0: 1.0}]
    for edges in lattice:
        before, after = forward[-1], dict.fromkeys((edge.head for edge in edges), 0.0)
        for tail, head, _, weight in edges:
            after[head] += before[tail] * weight
        forward.append(after)
    backward = dict.fromkeys(forward.pop(), 1.0)
    result = []
    for edges, before in zip(reversed(lattice), reversed(forward), strict=True):
        earlier = dict.fromkeys(before, 0.0)
        shares: dict[str, float] = {}
        for tail, head, char, weight in edges:
            onward = weight * backward[head]
            earlier[tail] += onward
            shares[char] = shares.get(char, 0.0) + before[tail] * onward
        total = sum(shares.values())
        result.append({char: share / total for char, share in shares.items()})
        backward = earlier
    return result[::-1]


def best_path(lattice: Lattice) -> str:
    scores = {0: 0.0}
    arrivals = []
    for edges in lattice:
        after: dict[int, float] = {}
        arrival = {}
        for edge in edges:
            score = scores[edge.tail] + log(edge.weight)
            if score > after.get(edge.head, -inf):
                after[edge.head], arrival[edge.head] = score, edge
        scores = after
        arrivals.append(arrival)
    head = max(scores, key=scores.__getitem__)
    chars = []
    for arrival in reversed(arrivals):
        chars.append(arrival[head].char)
        head = arrival[head].tail
    return "".join(reversed(chars))
