"""Repair from sources' characters alone: a wide, rough search, then a narrow, careful one.

Both take the text with one space added, whose weight says how well the text ends.
"""

from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import compress, pairwise

from markov.language.counts import ContextCounts
from markov.language.folding import fold, spellings
from markov.language.mixing import Predictor, fit_weights, mixed
from markov.language.parameters import Parameters
from markov.language.smoothing import Smoothed
from markov.repair.capitals import is_shouted
from markov.repair.echoes import Echoes, echoes
from markov.repair.familiarity import familiarity
from markov.repair.gaps import GAP
from markov.repair.lattice import Lattice, Prospects, beam_width, search
from markov.source import Source

# A text mostly opens and closes with a whole word, but may be cut from the middle of one.
_OPENS_A_WORD = 0.5
_ENDS_ANYWHERE = 0.1
_ENDS_IN_A_MARK = 0.01

_ROUGH_ORDER = 4
_LOOKAHEAD = 2
_ROUGH_WIDTH = 250
_FINE_WIDTH = 40
_MARGIN = 1e-3
_ODDS_OF_SAME_LANGUAGE = 10.0

_NO_ECHO: Mapping[str, float] = {}

_Options = Iterable[tuple[str, float]]


class CharacterRepair:
    """One text, and a mixture of the sources that is weighted to predict it."""

    def __init__(
        self,
        sources: Sequence[Source],
        cells: Sequence[str | None],
        order: int,
        parameters: Parameters,
    ) -> None:
        self._cells, self._order, self._parameters = cells, order, parameters
        self._folded_cells = [cell and fold(cell) for cell in cells]
        self._alphabets = [fillers_of(source) for source in sources]
        self._counts = [ContextCounts(source, folded=True) for source in sources]
        self._views = [Smoothed(counts, order, parameters) for counts in self._counts]
        self.weights = fit_weights(
            self._views, self._folded_cells, list(map(bool, self._alphabets))
        )
        self._folded = mixed(self._views, self.weights)

    def lattice(self, *, line_breaks: bool) -> Lattice:
        """The likely ways to fill the gaps, each with one character added at the end."""
        cells, fitted = self._cells, self._parameters
        shouted = is_shouted(cells)
        fillers = _fillers(
            set().union(*compress(self._alphabets, self.weights)), shouted, line_breaks
        )
        after_gaps = {b for a, b in pairwise(self._folded_cells) if b and not a}
        for view in compress(self._views, self.weights):
            view.find_leads(after_gaps)
        written = [Smoothed(counts.unfolded(), self._order, fitted) for counts in self._counts]
        width = beam_width(cells.count(None) * sum(map(bool, self.weights)), _ROUGH_WIDTH)
        echoed = echoes(self._folded_cells, fitted.echo)
        rough = _RoughScorer(self._folded, [*self._folded_cells, " "], fillers, echoed, fitted)
        fine = _FineScorer(
            search(rough, len(cells) + 1, width=width, margin=_MARGIN),
            self._folded,
            None if shouted else mixed(written, self.weights),
            [*cells, " "],
            fillers,
            echoed,
            fitted,
        )
        return search(fine, len(cells) + 1, width=min(width, _FINE_WIDTH), margin=_MARGIN)

    def written(self, path: str) -> str:
        """A path of the lattice is text already."""
        return path

    def sharpness(self, text: str) -> float:
        """The powers inside the search calibrate the posteriors already."""
        return 1.0

    def familiarity(self, text: str) -> float:
        """The probability that the repaired text is in a language that the sources know."""
        return familiarity(
            text, self._cells, self._probability, self._folded, _ODDS_OF_SAME_LANGUAGE
        )

    def _probability(self, word: str) -> float:
        product, state = 1.0, self._folded.step("", " ")[1]
        for char in word:
            probability, state = self._folded.step(state, char)
            product *= probability
        # Any mark may end a word, and a space is only the commonest.
        return product * (self._folded.step(state, " ")[0] + _ENDS_IN_A_MARK)


