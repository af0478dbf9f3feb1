"""A text's own repetitions as evidence: a name spelled out once helps where it has a gap."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from markov.checkpoints import checkpoint
from markov.repair.gaps import GAP

_SPANS = (5, 6, 7)
_MOST_COMPLETIONS = 8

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
