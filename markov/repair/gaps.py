"""The notation for noisy text: `~` is a gap and `\\~` is a literal tilde."""

lazy from random import Random

from markov.text import characters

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
    """Turn each character into a gap with probability `rate`, and at least one if any can be.

    A gap stands for one code point, so a character of several, such as a flag or a letter with
    its marks, is left whole. Tildes are escaped and left too, since no gap is filled with one.
    """
    if not 0 <= rate <= 1:
        raise ValueError(f"rate must be from 0 to 1, not {rate}")
    pieces = characters(text)
    # A gap right after a backslash would read as a literal tilde.
    eligible = [
        number
        for number, piece in enumerate(pieces)
        if len(piece) == 1 and piece != GAP and not (number and pieces[number - 1][-1] == "\\")
    ]
    lost = {number for number in eligible if rng.random() < rate}
    if eligible and not lost:
        lost.add(rng.choice(eligible))
    return "".join(
        GAP if number in lost else piece.replace(GAP, LITERAL_TILDE)
        for number, piece in enumerate(pieces)
    )
