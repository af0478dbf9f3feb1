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
    bags = Bags(source, k)
    whole = source if isinstance(source, TextIndex) and _is_long(source, k, steps) else None
    few_contexts = whole is not None and _has_few_contexts(whole, k)
    if isinstance(source, TextIndex) and not few_contexts:
        source.prepare()
    context = _first_context(source, start, rng)
    if whole:
        # A pass over the whole text knows only its k-grams, so the walk must first reach one.
        while steps and not (len(context) == k and source.count(context)):
            char, context = bags.walk(context, 1, rng.random)
            steps -= 1
            yield char
        if few_contexts:
            bags.fill_all(whole.suffixes.ring)
        elif steps:
            yield from SuccessorTable(whole.suffixes, k).walk(context, steps, rng.random)
            return
    for remaining in range(steps, 0, -_PIECE_LENGTH):
        checkpoint()
        piece, context = bags.walk(context, min(remaining, _PIECE_LENGTH), rng.random)
        yield piece.replace(source.boundary, "\n") if source.boundary else piece


def _first_context(source: Source, start: str, rng: Random) -> str:
    if not start:
        return opening(source, rng)
    return source.boundary + start.rpartition("\n")[2] if source.boundary else start


def _is_long(index: TextIndex, k: int, steps: int) -> bool:
    """Whether listing every context's followers at once beats asking the index for each."""
    if k >= SORT_DEPTH:
        return steps >= len(index) // 4
    # An index that has not made its first pass would have to sort most of the text to answer.
    return steps >= len(index) // (32 if index.suffixes.sorted_depth else 512)


def _has_few_contexts(index: TextIndex, k: int) -> bool:
    """Whether the counts of this order would stay in the processor's cache."""
    ring = index.suffixes.ring
    sample = range(0, len(index), len(index) // 2048 | 1)
    return k < SORT_DEPTH and len({ring[p : p + k] for p in sample}) < 0.75 * len(sample)