def fillers_of(source: Source) -> set[str]:
    """The characters that a source can put in a gap."""
    return source.followers("").keys() - {GAP, source.boundary}


def _fillers(alphabet: Iterable[str], shouted: bool, line_breaks: bool) -> dict[str, str]:
    """The ways to write each folded character in a gap."""
    fillers: dict[str, str] = {}
    for char in sorted(alphabet):
        plain = fold(char)
        if plain == " " and (shouted or not line_breaks):
            fillers[plain] = plain
        elif shouted:
            fillers[plain] = spellings(plain)[-1] if char.isalpha() else char
        else:
            fillers[plain] = fillers.get(plain, "") + char
    return fillers


class _RoughScorer:
    """Tries every plausible character in each gap, with case folded and short contexts."""

    def __init__(
        self,
        folded: Predictor,
        cells: Sequence[str | None],
        fillers: Container[str],
        echoes: Echoes,
        parameters: Parameters,
    ) -> None:
        self._power = parameters.rough_power
        self._model, self._cells, self._fillers, self._echoes = folded, cells, fillers, echoes
        self._ahead = [""] * len(cells)
        for position in reversed(range(len(cells) - 1)):
            if cell := cells[position]:
                self._ahead[position] = (cell + self._ahead[position + 1])[:_LOOKAHEAD]
        self._position = -1
        self._fits: dict[str, float] = {}

    def starts(self) -> Sequence[tuple[str, float]]:
        return [("", 1 - _OPENS_A_WORD), (self._model.step("", " ")[1], _OPENS_A_WORD)]

    def options(self, position: int, state: str, floor: float) -> _Options:
        if cell := self._cells[position]:
            return ((cell, self._fit(state[-_LOOKAHEAD:], self._ahead[position])),)
        if position != self._position:
            self._position, self._fits = position, {}
        fits, ahead = self._fits, self._ahead[position + 1]
        guesses = {c: share**self._power for c, share in self._model.likeliest(state).items()}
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
        return echo * probability**self._power, state[-_ROUGH_ORDER:]

    def _fit(self, state: str, ahead: str) -> float:
        """How well the next intact characters follow a short state."""
        product = 1.0
        for char in ahead:
            probability, state = self._model.step(state, char)
            product *= probability
        return float(product**self._power)


_FineState = tuple[int, str, str]
"""A state of the rough lattice, and of each model."""


class _FineScorer:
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
        parameters: Parameters,
    ) -> None:
        self._folded, self._written, self._parameters = folded, written, parameters
        self._cells, self._fillers, self._echoes = cells, fillers, echoes
        self._prospects = Prospects(rough)

    def starts(self) -> Sequence[tuple[_FineState, float]]:
        starts = [((0, "", ""), 1 - _OPENS_A_WORD)]
        for space in " \n":
            written = self._written.step("", space)[1] if self._written else ""
            starts.append(((1, self._folded.step("", " ")[1], written), _OPENS_A_WORD / 2))
        return starts

    def options(self, position: int, state: _FineState, floor: float) -> _Options:
        cell = self._cells[position]
        return [
            (spelling, prospect)
            for char, (_, _, prospect) in self._prospects.ways(position, state[0]).items()
            for spelling in cell or self._fillers[char]
        ]

    def step(self, position: int, state: _FineState, char: str) -> tuple[float, _FineState]:
        node, folded, written = state
        plain, fitted = fold(char), self._parameters
        node = self._prospects.ways(position, node)[plain][0]
        as_folded, folded = self._folded.step(folded, plain)
        if position == len(self._cells) - 1:
            return as_folded + _ENDS_ANYWHERE, (node, "", "")
        echo = self._echoes.get(position, _NO_ECHO).get(plain, 1.0)
        if self._written is None:
            return echo * as_folded**fitted.rough_power, (node, folded, "")
        as_written, written = self._written.step(written, char)
        weight = echo * as_folded**fitted.folded_power * as_written**fitted.written_power
        return weight, (node, folded, written)
