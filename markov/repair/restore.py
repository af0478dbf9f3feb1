"""Filling in the gaps of a noisy text."""

from collections.abc import Mapping, Sequence
from heapq import nlargest
from operator import itemgetter
from typing import NamedTuple

from markov.language.parameters import FITTED, Parameters
from markov.language.smoothing import DEFAULT_ORDER
from markov.language.words import WordModels
from markov.repair.by_characters import CharacterRepair, fillers_of
from markov.repair.by_words import WordRepair
from markov.repair.capitals import capital
from markov.repair.gaps import parse
from markov.repair.lattice import Lattice, best_path, posteriors, safest_path
from markov.source import Source, require_source

_LONGEST_ORDER = 32
_RUNNERS_UP = 5
_NEARBY = 8
_WORTH_READING = 0.05
_FAMILIAR = 0.5
_RIGHT_IN_ANOTHER_LANGUAGE = 0.4
"""How often a guess that would be certain is right, when the language is not the model's."""


class Gap(NamedTuple):
    """One filled gap, with the chance that it is right and the next likeliest characters."""

    position: int
    char: str
    probability: float
    runners_up: tuple[tuple[str, float], ...]


class Restoration(NamedTuple):
    """A repaired text, the next best readings of it, and what they rest on."""

    text: str
    gaps: tuple[Gap, ...]
    readings: tuple[str, ...]
    weights: tuple[float, ...]
    """Each source's share among the sources."""
    language: str | None = None
    """The name of the word models' language, if they were used."""
    familiar: bool = True
    """False if the text seems to be in a language that neither they nor the sources know."""


def restore(
    source: Source | Sequence[Source],
    noisy: str,
    *,
    words: WordModels | None = None,
    k: int | None = None,
    line_breaks: bool = True,
    readings: int = 3,
    parameters: Parameters = FITTED,
) -> Restoration:
    """Fill each `~` in `noisy`, from contexts of at most `k` characters; `\\~` is a tilde.

    Several sources are mixed, and with `words` there may be none. Without `line_breaks`, and with
    `words`, a space stands in for each line break. At most `readings` other readings are sought.
    """
    require_source(source)
    if not isinstance(words, WordModels | None):
        raise TypeError("expected word models: pass words=WordModels(language)")
    return restore_cells(
        source if isinstance(source, Sequence) else [source],
        parse(noisy),
        words=words,
        k=k,
        line_breaks=line_breaks,
        readings=readings,
        parameters=parameters,
    )


def restore_cells(
    sources: Sequence[Source],
    cells: Sequence[str | None],
    *,
    words: WordModels | None = None,
    k: int | None = None,
    line_breaks: bool = True,
    readings: int = 3,
    parameters: Parameters = FITTED,
) -> Restoration:
    """`restore` for a text given as characters, with None at each gap."""
    if k is not None and k < 0:
        raise ValueError(f"k must be 0 or more, not {k}")
    result = None
    if words and cells:
        order = _LONGEST_ORDER if k is None else min(k, _LONGEST_ORDER)
        by_words = WordRepair(words, sources, cells, order, parameters)
        result = _decoded(by_words, by_words.lattice(), cells, readings)
        result = result._replace(language=words.name)
        if result.familiar:
            return result
    if not any(map(fillers_of, sources)):
        if words:
            return result or Restoration("", (), (), (0.0,) * len(sources), words.name)
        raise ValueError("no source has a character to fill a gap with")
    order = DEFAULT_ORDER if k is None else min(k, _LONGEST_ORDER)
    repair = CharacterRepair(sources, cells, order, parameters)
    # A source may know a language that has no word list.
    if result and repair.familiarity(result.text) < _FAMILIAR:
        return result
    if None not in cells:
        return Restoration("".join(filter(None, cells)), (), (), repair.weights)
    return _decoded(repair, repair.lattice(line_breaks=line_breaks), cells, readings)


def _decoded(
    repair: WordRepair | CharacterRepair,
    lattice: Lattice,
    cells: Sequence[str | None],
    readings: int,
) -> Restoration:
    shares = posteriors(lattice)
    path = safest_path(lattice, shares)[:-1]
    text = repair.written(path)
    known, power = repair.familiarity(text), repair.sharpness(text)
    total = known + (1 - known) * _RIGHT_IN_ANOTHER_LANGUAGE
    chances = {at: _calibrated(shares[at], power, total) for at, c in enumerate(cells) if not c}
    gaps = tuple(_gap(at, path[at], text[at], each) for at, each in chances.items())
    others = tuple(map(repair.written, _readings(path, chances, lattice, readings)))
    return Restoration(text, gaps, others, repair.weights, None, known >= _FAMILIAR)


def _calibrated(shares: Mapping[str, float], power: float, total: float) -> dict[str, float]:
    scale = total / sum(share**power for share in shares.values())
    return {char: scale * share**power for char, share in shares.items()}


def _gap(position: int, chosen: str, char: str, chances: Mapping[str, float]) -> Gap:
    """`char` is how the `chosen` character is written, and its rivals follow its case."""
    as_written = capital if char != chosen and char.isalpha() else str
    others = [(as_written(other), chance) for other, chance in chances.items() if other != chosen]
    runners_up = tuple(nlargest(_RUNNERS_UP, others, itemgetter(1)))
    return Gap(position, char, chances.get(chosen, 0.0), runners_up)


def _readings(
    path: str, shares: Mapping[int, Mapping[str, float]], lattice: Lattice, most: int
) -> list[str]:
    """The path with each of the strongest runners-up, and what goes best with it nearby."""
    rivals = [
        (share, position, char)
        for position, own in shares.items()
        for char, share in own.items()
        if share >= _WORTH_READING and char != path[position]
    ]
    readings: list[str] = []
    for _, position, char in sorted(rivals, reverse=True):
        if len(readings) >= most:
            break
        if all(reading[position] != char for reading in readings):
            other = best_path(lattice.through(position, char))[:-1]
            start, end = max(0, position - _NEARBY), position + _NEARBY
            readings.append(path[:start] + other[start:end] + path[end:])
    return readings
