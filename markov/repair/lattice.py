"""A beam search over a text with gaps, which keeps every path that it does not prune."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from math import inf, log
from typing import NamedTuple, Protocol

from markov.checkpoints import checkpoint

_STATES_PER_CHECKPOINT = 8
_NARROWEST = 8
_WIDTH_TIMES_GAPS = 20_000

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


class Scorer[State: Hashable](Protocol):
    """Scores one text a character at a time. Paths that reach equal states are merged."""

    def starts(self) -> Sequence[tuple[State, float]]: ...

    def options(self, position: int, state: State, floor: float) -> Iterable[tuple[str, float]]:
        """What may stand here, each with an estimate of the weight of the way onward.

        Options estimated below `floor` will be pruned, and may be left out.
        """

    def step(self, position: int, state: State, char: str) -> tuple[float, State]:
        """The weight of `char` here, and the state after it."""


def search[State: Hashable](
    scorer: Scorer[State], length: int, *, width: int, margin: float
) -> Lattice:
    """Score `width` options at each position, but none estimated below `margin` times the best."""
    starts = scorer.starts()
    states, masses = [state for state, _ in starts], [weight for _, weight in starts]
    columns = []
    for position in range(length):
        moves, least = [], 0.0
        # The best estimates' states come first, so the floor rises early.
        for tail, state in enumerate(states):
            if not tail % _STATES_PER_CHECKPOINT:
                checkpoint()
            if mass := masses[tail]:
                for char, estimate in scorer.options(position, state, least / mass):
                    estimate *= mass
                    if estimate >= least:
                        moves.append((estimate, tail, char))
                        if estimate * margin > least:
                            least = estimate * margin
        moves.sort(reverse=True)
        heads: dict[State, int] = {}
        reached: list[float] = []
        edges = []
        for estimate, tail, char in moves[:width]:
            if estimate < least:
                break
            weight, state = scorer.step(position, states[tail], char)
            if weight:
                head = heads.setdefault(state, len(heads))
                if head == len(reached):
                    reached.append(masses[tail] * weight)
                else:
                    reached[head] += masses[tail] * weight
                edges.append((tail, head, char, weight))
        columns.append(edges)
        states, masses = list(heads), _normalized(reached)
    return Lattice([weight for _, weight in starts], columns)


def beam_width(gaps: int, widest: int) -> int:
    """A width that narrows as the gaps grow in number, which bounds time and memory."""
    return max(_NARROWEST, min(widest, _WIDTH_TIMES_GAPS // max(1, gaps)))


class Prospects:
    """A finished lattice as an exact look-ahead, for a second search over the same paths."""

    def __init__(self, lattice: Lattice) -> None:
        self._columns, self._backward = lattice.columns, _backward(lattice)
        self._position = -1
        self._ways: dict[int, dict[str, tuple[int, float, float]]] = {}

    def ways(self, position: int, tail: int) -> Mapping[str, tuple[int, float, float]]:
        """By character: the next state, the edge's weight, and that of all ways through it."""
        if position != self._position:
            self._position, self._ways = position, {}
            backward = self._backward[position]
            for start, head, char, weight in self._columns[position]:
                if onward := weight * backward[head]:
                    self._ways.setdefault(start, {})[char] = head, weight, onward
        return self._ways.get(tail, {})


def posteriors(lattice: Lattice) -> list[dict[str, float]]:
    """For each position, the share of all paths' weight that goes through each character."""
    result = []
    forward = lattice.starts
    for edges, backward in zip(lattice.columns, _backward(lattice), strict=True):
        checkpoint()
        shares: dict[str, float] = {}
        later = [0.0] * len(edges)
        for tail, head, char, weight in edges:
            if share := forward[tail] * weight * backward[head]:
                shares[char] = shares.get(char, 0.0) + share
                later[head] += forward[tail] * weight
        result.append(dict(zip(shares, _normalized(list(shares.values())), strict=True)))
        forward = _normalized(later)
    return result


def best_path(lattice: Lattice) -> str:
    """The characters of the heaviest path; "" if none reaches the end."""
    return _viterbi(lattice, list(map(log, lattice.starts)), lambda _, edge: log(edge[3]))


def safest_path(lattice: Lattice, shares: Sequence[Mapping[str, float]]) -> str:
    """The path with the most characters right on average, given the `posteriors`."""
    starts = [0.0] * len(lattice.starts)
    return _viterbi(lattice, starts, lambda position, edge: shares[position].get(edge[2], 0.0))


def _viterbi(lattice: Lattice, starts: list[float], value: Callable[[int, Edge], float]) -> str:
    """The characters of the path whose edges' values have the greatest sum."""
    scores = dict(enumerate(starts))
    arrivals = []
    for position, edges in enumerate(lattice.columns):
        checkpoint()
        after: dict[int, float] = {}
        arrival = {}
        for edge in edges:
            score = scores.get(edge[0], -inf) + value(position, edge)
            if score > after.get(edge[1], -inf):
                after[edge[1]], arrival[edge[1]] = score, edge
        scores = after
        arrivals.append(arrival)
    if not scores:
        return ""
    state = max(scores, key=scores.__getitem__)
    chars = []
    for arrival in reversed(arrivals):
        state, _, char, _ = arrival[state]
        chars.append(char)
    return "".join(reversed(chars))


def _backward(lattice: Lattice) -> list[list[float]]:
    """By position and the state after it: the relative weight of all ways to the end."""
    columns = lattice.columns
    result = [[1.0] * len(columns[-1])]
    for position in reversed(range(1, len(columns))):
        checkpoint()
        later, earlier = result[-1], [0.0] * len(columns[position - 1])
        for tail, head, _, weight in columns[position]:
            earlier[tail] += weight * later[head]
        result.append(_normalized(earlier))
    return result[::-1]


def _normalized(weights: list[float]) -> list[float]:
    total = sum(weights)
    if len(weights) == 1:
        return [1.0] if total else weights
    return [weight / total for weight in weights] if total else weights
