"""Building a text passage by passage. Each is a sentence or a line, chosen among drafts."""

from collections.abc import Callable, Sequence
from itertools import cycle
from random import Random

from markov.source import BOUNDARY, Source, opening
from markov.text import SENTENCE_MARKS, ends_sentence, is_character_boundary, is_word_character
from markov.writing.drafts import Draft, Drafter
from markov.writing.drawing import needs_no_space
from markov.writing.errors import CannotComposeError, TooLittleTextError
from markov.writing.options import MESSAGE, SENTENCE, Options
from markov.writing.quality import (
    has_sentences,
    has_unwrapped_paragraphs,
    holds_heading,
    open_brackets,
    quotes_a_message,
    repeats_itself,
    trails_off,
)
from markov.writing.ranking import best, copied_words
from markov.writing.turns import Turn

# Lengths in characters.
_SHORTEST_PASSAGE = 15
_RAMBLING_PASSAGE = 140
_LONGEST_PASSAGE = 220
# With an exact length, the last passage needs this much room to find the end of a word.
_LAST_PASSAGE_ROOM = 25
# Drafts carry this much of the text before them: enough for the longest chat message.
_CARRIED_TEXT = 4000
_PARAGRAPHS_PER_HEADING = 2

# Lengths in words.
_FEWEST_WORDS = 6
# A message that has this many may stop at the end of a sentence.
_ENOUGH_WORDS = 10
_MOST_COPIED_SHARE = 2 / 3

# Effort is counted in characters drafted.
_EFFORT_AT_EXACT_LENGTH = 1100
_EFFORT_PER_STEP = 3
_ATTEMPTS_AT_STYLE = 30
_ATTEMPTS_AT_COPYING = 15
_ATTEMPTS_AT_NOVELTY = 150
_ATTEMPTS_PER_ORDER = 6
_ATTEMPTS_AT_ORDER_ZERO = 12


