"""A circular text, held as the text followed by its own start, so that slices can cross its end."""

from collections.abc import Callable

from markov.checkpoints import checkpoint

OVERLAP = 32
"""How many characters of the start follow the end."""

_MOST_APPENDS = 64


def make_ring(pieces: list[str]) -> str:
    """The ring of the pieces in order. Empties the list, to free each piece once it is copied."""
    opening = "".join(piece[:OVERLAP] for piece in pieces[:OVERLAP])
    pieces.append((opening * OVERLAP)[:OVERLAP])
    ring, batch = "", len(pieces) // _MOST_APPENDS + 1
    # One `join` would stall every other thread. In a `for` loop, CPython appends in place; where
    # it cannot, as under a debugger, there are still few copies.
    for _ in range(0, len(pieces), batch):
        checkpoint()
        ring += "".join(pieces[:batch])
        del pieces[:batch]
    return ring


def text_length(ring: str) -> int:
    return max(0, len(ring) - OVERLAP)


def slicer(ring: str, start: int, stop: int) -> Callable[[int], str]:
    """A function from a position to the characters `start` to `stop` places after it.

    A long slice ends after one lap and one character, since the rest only repeats.
    """
    if stop <= OVERLAP:
        if not start:
            return lambda position: ring[position : position + stop]
        if stop == start + 1:
            return lambda position: ring[position + start]
        return lambda position: ring[position + start : position + stop]
    length = text_length(ring)
    size = min(stop, length + 1) - start

    def across_the_end(position: int) -> str:
        first = (position + start) % length
        head = ring[first : first + size]
        return head + ring[OVERLAP : OVERLAP + size - len(head)]

    return across_the_end
