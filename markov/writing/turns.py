"""Whose turn it is, when several sources write one text."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

# A source hands over once it is this many characters ahead of its share.
_LEAD = 10


class Turn(NamedTuple):
    speaker: int
    shares: tuple[float, ...]
    written: tuple[int, ...]
    """Characters by each source so far."""

    @classmethod
    def first(cls, weights: Sequence[float], rng: Random) -> Turn:
        (speaker,) = rng.choices(range(len(weights)), weights)
        return cls(speaker, tuple(each / sum(weights) for each in weights), (0,) * len(weights))

    @property
    def overdue(self) -> float:
        """How many characters ago the speaker's turn ended; negative while it lasts."""
        if (share := self.shares[self.speaker]) == 1:
            return -1
        return (self._lead(self.speaker) - _LEAD) / (1 - share)

    def after(self, characters: int) -> Turn:
        if len(self.written) == 1:
            return self
        written = list(self.written)
        written[self.speaker] += characters
        return self._replace(written=tuple(written))

    def handed_over(self) -> Turn:
        """The turn of whichever other source is furthest behind its share."""
        others = [each for each in range(len(self.shares)) if each != self.speaker]
        return self._replace(speaker=min(others, key=self._lead, default=self.speaker))

    def _lead(self, speaker: int) -> float:
        return self.written[speaker] - self.shares[speaker] * sum(self.written)
