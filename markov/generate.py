"""Drawing text from the exact model of one order."""

from bisect import bisect
from collections.abc import Callable, Iterator
from itertools import accumulate
from math import floor
from random import Random

from markov.index import TextIndex
from markov.source import Source, longest_known, opening

_REMEMBERED_CONTEXTS = 1 << 14
_PIECE_LENGTH = 1 << 16


def generate(
    source: Source, *, k: int, length: int, start: str | None = None, rng: Random | None = None
) -> str:
    """Exactly `length` characters, `start` included, each drawn given the `k` before it.

    Without `start`, the text opens where a message, paragraph or sentence of the source does.
    After a context that the source lacks, its longest known ending stands in. The end of a
    message is written as a line break. The same source and seed give the same text.

    Raises `ValueError` if `k` or `length` is negative, `start` is longer than `length`, or the
    source is empty.
    """
    return "".join(generate_pieces(source, k=k, length=length, start=start, rng=rng))


def generate_pieces(
    source: Source, *, k: int, length: int, start: str | None = None, rng: Random | None = None
) -> Iterator[str]:
    """The text of `generate` a piece at a time, for output too long to hold or wait for."""
    start = start or ""
    if k < 0:
        raise ValueError(f"the order must be 0 or more, not {k}")
    if length < len(start):
        reason = " to hold the start" if start else ""
        raise ValueError(f"the length must be {len(start)} or more{reason}, not {length}")
    if not len(source):
        raise ValueError("the source is empty")
    rng = rng or Random()
    if not start:
        context = opening(source, rng)
    elif source.boundary:
        context = source.boundary + start.rpartition("\n")[2]
    else:
        context = start
    yield start
    yield from _walk(source, min(k, len(source)), context, length - len(start), rng.random)


def _walk(
    source: Source, k: int, context: str, steps: int, random: Callable[[], float]
) -> Iterator[str]:
    """`steps` characters that follow `context`.

    Each takes one random number, as a rank among the occurrences in order of their followers.
    A successor table does the same, so the text does not depend on whether there is one.
    """
    table = source.table_for_walk(k, steps) if isinstance(source, TextIndex) else None
    boundary = source.boundary
    last_k = slice(-k, None) if k else slice(0)
    context = context[last_k]
    choices: dict[str, tuple[str, list[int]]] = {}
    while steps:
        if table and len(context) == k and source.count(context):
            piece = table.walk(context, min(steps, _PIECE_LENGTH), random)
            context = (context + piece)[last_k]
        else:
            # The table can take over as soon as the context is a k-gram of the text.
            drawn = []
            for _ in range(1 if table else min(steps, _PIECE_LENGTH)):
                choice = choices.get(context)
                if choice is None:
                    if len(choices) * (1 + k // 256) > _REMEMBERED_CONTEXTS:
                        choices.clear()
                    choice = choices[context] = _running_totals(source, context)
                symbols, totals = choice
                char = symbols[bisect(totals, floor(random() * totals[-1]))]
                drawn.append("\n" if char == boundary else char)
                context = (boundary if char == boundary else context + char)[last_k]
            piece = "".join(drawn)
        steps -= len(piece)
        yield piece


def _running_totals(source: Source, context: str) -> tuple[str, list[int]]:
    counts = longest_known(source, context)
    # A source made of segments lists its followers in an order that depends on its history.
    symbols = "".join(sorted(counts))
    return symbols, list(accumulate(map(counts.__getitem__, symbols)))
