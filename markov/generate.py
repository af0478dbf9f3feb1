"""Drawing text from the exact model of one order."""

from collections.abc import Iterator
from random import Random

from markov.checkpoints import checkpoint
from markov.index.suffixes import SORT_DEPTH
from markov.index.text import TextIndex
from markov.sampling.bags import Bags
from markov.sampling.successors import SuccessorTable
from markov.source import Source, opening, require_source

_PIECE_LENGTH = 1 << 13

_LOW_ORDER, _SHORT_TEXT = 3, 1_500_000
"""Within both, counting every n-gram is quicker than starting an index for short output too."""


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
    yield start
    yield from _walk(source, min(k, len(source)), start, length - len(start), rng or Random())


def _walk(source: Source, k: int, start: str, steps: int, rng: Random) -> Iterator[str]:
    """`steps` characters that follow `start`.

    Each takes one random number, as a rank among the occurrences in order of their followers.
    Bags and a table both do that, so the text does not depend on which is used.
    """
    suffixes = None
    if isinstance(source, TextIndex):
        if counts := _counted_directly(source, k, steps):
            source = counts
        else:
            suffixes = source.suffixes if _is_long(source, k, steps) else None
            source.prepare()
    bags, context = Bags(source, k), _first_context(source, start, rng)
    while steps:
        checkpoint()
        if suffixes and len(context) == k and source.count(context):
            yield from SuccessorTable(suffixes, k).walk(context, steps, rng.random)
            return
        # A table takes over as soon as the context is a k-gram of the text.
        piece, context = bags.walk(
            context, 1 if suffixes else min(steps, _PIECE_LENGTH), rng.random
        )
        steps -= len(piece)
        yield piece.replace(source.boundary, "\n") if source.boundary else piece


def _first_context(source: Source, start: str, rng: Random) -> str:
    if not start:
        return opening(source, rng)
    return source.boundary + start.rpartition("\n")[2] if source.boundary else start


def _is_long(index: TextIndex, k: int, steps: int) -> bool:
    """Whether a pass over the whole text beats asking the index about each context."""
    if k < 2:
        return False
    if k >= SORT_DEPTH:
        return steps >= len(index) // 4
    # A new index would have to sort most of the text to answer.
    return steps >= len(index) // (160 if index.is_unindexed else 32)


def _counted_directly(index: TextIndex, k: int, steps: int) -> Source | None:
    """The counts of one order, where contexts are few enough to make that the quickest way."""
    if index.is_unindexed:
        repays = steps >= len(index) // 512 or (k <= _LOW_ORDER and len(index) < _SHORT_TEXT)
    else:
        repays = _is_long(index, k, steps)
    if not (repays and 2 <= k < SORT_DEPTH):
        return None
    ring = index.suffixes.ring
    sample = range(0, len(index), len(index) // 2048 | 1)
    few = len({ring[p : p + k] for p in sample}) < 0.75 * len(sample)
    return index.count_ngrams(k) if few else None
