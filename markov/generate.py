"""Drawing text from the exact model of one order."""

from collections.abc import Iterator
from random import Random

from markov.checkpoints import checkpoint
from markov.index.suffixes import SORT_DEPTH
from markov.index.text import TextIndex
from markov.sampling.bags import Bags
from markov.sampling.neighbours import NeighbourLists
from markov.sampling.sparse import SparseIndex
from markov.sampling.successors import SuccessorTable
from markov.source import Source, opening, require_source

_PIECE_LENGTH = 1 << 13

# Shares of a sample's contexts that are distinct. With few, listing neighbours is the quickest way
# to long output. It is to short output too, at a low order or in a repetitive text.
_FEW_CONTEXTS, _REPETITIVE, _LOW_ORDER = 0.75, 0.5, 3

_CHARACTERS_A_SPARSE_STEP = 15
"""A step through a sparse index costs about what this many characters of a table do."""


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
        if quicker := _single_order_source(source, k, steps):
            source = quicker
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
    return steps >= len(index) // _CHARACTERS_A_SPARSE_STEP


def _single_order_source(index: TextIndex, k: int, steps: int) -> Source | None:
    """A source for this one call, where making it is quicker than asking the index."""
    is_long = _is_long(index, k, steps)
    if not (2 <= k < SORT_DEPTH and (is_long or index.is_unindexed)):
        return None
    # Whoever comes back is better off with an index.
    index.stop_scanning()
    ring = index.suffixes.ring
    sample = range(0, len(index), len(index) // 2048 | 1)
    distinct = len({ring[p : p + k] for p in sample}) / len(sample)
    lists = NeighbourLists(ring, k)
    if distinct < (_FEW_CONTEXTS if is_long or k <= _LOW_ORDER else _REPETITIVE) and lists.fill():
        return lists
    if is_long:
        return None
    # A longer stride shortens the pass, and lengthens each step.
    stride = round((len(index) / max(steps, 1)) ** 0.5 / 3)
    return SparseIndex(index, k, max(2, min(stride, (k + 1) // 2)))
