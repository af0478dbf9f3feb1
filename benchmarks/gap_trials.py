"""Held-out text with gaps in it, and scores for filling them."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import cycle
from random import Random
from statistics import fmean

import corpora
from benchmarks import textbook
from markov import LanguageFinder, Source, WordModels, restore
from markov.repair.gaps import GAP, garble

_GAPS = 2500
_BLOCK = 5000
_WINDOW = 80
_SPACING = 9
_TEXTBOOK_ORDERS = range(7)

Case = tuple[str, str]
"""A text, and the same with gaps."""

Guess = tuple[bool, float]
"""Whether a gap was filled rightly, and the probability claimed for it."""


def hold_out(text: str) -> tuple[str, list[str]]:
    """The text to learn from, and windows of every tenth block, shuffled."""
    blocks = [text[start : start + _BLOCK] for start in range(0, len(text), _BLOCK)]
    windows = [
        block[start : start + _WINDOW]
        for block in blocks[9::10]
        for start in range(0, len(block) - _WINDOW, _WINDOW)
    ]
    del blocks[9::10]
    Random(0).shuffle(windows)
    return "".join(blocks), windows


def cases(texts: Sequence[str], rate: float | None, gaps: int = _GAPS) -> list[Case]:
    """Texts with enough gaps for one cell: at random, or evenly spaced if `rate` is None."""
    rng, found = Random(0), []
    for text in cycle([text for text in texts if GAP not in text]):
        if gaps <= 0:
            break
        if rate is None:
            lost = range(_SPACING - 1, len(text), _SPACING)
            noisy = "".join(GAP if at in lost else char for at, char in enumerate(text))
        else:
            noisy = garble(text, rate=rate, rng=rng)
        found.append((text, noisy))
        gaps -= noisy.count(GAP)
    return found


def guesses(sources: Sequence[Source], trial: Iterable[Case]) -> list[Guess]:
    return [
        (gap.char == text[gap.position], gap.probability)
        for text, noisy in trial
        for gap in restore(sources, noisy, readings=0).gaps
    ]


@cache
def _finder() -> LanguageFinder[corpora.Language]:
    return LanguageFinder(corpora.LANGUAGES)


_load = cache(WordModels)


def words_for(noisy: str) -> WordModels | None:
    """The word models that the bot would choose."""
    language = _finder().find(noisy)
    return _load(language) if language else None


def percent_right(found: Iterable[Guess]) -> float:
    return 100 * fmean(right for right, _ in found)


def textbook_scores(text: str, trials: Sequence[Sequence[Case]]) -> list[float]:
    """For each trial, the textbook rule's percentage at the order that suits it best."""
    best = [0.0] * len(trials)
    for k in _TEXTBOOK_ORDERS:
        model = textbook.build(text, k)
        for number, trial in enumerate(trials):
            score = percent_right(
                (filled == right, 1.0)
                for clean, noisy in trial
                for right, shown, filled in zip(
                    clean, noisy, textbook.fix(model, k, noisy), strict=True
                )
                if shown == GAP
            )
            best[number] = max(best[number], score)
    return best
