"""Counts over messages that arrive, change and vanish."""

from collections.abc import Iterable, Mapping
from copy import copy

from markov.index.suffixes import Pause
from markov.index.text import TextIndex
from markov.source import BOUNDARY

# New messages join the last segment until it is this long, so indexing it again stays cheap.
_TAIL_LENGTH = 4096
# Each segment is this many times longer than the next, which keeps them few.
_SEGMENT_RATIO = 10
# A merge copies its text in one go, which holds up every other thread.
_LONGEST_MERGE = 12_000_000

_Segments = tuple[TextIndex, ...]


class MessageIndex:
    """A source of separate messages. It is immutable: `changed` cheaply makes the next one.

    A removed message is indexed a second time and subtracted, so that it vanishes from
    every count at once. It stays in memory; build afresh when `waste` grows large.
    """

    def __init__(self, messages: Iterable[str] = ()) -> None:
        self._added = _extended((), messages)
        self._removed: _Segments = ()

    def changed(self, *, added: Iterable[str] = (), removed: Iterable[str] = ()) -> "MessageIndex":
        """This index with some messages more and some fewer. Each removed one must be in it."""
        successor = copy(self)
        successor._added = _extended(self._added, added)
        successor._removed = _extended(self._removed, removed)
        return successor

    @property
    def boundary(self) -> str:
        return BOUNDARY

    @property
    def nbytes(self) -> int:
        """An estimate of the memory held."""
        return sum(segment.nbytes for segment in self._added + self._removed)

    @property
    def waste(self) -> int:
        """How many characters belong to removed messages."""
        return sum(map(len, self._removed))

    def prepare(self, *, fully: bool = False, pause: Pause | None = None) -> None:
        """Do now the indexing that the first query, or with `fully` any, would wait for."""
        for segment in self._added + self._removed:
            segment.prepare(fully=fully, pause=pause)

    def __len__(self) -> int:
        return sum(map(len, self._added)) - self.waste

    def count(self, context: str) -> int:
        if BOUNDARY in context[1:]:
            return self.followers(context[:-1]).get(context[-1], 0)
        total = 0
        for segment in self._added:
            total += segment.count(context)
        if total:
            for segment in self._removed:
                total -= segment.count(context)
        return total

    def followers(self, context: str) -> Mapping[str, int]:
        if BOUNDARY in context[1:]:
            return {}
        totals: Mapping[str, int] = {}
        for segment in self._added:
            if counts := segment.followers(context):
                totals = _combined(totals, counts, 1) if totals else counts
        if totals:
            for segment in self._removed:
                if counts := segment.followers(context):
                    totals = _combined(totals, counts, -1)
        return totals


def _combined(totals: Mapping[str, int], counts: Mapping[str, int], sign: int) -> dict[str, int]:
    result = dict(totals)
    for char, count in counts.items():
        if total := result.get(char, 0) + sign * count:
            result[char] = total
        else:
            del result[char]
    return result


def _extended(segments: _Segments, messages: Iterable[str]) -> _Segments:
    if isinstance(messages, str):
        raise TypeError("expected messages, not one str: pass a list")
    # A segment is circular, so its first boundary also ends its last message.
    text = "".join([BOUNDARY + message.replace(BOUNDARY, " ") for message in messages if message])
    if not text:
        return segments
    if segments and len(segments[-1]) < _TAIL_LENGTH:
        segments, text = segments[:-1], segments[-1].text + text
    while segments and len(text) >= max(_TAIL_LENGTH, len(segments[-1]) / _SEGMENT_RATIO):
        if len(segments[-1]) + len(text) > _LONGEST_MERGE:
            break
        segments, text = segments[:-1], segments[-1].text + text
    return (*segments, TextIndex(text))
