"""The notation for noisy text: `~` is a gap and `\\~` is a literal tilde."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from random import Random

GAP = "~"
LITERAL_TILDE = "\\~"


def parse(noisy: str) -> list[str | None]:
    """The characters that `noisy` stands for, with None at each gap."""
    cells: list[str | None] = []
    for piece in noisy.split(LITERAL_TILDE):
        cells.extend(None if char == GAP else char for char in piece)
        cells.append(GAP)
    cells.pop()
    return cells


def count_gaps(noisy: str) -> int:
    """The number of tildes in `noisy` that are not escaped."""
    return noisy.count(GAP) - noisy.count(LITERAL_TILDE)


def garble(text: str, *, rate: float, rng: Random) -> str:
    """Turn each character into a gap with probability `rate`, and at least one if there are any.

    Tildes are escaped and left standing, since no gap is ever filled with one.
    """
    if not 0 <= rate <= 1:
        raise ValueError(f"rate must be from 0 to 1, not {rate}")
    if not text:
        return text
    # A gap right after a backslash would read as a literal tilde.
    eligible = [
        position
        for position, char in enumerate(text)
        if char != GAP and text[position - 1 : position] != "\\"
    ]
    lost = {position for position in eligible if rng.random() < rate}
    if not lost:
        lost.add(rng.choice(eligible) if eligible else 0)
    return "".join(
        GAP if position in lost else LITERAL_TILDE if char == GAP else char
        for position, char in enumerate(text)
    )
