"""Drawing characters one at a time, under the options that bend the exact model."""

import re
from bisect import bisect
from collections.abc import Callable, Sequence
from itertools import accumulate
from random import Random
from typing import NamedTuple

from markov.blocklist import Blocklist
from markov.source import BOUNDARY, Source, longest_known
from markov.text.segmenting import UNSPACED_SCRIPTS

# One of two blended sources hands over once it has written this much more than the other.
_TURN_LEAD = 20
_LONGEST_WORD = 60
_MOST_REWINDS = 200
_WORD_SO_FAR = re.compile(rf"(?:[^\W{UNSPACED_SCRIPTS}]|['’])*")


class Draft(NamedTuple):
    """Text under way. Here a line break stands for the boundary between messages."""

    text: str
    speaker: int = 0
    lead: int = 0
    """How many characters more the speaker has written than the other source."""


class Writer:
    """Extends drafts from one source, or from two that take turns."""

    def __init__(
        self,
        sources: Sequence[Source],
        *,
        rng: Random,
        temperature: float,
        words: bool,
        blocklist: Blocklist,
        hidden: int,
    ) -> None:
        self._sources = sources
        self._rng = rng
        self._exponent = 1 / temperature
        self._words = words
        self._blocklist = blocklist
        self._hidden = hidden
        self._tables: dict[tuple[int, str], tuple[str, list[float]]] = {}

    def extend(self, draft: Draft, *, k: int, until: Callable[[str], bool]) -> Draft:
        """Add characters until the text satisfies `until`, steering round blocked words."""
        text, speaker, lead = draft
        rewinds = stuck = furthest = 0
        while True:
            if len(self._sources) > 1:
                if self._hands_over(text, speaker, lead, k):
                    speaker, lead = 1 - speaker, -lead
                lead += 1
            # Where every path leads to a blocked word, shorter contexts offer more paths.
            text += self._draw(text, speaker, max(0, k - stuck // 4))
            if len(text) > furthest:
                stuck = 0
            blocked_at = self._blocked_at(text) if rewinds < _MOST_REWINDS else None
            if blocked_at is not None:
                rewinds, stuck, furthest = rewinds + 1, stuck + 1, max(furthest, len(text))
                text = text[: max(len(draft.text), blocked_at - stuck // 2)]
            elif until(text):
                return Draft(text, speaker, lead)

    def _draw(self, text: str, speaker: int, k: int) -> str:
        if self._words:
            k = max(k, _word_length(text) + 1)
        elif len(text) == self._hidden:
            k = max(k, 2)  # A beginning is natural only if the opening is seen.
        key = (speaker, _context(self._sources[speaker], text, k))
        if key not in self._tables:
            followers = longest_known(self._sources[speaker], key[1])
            chars, most = "".join(sorted(followers)), max(followers.values())
            weights = [(followers[char] / most) ** self._exponent for char in chars]
            self._tables[key] = chars.replace(BOUNDARY, "\n"), list(accumulate(weights))
        chars, bounds = self._tables[key]
        return chars[bisect(bounds, self._rng.random() * bounds[-1], hi=len(chars) - 1)]

    def _hands_over(self, text: str, speaker: int, lead: int, k: int) -> bool:
        """Whether the other source takes over: between words, and best on text it knows too."""
        overdue = lead - _TURN_LEAD
        # After "HAMLET:" and a line break, the other source would leave the speech empty.
        awkward = overdue >= 0 and (_word_length(text) or text.endswith((":\n", ";\n", ",\n")))
        if overdue < 0 or (awkward and overdue < _LONGEST_WORD):
            return False
        other = self._sources[1 - speaker]
        return other.count(_context(other, text, max(0, k - overdue // 4))) > 0

    def _blocked_at(self, text: str) -> int | None:
        if not self._blocklist.longest:
            return None
        shown = text[self._hidden :]
        match = self._blocklist.find(shown, max(0, len(shown) - self._blocklist.longest - 2))
        # A match at the very end may yet grow into a longer, innocent word.
        return self._hidden + match.start() if match and match.end() < len(shown) else None


def _context(source: Source, text: str, k: int) -> str:
    context = text[-k:] if k else ""
    if source.boundary and "\n" in context:
        return source.boundary + context.rpartition("\n")[2]
    return context


def _word_length(text: str) -> int:
    """The length of the unfinished word that ends the text."""
    word = _WORD_SO_FAR.match(text[: -_LONGEST_WORD - 1 : -1])
    return word.end() if word else 0
