"""Counts over messages that arrive, change and vanish."""

from collections import Counter
from collections.abc import Iterable, Iterator
from types import MappingProxyType
from typing import Self

from markov.checkpoints import checkpoint
from markov.index import files
from markov.index.memory import character_bytes
from markov.index.ring import make_ring
from markov.index.suffixes import Pause, SuffixArray
from markov.index.text import NO_FOLLOWERS, Followers, TextIndex
from markov.source import BOUNDARY

# New messages join the last segment until it is this long, so indexing it again stays cheap.
_TAIL_LENGTH = 4096
# Each segment is this many times longer than the next, which keeps them few.
_SEGMENT_RATIO = 10
# A change waits while a merge is copied, and the next question while it is indexed.
_LONGEST_MERGE = 2_000_000
_PIECE_LENGTH = 1 << 15

_Segments = tuple[TextIndex, ...]


class MessageIndex:
    """A source of separate messages. It is immutable: `changed` cheaply makes the next one.

    Messages given together form one segment, and each question goes to every segment. A removed
    message is indexed a second time and subtracted, so that it vanishes from every count at
    once. It stays in memory until `compacted`.
    """

    def __init__(self, messages: Iterable[str] = ()) -> None:
        self._added = _extended((), messages)
        self._removed: _Segments = ()

    @classmethod
    def _of(cls, added: _Segments, removed: _Segments = ()) -> Self:
        index = cls.__new__(cls)
        index._added, index._removed = added, removed
        return index

    @classmethod
    def load(cls, path: files.StrPath) -> Self:
        """Map a file that `save` wrote. Raises `IndexFileError` if it is anything else."""
        suffixes = files.load(path, kind="MessageIndex")
        return cls._of((TextIndex.over(suffixes),) if suffixes.length else ())

    def save(self, path: files.StrPath) -> None:
        """As `TextIndex.save`. Removed messages are left out."""
        [segment] = self.compacted()._added or [TextIndex("")]
        files.save(segment.suffixes, path, kind="MessageIndex")

    def __reduce__(self) -> tuple[object, ...]:
        return self._of, (self.compacted()._added,)

    def __copy__(self) -> Self:
        return self

    def changed(self, *, added: Iterable[str] = (), removed: Iterable[str] = ()) -> Self:
        """This index with some messages more and some fewer. Each removed one must be in it."""
        return self._of(_extended(self._added, added), _extended(self._removed, removed))

    def compacted(self) -> Self:
        """The same messages as one segment, and no removed one. Costs what a new index does."""
        return self if self.segments <= 1 else self._of(_extended((), self._messages()))

    @property
    def boundary(self) -> str:
        return BOUNDARY

    @property
    def nbytes(self) -> int:
        """The most memory that it holds, text and caches included, whatever it is asked."""
        return sum(segment.nbytes for segment in self._added + self._removed)

    @property
    def waste(self) -> int:
        """How many characters belong to removed messages."""
        return sum(map(len, self._removed))

    @property
    def segments(self) -> int:
        """How many parts each question goes to."""
        return len(self._added) + len(self._removed)

    def prepare(self, *, fully: bool = False, pause: Pause | None = None) -> None:
        """Do now the indexing that an early question, or with `fully` any, would wait for."""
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

    def followers(self, context: str) -> Followers:
        if BOUNDARY in context[1:]:
            return NO_FOLLOWERS
        totals = NO_FOLLOWERS
        for segment in self._added:
            if counts := segment.followers(context):
                totals = _combined(totals, counts, 1) if totals else counts
        if totals:
            for segment in self._removed:
                if counts := segment.followers(context):
                    totals = _combined(totals, counts, -1)
        return totals

    def continuations(self, context: str, most: int) -> tuple[int, list[str]]:
        """As `TextIndex.continuations`, but with none where a removed message had the context.

        What comes after a boundary in one of them means nothing.
        """
        if BOUNDARY in context[1:]:
            return self.count(context), []
        total, found = 0, []
        for segment in self._added:
            count, texts = segment.continuations(context, most)
            total += count
            found += texts
        if total:
            for segment in self._removed:
                if count := segment.count(context):
                    total, found = total - count, []
        return total, found if len(found) == total <= most else []

    def _messages(self) -> Iterator[str]:
        # Hashes would take less memory, but a collision would drop the wrong message.
        removed = Counter(_messages_in(self._removed))
        for message in _messages_in(self._added):
            if removed.get(message):
                removed[message] -= 1
            else:
                yield message


def _combined(totals: Followers, counts: Followers, sign: int) -> Followers:
    result = totals.copy()
    for char, count in counts.items():
        if total := result.get(char, 0) + sign * count:
            result[char] = total
        else:
            del result[char]
    return MappingProxyType(result)


def _extended(segments: _Segments, messages: Iterable[str]) -> _Segments:
    if isinstance(messages, str):
        raise TypeError("expected messages, not one str: pass a list")
    pieces = list(_pieces(messages))
    length = sum(map(len, pieces))
    if not length:
        return segments
    while segments and _merges(len(segments[-1]), length):
        pieces.append(segments[-1].text)
        segments, length = segments[:-1], length + len(segments[-1])
    # The order changes no count. With the widest first, the ring is never copied to widen it.
    pieces.sort(key=lambda piece: (-character_bytes(piece), piece.isascii()))
    return (*segments, TextIndex.over(SuffixArray(make_ring(pieces))))


def _merges(older: int, newer: int) -> bool:
    """Whether segments of these lengths should become one."""
    if older + newer > _LONGEST_MERGE:
        return False
    return older < _TAIL_LENGTH or newer >= max(_TAIL_LENGTH, older / _SEGMENT_RATIO)


def _pieces(messages: Iterable[str]) -> Iterator[str]:
    """The messages, each after a boundary. In a circular text, the first also ends the last."""
    batch, length = [""], 0
    for message in messages:
        if message:
            batch.append(message.replace(BOUNDARY, " "))
            length += len(message) + 1
        if length >= _PIECE_LENGTH:
            checkpoint()
            yield BOUNDARY.join(batch)
            batch, length = [""], 0
    if length:
        yield BOUNDARY.join(batch)


def _messages_in(segments: _Segments) -> Iterator[str]:
    for segment in segments:
        ring, start = segment.suffixes.ring, 0
        while start < len(segment):
            checkpoint()
            end = ring.index(BOUNDARY, min(start + _PIECE_LENGTH, len(segment)))
            yield from ring[start + 1 : end].split(BOUNDARY)
            start = end
