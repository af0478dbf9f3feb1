"""Extending a draft a step at a time: by a character at order k, or else by a word."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from markov.checkpoints import checkpoint
from markov.source import opening
from markov.text import characters, ends_sentence, is_word_character
from markov.writing.drawing import LONGEST_WORD, Sampler, needs_no_space
from markov.writing.errors import CannotComposeError
from markov.writing.options import Form, Options
from markov.writing.turns import Turn

_REMEMBERED_CONTEXT = 80
_FREE_REWINDS = 600
# Each character that is kept earns this many more.
_REWINDS_PER_CHARACTER = 0.5
# A source that is this late in handing over does so whatever the context.
_LATEST_HANDOVER = 30
_HURRIED_HANDOVERS = 0.15


class Step(NamedTuple):
    """A draft's state after one more character or word."""

    end: int
    turn: Turn
    words: float = 0
    """Words so far. A character of an unspaced script is part of one."""
    run_start: int = 0
    """The index of the step after which the text is copied from the source in one piece."""
    run_count: int = 0
    """How often that piece occurs."""


class Draft(NamedTuple):
    text: str
    steps: Sequence[Step]
    first: int
    """The index of the last step that only gives context."""

    @property
    def words(self) -> float:
        return self.steps[-1].words - self.steps[self.first].words


