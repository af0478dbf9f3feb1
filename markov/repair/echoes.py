"""A text's own repetitions as evidence: a name spelled out once helps where it has a gap."""

from collections.abc import Callable, Iterator, Sequence

from markov.checkpoints import checkpoint
from markov.repair.gaps import GAP
from markov.text import words

_SPANS = (5, 6, 7)
_MOST_COMPLETIONS = 8
_LONGEST_WORD = 30
_UNLISTED_FREQUENCY = 1e-8
_AS_LETTER = "X"
"""Stands for a gap while words are found. Folded text has no capitals of its own."""

Echoes = dict[int, dict[str, float]]


def echoes(cells: Sequence[str | None], weight: float) -> Echoes:
    """For a gap's position, extra weight for each character that makes it repeat intact text.

    `weight` counts once for each span that repeats, so a long repetition counts many times.
    """
    text = "".join(cell or GAP for cell in cells)
    weights: Echoes = {}
    for size in _SPANS:
        for position, char in _repeats(text, size):
            if cells[position] is None:
                own = weights.setdefault(position, {})
                own[char] = own.get(char, 1.0) * weight
    return weights


def _repeats(text: str, size: int) -> Iterator[tuple[int, str]]:
    spans = [text[start : start + size] for start in range(len(text) - size + 1)]
    completions: dict[str, set[str]] = {span: set() for span in spans if span.count(GAP) == 1}
    for span in set(spans):
        if GAP not in span:
            checkpoint()
            for offset, char in enumerate(span):
                if (holed := span[:offset] + GAP + span[offset + 1 :]) in completions:
                    completions[holed].add(char)
    for start, span in enumerate(spans):
        if chars := completions.get(span):
            checkpoint()
            # A span that the text completes in many ways says nothing.
            for char in sorted(chars) if len(chars) <= _MOST_COMPLETIONS else ():
                yield start + span.index(GAP), char


def word_echoes(
    cells: Sequence[str | None], frequency: Callable[[str], float], repeat_frequency: float
) -> Echoes:
    """The same for folded words with one gap, as a cache model.

    A word that is intact elsewhere in the text has `repeat_frequency` added to its `frequency`.
    """
    text = "".join(cell or _AS_LETTER for cell in cells)
    found = [word for word in words(text) if len(word[0]) <= _LONGEST_WORD]
    holes: dict[str, list[int]] = {}
    for word in found:
        if word[0].count(_AS_LETTER) == 1:
            holes.setdefault(word[0], []).append(word.start())
    weights: Echoes = {}
    for intact in dict.fromkeys(word[0] for word in found if _AS_LETTER not in word[0]):
        checkpoint()
        for offset, char in enumerate(intact):
            for start in holes.get(intact[:offset] + _AS_LETTER + intact[offset + 1 :], ()):
                own = weights.setdefault(start + offset, {})
                if len(own) < _MOST_COMPLETIONS:
                    own[char] = 1 + repeat_frequency / max(frequency(intact), _UNLISTED_FREQUENCY)
    return weights
