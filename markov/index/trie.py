"""The upper levels of a suffix array, as objects and as they are saved."""

from array import array
from bisect import bisect_left
from sys import getsizeof
from typing import NamedTuple

from markov.checkpoints import checkpoint
from markov.index.grouping import Positions

_LEVELS = 256


class Branch:
    """A group split by one character: `symbols[i]` owns slots `bounds[i]` to `bounds[i + 1]`.

    `children[i]` is False until that group is refined, True once it is sorted to `SORT_DEPTH`,
    and a branch once it is split.
    """

    __slots__ = ("bounds", "children", "symbols")

    def __init__(self, symbols: str, bounds: array[int]) -> None:
        self.symbols = symbols
        self.bounds = bounds[:]
        self.children: list[Branch | bool] = [False] * len(symbols)

    @property
    def nbytes(self) -> int:
        return 32 + sum(map(getsizeof, (self, self.symbols, self.bounds, self.children)))


class FlatTrie(NamedTuple):
    """Every branch of a trie in four arrays, from which one can be read without the rest.

    Branch `i` is keyed by its first slot and level, and owns items `starts[i]` to `starts[i + 1]`
    of `symbols`, which holds code points, and of `ends`, which holds each one's upper bound.
    """

    keys: Positions
    starts: Positions
    symbols: Positions
    ends: Positions

    def branch(self, first: int, level: int) -> Branch | None:
        key = first * _LEVELS + level
        number = bisect_left(self.keys, key)
        if number == len(self.keys) or self.keys[number] != key:
            return None
        items = slice(self.starts[number], self.starts[number + 1])
        bounds = array("I", [first])
        bounds.frombytes(self.ends[items].tobytes())
        return Branch("".join(map(chr, self.symbols[items])), bounds)


def flatten(root: Branch | bool) -> FlatTrie:
    keys, starts, symbols, ends = array("Q"), array("I", [0]), array("I"), array("I")
    # Depth first, which puts the keys in order.
    pending = [(root, 0)]
    while pending:
        branch, level = pending.pop()
        if isinstance(branch, Branch):
            checkpoint()
            keys.append(branch.bounds[0] * _LEVELS + level)
            symbols.extend(map(ord, branch.symbols))
            ends += branch.bounds[1:]
            starts.append(len(ends))
            pending += [(child, level + 1) for child in reversed(branch.children)]
    return FlatTrie(keys, starts, symbols, ends)
