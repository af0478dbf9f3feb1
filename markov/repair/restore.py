"""Filling in the gaps of a noisy text: a wide, rough search, then a narrow, careful one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from heapq import nlargest
from itertools import compress
from operator import itemgetter
from typing import NamedTuple

from markov.language.folding import fold, spellings
from markov.language.mixing import fit_weights, mixed
from markov.language.smoothing import views
from markov.repair.echoes import echoes
from markov.repair.gaps import GAP, parse
from markov.repair.lattice import Lattice, best_path, posteriors, safest_path, search
from markov.repair.scoring import Fine, Rough
from markov.source import Source, require_source

_DEFAULT_ORDER = 10
_LONGEST_ORDER = 32

_WIDEST, _NARROWEST = 250, 8
_WIDTH_TIMES_GAPS = 20_000
_FINE_WIDTH = 40
_ROUGH_MARGIN = 1e-3
_FINE_MARGIN = 1e-3

_RUNNERS_UP = 5
_READINGS = 3
_NEARBY = 8
_WORTH_READING = 0.05
_CAPITALS_TO_SHOUT = 3


class Gap(NamedTuple):
    """One filled gap, with the chance that it is right and the next likeliest characters."""

    position: int
    char: str
    probability: float
    runners_up: tuple[tuple[str, float], ...]


class Restoration(NamedTuple):
    """A repaired text, the next best readings of it, and the say that each source had."""

    text: str
    gaps: tuple[Gap, ...]
    readings: tuple[str, ...]
    weights: tuple[float, ...]


def restore(
    source: Source | Sequence[Source], noisy: str, *, k: int | None = None, line_breaks: bool = True
) -> Restoration:
    """Fill each `~` in `noisy`, from contexts of at most `k` characters; `\\~` is a tilde.

    Several sources are mixed. Without `line_breaks`, a space stands in for each one.
    """
    require_source(source)
    sources = source if isinstance(source, Sequence) else [source]
    return restore_cells(sources, parse(noisy), k=k, line_breaks=line_breaks)


def restore_cells(
    sources: Sequence[Source], cells: Sequence[str | None], *, k: int | None, line_breaks: bool
) -> Restoration:
    """`restore` for a text given as characters, with None at each gap."""
    alphabets = [each.followers("").keys() - {GAP, each.boundary} for each in sources]
    if not any(alphabets):
        raise ValueError("no source has a character to fill a gap with")
    if k is not None and k < 0:
        raise ValueError(f"k must be 0 or more, not {k}")
    order = _DEFAULT_ORDER if k is None else min(k, _LONGEST_ORDER)
    folded_views, written_views = zip(*[views(each, order) for each in sources], strict=True)
    folded_cells = [cell and fold(cell) for cell in cells]
    weights = fit_weights(folded_views, folded_cells, [bool(each) for each in alphabets])
    intact = "".join(filter(None, cells))
    gap_count = len(cells) - len(intact)
    if not gap_count:
        return Restoration(intact, (), (), weights)

    shouted = intact.isupper() and sum(map(str.isupper, intact)) >= _CAPITALS_TO_SHOUT
    fillers = _fillers(set().union(*compress(alphabets, weights)), shouted, line_breaks)
    folded = mixed(folded_views, weights)
    written = None if shouted else mixed(written_views, weights)

    length = len(cells) + 1
    work = gap_count * sum(map(bool, weights))
    width = max(_NARROWEST, min(_WIDEST, _WIDTH_TIMES_GAPS // work))
    echoed = echoes(folded_cells)
    rough = Rough(folded, [*folded_cells, " "], fillers, echoed)
    lattice = search(rough, length, width=width, margin=_ROUGH_MARGIN)
    fine = Fine(lattice, folded, written, [*cells, " "], fillers, echoed)
    lattice = search(fine, length, width=min(width, _FINE_WIDTH), margin=_FINE_MARGIN)
    shares = posteriors(lattice)
    text = safest_path(lattice, shares)[:-1]
    gaps = tuple(_gap(at, text[at], shares[at]) for at, cell in enumerate(cells) if cell is None)
    return Restoration(text, gaps, _readings(text, gaps, lattice), weights)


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


def _gap(position: int, char: str, shares: Mapping[str, float]) -> Gap:
    others = [item for item in shares.items() if item[0] != char]
    runners_up = tuple(nlargest(_RUNNERS_UP, others, itemgetter(1)))
    return Gap(position, char, shares.get(char, 0.0), runners_up)


def _readings(text: str, gaps: Sequence[Gap], lattice: Lattice) -> tuple[str, ...]:
    """The text with each of the strongest runners-up, and what goes best with it nearby."""
    rivals = [(chance, gap.position, char) for gap in gaps for char, chance in gap.runners_up]
    readings: list[str] = []
    for chance, position, char in sorted(rivals, reverse=True):
        if chance < _WORTH_READING or len(readings) == _READINGS:
            break
        if all(reading[position] != char for reading in readings):
            other = best_path(lattice.through(position, char))[:-1]
            start, end = max(0, position - _NEARBY), position + _NEARBY
            readings.append(text[:start] + other[start:end] + text[end:])
    return tuple(readings)
