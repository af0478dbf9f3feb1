"""The textbook's repair: each gap by the product of raw frequencies at one order."""

from markov.repair.gaps import GAP
from markov.repair.lattice import best_path, search
from markov.repair.restore import restore_cells
from markov.source import Source


class _Unsmoothed:
    """One gap, between the k characters before it and the k after."""

    def __init__(self, source: Source, before: str, after: str) -> None:
        self._source, self._before, self._after = source, before, after

    def starts(self) -> list[tuple[str, float]]:
        return [(self._before, 1.0)]

    def options(self, position: int, state: str, floor: float) -> list[tuple[str, float]]:
        if position:
            return [(self._after[position - 1], 1.0)]
        banned = GAP, self._source.boundary
        return [(char, 1.0) for char in self._source.followers(state) if char not in banned]

    def step(self, position: int, state: str, char: str) -> tuple[float, str]:
        count = self._source.followers(state).get(char, 0)
        return count and count / self._source.count(state), (state + char)[1:]


def restore_textbook(source: Source, corrupted: str, k: int) -> str:
    """Fill each `~` by the textbook's rule at order `k`, and as `restore` does where it fails."""
    cells = [None if char == GAP else char for char in corrupted]
    for position in range(k, len(cells) - k):
        if cells[position] is None:
            before = corrupted[position - k : position]
            after = corrupted[position + 1 : position + 1 + k]
            if GAP not in before + after:
                model = _Unsmoothed(source, before, after)
                if path := best_path(search(model, k + 1, width=len(source), margin=0)):
                    cells[position] = path[0]
    if None not in cells:
        return "".join(filter(None, cells))
    return restore_cells([source], cells, k=k, readings=0).text