class Drafter:
    """Writes the drafts of one request, and steers them round blocked words."""

    def __init__(self, options: Options, form: Form, rng: Random) -> None:
        self._options, self._form, self._rng = options, form, rng
        self._samplers = [
            Sampler(source, temperature=options.temperature, rng=rng) for source in options.sources
        ]
        self._rewinds_left: float = _FREE_REWINDS

    def begin(self, text: str, turn: Turn, *, lead: str = "") -> Draft:
        """A draft that carries on from `text`. `lead` follows, and counts as if it were drawn."""
        if self._options.k is not None:
            return Draft(text + lead, [Step(len(text + lead), turn)], 0)
        steps = [Step(_context_start(text), turn)]
        for end in _word_ends(text, steps[0].end):
            words = steps[-1].words + self._size(text[steps[-1].end : end], turn)
            steps.append(Step(end, turn, words, len(steps)))
        first, text = len(steps) - 1, text + lead
        for end in _word_ends(text, steps[-1].end):
            steps.append(self._word_step(text[:end], steps, turn))
        return Draft(text, steps, first)

    def extend(
        self,
        draft: Draft,
        *,
        k: int | None,
        hidden: int,
        until: Callable[[Draft], bool],
        longest_run: int,
    ) -> Draft:
        """Add to the draft until it satisfies `until`. No one sees its first `hidden` characters.

        Once it has copied `longest_run` words in one piece, it takes every chance to leave them.
        Raises `CannotComposeError` once the request has met too many blocked words.
        """
        text, steps = draft.text, list(draft.steps)
        stuck = furthest = 0
        while True:
            checkpoint()
            turn, before = self._next_turn(text, steps, k), len(text)
            if k is None and longest_run <= 1 and self._rng.random() < _HURRIED_HANDOVERS:
                # A source with next to no text can leave a run only by handing over.
                turn = turn.handed_over()
            sampler = self._samplers[turn.speaker]
            # Where every path leads to a blocked word, shorter contexts offer more paths.
            if k is None:
                text += self._next_word(sampler, text, steps, longest_run, stuck)
                steps.append(self._word_step(text, steps, turn.after(len(text) - before)))
            else:
                text += sampler.character(text, self._order(text, k - stuck // 4, hidden))
                steps.append(Step(len(text), turn.after(len(text) - before)))
            if len(text) > furthest + LONGEST_WORD // 4:
                stuck = 0
            if (blocked_at := self._blocked_at(text, hidden, before)) is not None:
                self._rewinds_left -= 1
                if self._rewinds_left < 0:
                    raise CannotComposeError("nearly everything it can say is blocked")
                stuck, furthest = stuck + 1, max(furthest, blocked_at)
                while len(steps) > len(draft.steps) and steps[-1].end > blocked_at - stuck // 2:
                    steps.pop()
                text = text[: max(len(draft.text), steps[-1].end)]
            elif until(result := Draft(text, steps, draft.first)):
                self._rewinds_left += _REWINDS_PER_CHARACTER * (len(text) - len(draft.text))
                return result

    def _order(self, text: str, k: int, hidden: int) -> int:
        if self._options.words:
            return max(k, _unfinished_word(text) + 1)
        # A beginning is natural only if the opening is seen.
        return max(k, 2 if len(text) == hidden else 0)

    def _next_word(
        self, sampler: Sampler, text: str, steps: list[Step], longest_run: int, stuck: int
    ) -> str:
        last = steps[-1]
        if longest_run <= 1 and not last.run_count and text.endswith("\n"):
            # The line before may be known to lead only to one that cannot be varied.
            line_break = text[len(text.rstrip()) :]
            if sampler.count(line_break):
                return sampler.word(line_break)
        leaves_run = last.words - steps[last.run_start].words >= longest_run
        needed = last.run_count + 1 if leaves_run else 1
        plenty = needed + self._form.spare_occurrences
        # Whichever of two contexts is the likelier to settle the choice is looked up first.
        has_choice = last.run_count >= plenty
        context = _last_words(text, steps, 2)
        if (
            stuck < 2
            and (has_choice or sampler.count(context) >= plenty)
            and sampler.count(longer := _last_words(text, steps, 3)) >= plenty
        ):
            context = longer
        elif stuck >= 4 or sampler.count(context) < needed:
            context = _last_words(text, steps, 1 if stuck < 12 else 0)
            if context.endswith(", ") and not sampler.count(context):
                context = ", "
            while not sampler.count(context):
                context = context[1:]
        if last.end < len(text):
            return self._rest_of_word(sampler, text[last.end :], context)
        if not context:
            source = self._options.sources[self._samplers.index(sampler)]
            context = " " if sampler.count(" ") else opening(source, self._rng)
            return sampler.word(context) if text[-1:].isspace() or not text else " "
        return sampler.word(context)

    @staticmethod
    def _rest_of_word(sampler: Sampler, given: str, context: str) -> str:
        """What follows a caller's last word, which stays as it is: no more than punctuation."""
        rest = sampler.word(context) if context.endswith(given) else " "
        opens_word = (
            not any(map(is_word_character, given)) and context[: -len(given)][-1:].isspace()
        )
        is_whole = context.endswith(given) and not any(map(is_word_character, rest))
        if opens_word or is_whole:
            return rest
        # Nothing is known to follow this word, but what follows a comma fits after any clause.
        is_unknown = given[-1].isalnum() and not any(
            sampler.count(f" {form} ") for form in (given, given.lower())
        )
        return ", " if is_unknown and sampler.count(", ") else " "

    def _word_step(self, text: str, steps: list[Step], turn: Turn) -> Step:
        last, sampler = steps[-1], self._samplers[turn.speaker]
        run_start = last.run_start
        begins = steps[run_start].end
        run = text[begins : last.end].rstrip()
        count = sampler.count_extended(run, text[begins + len(run) :].rstrip())
        if not count:
            run_start, count = _new_run(sampler, text, steps, after=run_start)
        words = last.words + self._size(text[last.end :], turn)
        return Step(len(text), turn, words, run_start, count)

    def _size(self, word: str, turn: Turn) -> float:
        if word[-1].isspace():
            return 0 if word.isspace() else 1
        # The source's order, in characters, then reaches as far back as two words do.
        return 2 / max(2, self._samplers[turn.speaker].order)

    def _next_turn(self, text: str, steps: list[Step], k: int | None) -> Turn:
        """Another source takes over between words, and best on text that it knows too."""
        turn = steps[-1].turn
        if (overdue := turn.overdue) < 0:
            return turn
        in_word = steps[-1].end < len(text) if k is None else _unfinished_word(text)
        # After "HAMLET:" and a line break, the other source would leave the speech empty.
        if (in_word or text.endswith((":\n", ";\n", ",\n"))) and overdue < LONGEST_WORD:
            return turn
        following = turn.handed_over()
        if k is None:
            context = _last_words(text, steps, 1 if overdue < _LATEST_HANDOVER else 0)
        else:
            context = text[max(0, len(text) - k + int(overdue) // 4) :]
        known = self._samplers[following.speaker].count(context)
        return following if known or overdue > 2 * LONGEST_WORD or len(context) == 1 else turn

    def _blocked_at(self, text: str, hidden: int, new: int) -> int | None:
        """Where a blocked word begins that the text from `new` on has completed."""
        blocklist = self._options.blocklist
        if not blocklist:
            return None
        shown = text[hidden:]
        match = blocklist.find(shown, max(0, new - hidden - blocklist.longest - 1))
        # A match at the very end may yet grow into a longer, innocent word.
        return hidden + match.start() if match and match.end() < len(shown) else None


def _new_run(sampler: Sampler, text: str, steps: list[Step], *, after: int) -> tuple[int, int]:
    """The first step past `after` from which the text occurs in the source, and how often."""

    def count_from(step: int) -> int:
        return sampler.count(text[steps[step].end :].rstrip()) if step < len(steps) else 0

    # Two runs mostly share two words, so the search goes out from there.
    start = max(after + 1, len(steps) - 3)
    if count := count_from(start):
        while start - 1 > after and (longer := count_from(start - 1)):
            start, count = start - 1, longer
    while not count and start < len(steps):
        count = count_from(start := start + 1)
    return start, count


def _context_start(text: str) -> int:
    """A new sentence sees only the punctuation before it, or its drafts would all open alike."""
    earliest, start = max(0, len(text) - _REMEMBERED_CONTEXT), len(text)
    if not ends_sentence(text):
        return earliest
    while start > earliest and not is_word_character(text[start - 1]):
        start -= 1
    return start


def _word_ends(text: str, start: int) -> list[int]:
    """Where `Sampler.word` would have stopped in the text."""
    ends = []
    for character in characters(text[start:]):
        start += len(character)
        if character.isspace() or needs_no_space(character[0]):
            ends.append(start)
    return ends


def _last_words(text: str, steps: list[Step], count: int) -> str:
    """The text's last words, with the whitespace before them that shows the first to be whole."""
    # Sizes are fractions, whose sums are not exact.
    limit = steps[-1].words - count + 1e-6 + (steps[-1].end < len(text))
    index = len(steps) - 1
    while index and steps[index].words > limit:
        index -= 1
    start = steps[index].end
    return text[start - 1 if start and text[start - 1].isspace() else start :]


def _unfinished_word(text: str) -> int:
    """The length of the word that ends the text."""
    length = 0
    for char in text[: -LONGEST_WORD - 1 : -1]:
        if needs_no_space(char) or not (is_word_character(char) or char in "'’"):
            break
        length += 1
    return length
