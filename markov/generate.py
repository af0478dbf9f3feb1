"""Drawing text from the exact model of one order."""

from bisect import bisect
from collections.abc import Callable
from itertools import accumulate
from math import floor
from random import Random

from markov.index import TextIndex
from markov.source import Source, longest_known, opening

_REMEMBERED_CONTEXTS = 1 << 14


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
    if k < 0:
        raise ValueError(f"the order must be 0 or more, not {k}")
    if length < 0:
        raise ValueError(f"the length must be 0 or more, not {length}")
    if start is not None and len(start) > length:
        raise ValueError(f"the length, {length}, is less than the start's {len(start)} characters")
    if not len(source):
        raise ValueError("the source is empty")
    rng = rng or Random()
    start = start or ""
    k = min(k, len(source))
    context = _context_after(source, start) if start else opening(source, rng)
    return start + walk(source, k, context, length - len(start), rng.random)


def _context_after(source: Source, start: str) -> str:
    return source.boundary + start.rpartition("\n")[2] if source.boundary else start


def walk(source: Source, k: int, context: str, steps: int, random: Callable[[], float]) -> str:
    """`steps` characters that follow `context`.

    Each takes one random number, as a rank among the occurrences in order of their followers.
    A successor table does the same, so the text does not depend on whether there is one.
    """
    table = source.table_for_walk(k, steps) if isinstance(source, TextIndex) else None
    boundary = source.boundary
    ending = slice(-k, None) if k else slice(0)
    context = context[ending]
    choices: dict[str, tuple[str, list[int]]] = {}
    drawn: list[str] = []
    for remaining in range(steps, 0, -1):
        if table and len(context) == k and source.count(context):
            drawn.append(table.walk(context, remaining, random))
            break
        choice = choices.get(context)
        if choice is None:
            if len(choices) * (1 + k // 256) > _REMEMBERED_CONTEXTS:
                choices.clear()
            counts = longest_known(source, context)
            # A source made of segments may list its followers in an order that depends on them.
            symbols = "".join(sorted(counts))
            choice = choices[context] = symbols, list(accumulate(map(counts.__getitem__, symbols)))
        symbols, totals = choice
        char = symbols[bisect(totals, floor(random() * totals[-1]))]
        if char == boundary:
            drawn.append("\n")
            context = boundary[ending]
        else:
            drawn.append(char)
            context = (context + char)[ending]
    return "".join(drawn)
