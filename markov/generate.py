"""Drawing text from the exact model of one order."""

from collections.abc import Callable, Iterator
from random import Random

from markov.index.text import TextIndex
from markov.sampling.chain import Chain
from markov.sampling.successors import SuccessorTable
from markov.source import Source, opening, require_source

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
    require_source(source)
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
    A chain and a table both do that, so the text does not depend on which is used.
    """
    kept = source.walker(k, steps) if isinstance(source, TextIndex) else None
    table = kept if isinstance(kept, SuccessorTable) else None
    chain = kept if isinstance(kept, Chain) else Chain(k)
    while steps:
        size = min(steps, _PIECE_LENGTH)
        if table and len(context) == k and source.count(context):
            piece, context = table.walk(context, size, random)
        else:
            # A table takes over as soon as the context is a k-gram of the text.
            piece, context = chain.walk(source, context, 1 if table else size, random)
        steps -= len(piece)
        yield piece.replace(source.boundary, "\n") if source.boundary else piece
