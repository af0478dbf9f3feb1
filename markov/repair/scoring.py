"""What the two searches of `restore` make of each character.

Both take the text with one space added, whose weight says how well the text ends.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping, Sequence

from markov.language.folding import fold
from markov.language.mixing import Predictor
from markov.repair.echoes import Echoes
from markov.repair.lattice import Lattice, prospects

# A text mostly opens and closes with a whole word, but may be cut from the middle of one.
_OPENS_A_WORD = 0.5
_ENDS_ANYWHERE = 0.1

# Overlapping contexts count the same evidence twice. These powers undo that.
_ROUGH_POWER = 0.85
_FOLDED_POWER = 0.4
_WRITTEN_POWER = 0.55

_ROUGH_ORDER = 4
_LOOKAHEAD = 2

_NO_ECHO: Mapping[str, float] = {}

_Options = Iterable[tuple[str, float]]


class Rough:
    """Tries every plausible character in each gap, with case folded and short contexts."""

    def __init__(
        self,
        folded: Predictor,
        cells: Sequence[str | None],
        fillers: Container[str],
        echoes: Echoes,
    ) -> None:
        self._model, self._cells, self._fillers, self._echoes = folded, cells, fillers, echoes
        self._ahead = [""] * len(cells)
        for position in reversed(range(len(cells) - 1)):
            if cell := cells[position]:
                self._ahead[position] = (cell + self._ahead[position + 1])[:_LOOKAHEAD]
        self._position = -1
        self._fits: dict[str, float] = {}

    def starts(self) -> Sequence[tuple[str, float]]:
        return [("", 1 - _OPENS_A_WORD), (self._model.step("", " ")[1], _OPENS_A_WORD)]

    def options(self, position: int, state: str) -> _Options:
        if cell := self._cells[position]:
            return ((cell, self._fit(state[-_LOOKAHEAD:], self._ahead[position])),)
        if position != self._position:
            self._position, self._fits = position, {}
        fits, ahead = self._fits, self._ahead[position + 1]
        guesses = {c: share**_ROUGH_POWER for c, share in self._model.likeliest(state).items()}
        # In a large alphabet the right character is often unlikely until the next is seen.
        leads = [c for c in self._model.leading_to(ahead[:1]) if c not in guesses]
        for char in *leads, *self._echoes.get(position, ()):
            guesses[char] = self.step(position, state, char)[0]
        for char in guesses.keys() - fits.keys():
            allowed = char in self._fillers
            fits[char] = allowed and self._fit(self._model.step("", char)[1], ahead)
        return [(char, guess * fits[char]) for char, guess in guesses.items() if fits[char]]

    def step(self, position: int, state: str, char: str) -> tuple[float, str]:
        probability, state = self._model.step(state, char)
        if position == len(self._cells) - 1:
            return probability + _ENDS_ANYWHERE, ""
        echo = self._echoes.get(position, _NO_ECHO).get(char, 1.0)
        return echo * probability**_ROUGH_POWER, state[-_ROUGH_ORDER:]

    def _fit(self, state: str, ahead: str) -> float:
        """How well the next intact characters follow a short state."""
        product = 1.0
        for char in ahead:
            probability, state = self._model.step(state, char)
            product *= probability
        return float(product**_ROUGH_POWER)


_FineState = tuple[int, str, str]
"""A state of the rough lattice, and of each model."""


class Fine:
    """Scores the rough search's paths again, by long contexts both folded and as written.

    `cells` holds the intact characters, and `fillers` the ways to write a folded one in a gap.
    """

    def __init__(
        self,
        rough: Lattice,
        folded: Predictor,
        written: Predictor | None,
        cells: Sequence[str | None],
        fillers: Mapping[str, str],
        echoes: Echoes,
    ) -> None:
        self._folded, self._written = folded, written
        self._cells, self._fillers, self._echoes = cells, fillers, echoes
        self._prospects = prospects(rough)

    def starts(self) -> Sequence[tuple[_FineState, float]]:
        starts = [((0, "", ""), 1 - _OPENS_A_WORD)]
        for space in " \n":
            written = self._written.step("", space)[1] if self._written else ""
            starts.append(((1, self._folded.step("", " ")[1], written), _OPENS_A_WORD / 2))
        return starts

    def options(self, position: int, state: _FineState) -> _Options:
        cell = self._cells[position]
        return [
            (spelling, prospect)
            for char, (_, prospect) in self._prospects[position].get(state[0], {}).items()
            for spelling in cell or self._fillers[char]
        ]

    def step(self, position: int, state: _FineState, char: str) -> tuple[float, _FineState]:
        node, folded, written = state
        plain = fold(char)
        node = self._prospects[position][node][plain][0]
        as_folded, folded = self._folded.step(folded, plain)
        if position == len(self._cells) - 1:
            return as_folded + _ENDS_ANYWHERE, (node, "", "")
        echo = self._echoes.get(position, _NO_ECHO).get(plain, 1.0)
        if self._written is None:
            return echo * as_folded**_ROUGH_POWER, (node, folded, "")
        as_written, written = self._written.step(written, char)
        weight = echo * as_folded**_FOLDED_POWER * as_written**_WRITTEN_POWER
        return weight, (node, folded, written)