class Composer:
    """A text under way, which begins with `start` and carries on from `after`."""

    def __init__(
        self,
        options: Options,
        rng: Random,
        *,
        start: str = "",
        after: str = "",
        length: int | None = None,
    ) -> None:
        if options.blocklist.find(start):
            raise CannotComposeError("start holds a blocked word")
        self.text = start
        self._options, self._length, self._given = options, length, len(start)
        self._k, self._rng = options.k, rng
        self._turn = Turn.first(options.weights, rng)
        self._has_sentences = [has_sentences(source) for source in options.sources]
        self._form = MESSAGE if self.writes_lines else SENTENCE
        self._drafter = Drafter(options, self._form, rng)
        is_unwrapped = all(map(has_unwrapped_paragraphs, options.sources))
        self._paragraph_break = "\n" if is_unwrapped else "\n\n"
        speaker = options.sources[self._turn.speaker]
        self._opens_mid_sentence = after[-1:] not in ("", "\n") and not ends_sentence(after)
        if not after:
            in_mid_text = start and not speaker.boundary
            after = " " if in_mid_text else _opening(speaker, rng)
        self._after = after[-_CARRIED_TEXT:]
        # Places in the current drafts: where the visible text, the passage and the new text begin.
        self._shown = self._passage = self._drawn = 0

    @property
    def writes_lines(self) -> bool:
        return not any(self._has_sentences)

    def add_passage(
        self, *, leads: Sequence[str] = ("",), refuses: Callable[[str], bool] = lambda _: False
    ) -> None:
        """Add the best of the least flawed drafts. With `k`, the first without a flaw will do.

        Each draft opens with one of `leads`. None is taken whose passage `refuses` is true of.
        """
        carried = self.text[-_CARRIED_TEXT:]
        before = self._after + carried if carried == self.text else carried
        self._shown, self._drawn = len(before) - len(carried), len(before)
        # The caller's start is part of the first passage.
        self._passage = self._drawn if len(self.text) > self._given else self._shown
        beginnings = [self._drafter.begin(before, self._turn, lead=lead) for lead in leads]
        candidates = self._candidates(beginnings, refuses)
        fewest = 0
        if self._k is None and self.writes_lines:
            # A small source has few good short drafts, and they would win time after time.
            fewest = self._rng.randint(_FEWEST_WORDS, _ENOUGH_WORDS)
        while True:
            long_enough = [each for each in candidates if each.words >= fewest] or candidates
            draft = best(long_enough, self._options, self._form, start=self._passage)
            if draft is candidates[0] or self._is_allowed(draft, refuses):
                break
            candidates.remove(draft)
        self.text += self._fitted(draft.text)[self._drawn :]
        self._turn = draft.steps[-1].turn

    def _candidates(self, beginnings: list[Draft], refuses: Callable[[str], bool]) -> list[Draft]:
        """The least flawed drafts. Only the first is known to be allowed, which is slow to tell."""
        candidates: list[Draft] = []
        fewest_flaws = refusals = 0
        effort, run_lengths = self._effort(), list(self._form.run_lengths)
        if self._passage < self._drawn:
            # Few drafts can follow a rare start, and the same one would win every request.
            run_lengths = [self._rng.randint(1, max(run_lengths))]
        for attempt, beginning in enumerate(cycle(beginnings)):
            if candidates and effort <= 0 and (not fewest_flaws or attempt >= _ATTEMPTS_AT_STYLE):
                break
            is_going_well = attempt < _ATTEMPTS_AT_COPYING or (candidates and not fewest_flaws)
            draft = self._drafter.extend(
                beginning,
                k=self._k,
                hidden=self._shown,
                until=self._is_complete,
                longest_run=self._rng.choice(run_lengths) if is_going_well else 1,
            )
            steps = len(draft.steps) - len(beginning.steps)
            effort -= len(draft.text) - len(beginning.text) + _EFFORT_PER_STEP * (steps + 1)
            flaws = self._flaws(draft)
            if candidates and flaws >= fewest_flaws:
                if flaws == fewest_flaws:
                    candidates.append(draft)
            elif self._is_allowed(draft, refuses):
                candidates, fewest_flaws = [draft], flaws
            elif not candidates:
                refusals = self._after_refusal(refusals + 1)
        return candidates if self._k is None else candidates[:1]

    def _is_allowed(self, draft: Draft, refuses: Callable[[str], bool]) -> bool:
        text = self._fitted(draft.text)
        only_padding = text[self._shown :].isspace() and not draft.text.startswith(text)
        return not (only_padding or self._is_forbidden(text) or refuses(text[self._passage :]))

    def _effort(self) -> int:
        if self._k is not None:
            return 0
        return self._form.effort if self._length is None else _EFFORT_AT_EXACT_LENGTH

    def _after_refusal(self, refusals: int) -> int:
        """Lower the order, or give up, when nothing is allowed. Gives the refusals that stand."""
        if self._k is None:
            if refusals >= _ATTEMPTS_AT_NOVELTY:
                raise TooLittleTextError("the source has too little text to say anything new")
        elif self._k and refusals >= _ATTEMPTS_PER_ORDER:
            self._k = self._k * 4 // 5
            return 0
        elif refusals >= _ATTEMPTS_AT_ORDER_ZERO:
            raise CannotComposeError("everything it can say is blocked or a quotation")
        return refusals

    @property
    def _limit(self) -> int | None:
        """Where drafts are cut, to make the text its exact length."""
        return None if self._length is None else self._drawn + self._length - len(self.text)

    def _is_complete(self, draft: Draft) -> bool:
        text, limit = draft.text, self._limit
        if limit is not None and len(text) > limit - _LAST_PASSAGE_ROOM:
            return len(text) > limit  # One character more tells whether the last word is whole.
        drawn = len(text) - self._drawn
        if not (text[-1].isspace() or needs_no_space(text[-1])):
            return drawn >= 2 * _LONGEST_PASSAGE
        is_too_long = drawn >= _LONGEST_PASSAGE or draft.words > self._form.most_words
        return is_too_long or self._has_ended(draft)

    def _has_ended(self, draft: Draft) -> bool:
        text = draft.text
        if text[-1] == "\n" and not all(self._has_sentences):
            return len(self._has_sentences) == 1 or text[-2:-1] not in (":", ",", ";")
        if self.writes_lines and draft.words < _ENOUGH_WORDS:
            return False
        if not ends_sentence(text) or not text[self._drawn :].strip():
            return False
        # A quotation may hold several sentences.
        return not open_brackets(text[self._passage :])

    def _fitted(self, text: str) -> str:
        """The text at its exact length, if it has one. Spaces stand in for what cannot be split."""
        limit = self._limit
        if limit is None or len(text) <= limit:
            return text
        ends = [
            end for end in range(limit, self._drawn - 1, -1) if is_character_boundary(text, end)
        ]
        if self._k is None:
            ends = [e for e in ends if e > self._shown and not _splits_word(text, e)] or ends
        return text[: ends[0] if ends else self._drawn].ljust(limit)

    def _is_forbidden(self, text: str) -> bool:
        shown, sources = text[self._shown :], self._options.sources
        written = self._drawn - self._shown
        if self._options.blocklist.find(shown, max(0, written - _LONGEST_PASSAGE)):
            return True
        is_last = self._limit is not None and len(text) >= self._limit
        if self._k is None and not is_last:
            passage = text[self._passage :].strip()
            # There may be only one way to end the caller's sentence.
            must_be_new = self.text or not self._opens_mid_sentence
            if must_be_new and any(source.count(passage) for source in sources):
                return True
            # With no length to reach, it is better to stop than to go on through a heading.
            may_stop = self._length is None and len(self.text) > self._given
            if may_stop and holds_heading(passage, self._paragraph_break):
                return True
        line_start = shown.rfind("\n", 0, written) + 1
        given = self._given - (len(self.text) - written)
        for line in shown[line_start:].split("\n"):
            if any(quotes_a_message(s, line.rstrip(), max(0, given - line_start)) for s in sources):
                return True
            line_start += len(line) + 1
        return False

    def _flaws(self, draft: Draft) -> int:
        """The sum of what would put a reader off, with more for what is worse."""
        text, limit = draft.text, self._limit
        if limit is not None and len(text) > limit:
            is_uneven = self._k is None and text[limit - 1].isspace()
            return 2 * (not is_character_boundary(text, limit)) + (
                is_uneven or _splits_word(text, limit)
            )
        if limit is not None and self._k is not None:
            return 0
        passage = text[self._passage :].strip()
        flaws = (
            4 * (not self._has_ended(draft))
            + 2 * (open_brackets(passage) != 0)
            + 3 * holds_heading(passage, self._paragraph_break)
            + (passage in text[self._shown : self._passage])
            + any(trails_off(source, passage) for source in self._options.sources)
        )
        if self._k is not None:
            is_long = len(text) - self._drawn > _RAMBLING_PASSAGE
            return flaws + (len(passage) < _SHORTEST_PASSAGE or is_long)
        words = draft.words + len(text[self._passage : self._drawn].split())
        turn = draft.steps[-1].turn
        return (
            flaws
            + (words < _FEWEST_WORDS)
            + 2 * (not draft.words or copied_words(draft) / draft.words > _MOST_COPIED_SHARE)
            + (not self.writes_lines and text[self._passage : self._passage + 1].islower())
            + repeats_itself(text[self._drawn :])
            + (turn.overdue >= 0 and max(turn.written) == sum(turn.written))
        )


def _opening(source: Source, rng: Random) -> str:
    """A context that a message, paragraph or sentence follows."""
    context = opening(source, rng).replace(BOUNDARY, "\n")
    if context == "\n\n" and has_unwrapped_paragraphs(source):
        # In a book with a paragraph to each line, blank lines come only before headings.
        counts = [source.count(mark + "\n") for mark in SENTENCE_MARKS]
        if sum(counts) > _PARAGRAPHS_PER_HEADING * source.count(context):
            return rng.choices(SENTENCE_MARKS, counts)[0] + "\n"
    return context


def _splits_word(text: str, position: int) -> bool:
    pair = text[max(0, position - 1) : position + 1]
    return len(pair) == 2 and all(
        (is_word_character(char) or char in "'’") and not needs_no_space(char) for char in pair
    )
