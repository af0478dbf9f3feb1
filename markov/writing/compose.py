"""Text that is pleasant to read: the model's output, redrawn a sentence at a time until it is."""

from collections.abc import Sequence
from math import log2
from random import Random

from markov.blocklist import Blocklist
from markov.source import BOUNDARY, Source, opening, require_source
from markov.writing.drafts import Draft, Writer
from markov.writing.quality import (
    ends_sentence,
    has_sentences,
    is_balanced,
    quotes_a_message,
    trails_off,
)
from markov.writing.topic import distinctive_word, lead_up_to

_ENOUGH_TEXT = 150
_ENOUGH_LINES = 4
_SHORTEST_PASSAGE = 15
_RAMBLING_PASSAGE = 140
_LONGEST_PASSAGE = 220
# With an exact length, the last passage needs this much room to find the end of a word.
_LAST_PASSAGE_ROOM = 25
_ATTEMPTS_AT_STYLE = 25
_ATTEMPTS_PER_ORDER = 6
_ATTEMPTS_AT_ORDER_ZERO = 12


class CannotComposeError(ValueError):
    """Everything that the source can say is blocked or a quotation."""


def suitable_order(source: Source) -> int:
    """An order at which the source makes sense without reciting itself."""
    size = len(source)
    entropy = sum(count / size * log2(size / count) for count in source.followers("").values())
    # log2(size) / entropy is the length at which random text would stop repeating itself.
    return max(1, min(8, round(1.6 * log2(size + 1) / max(entropy, 4))))


def compose(
    source: Source,
    *,
    k: int,
    length: int | None = None,
    start: str = "",
    after: str = "",
    blend: Source | None = None,
    temperature: float = 1.0,
    words: bool = False,
    blocklist: Blocklist | None = None,
    rng: Random | None = None,
) -> str:
    """Exactly `length` characters, or else a few whole sentences or lines.

    The result begins with `start`, and carries on from `after` without repeating it.
    `blend` is a second source with an equal say. A `temperature` below 1 favours likely
    characters. `words` keeps to words that a source contains. The result holds no blocked
    word and no whole long message; where order k leaves no other way, a lower one is used.
    """
    require_source(source)
    if length is not None and length < len(start):
        raise ValueError("length is shorter than start")
    rng = rng or Random()
    sources = [source] if blend is None else [source, blend]
    composer = _Composer(sources, k, start, after, temperature, words, blocklist, rng)
    if length is not None:
        while len(composer.text) < length:
            composer.add_passage(length)
        return composer.text[:length]
    composer.add_passage()
    while len(composer.text) < _ENOUGH_TEXT and not composer.has_lines(_ENOUGH_LINES):
        composer.add_passage()
    return composer.text.rstrip()


def compose_reply(
    source: Source,
    said: str,
    *,
    k: int,
    blocklist: Blocklist | None = None,
    rng: Random | None = None,
) -> str:
    """One message or sentence, around a distinctive word of `said` if the source knows one."""
    rng, blocklist = rng or Random(), blocklist or Blocklist()
    word = distinctive_word(source, said, blocklist=blocklist)
    start = lead_up_to(source, word, k=k, rng=rng) if word else ""
    if word and (blocklist.find(start) or quotes_a_message(source, start)):
        start = word
    composer = _Composer([source], k, start, "", 1.0, True, blocklist, rng)
    composer.add_passage(finish_word=bool(word))
    return composer.text.strip()


class _Composer:
    def __init__(
        self,
        sources: Sequence[Source],
        k: int,
        start: str,
        after: str,
        temperature: float,
        words: bool,
        blocklist: Blocklist | None,
        rng: Random,
    ) -> None:
        if k < 0 or temperature <= 0 or not all(map(len, sources)):
            raise ValueError("k must be at least 0, temperature above 0, and no source empty")
        self._sources, self._k, self._given = sources, k, len(start)
        self._blocklist = blocklist or Blocklist()
        if self._blocklist.find(start):
            raise CannotComposeError("start holds a blocked word")
        self._has_sentences = [has_sentences(source) for source in sources]
        speaker = rng.randrange(len(sources))
        if not after:
            in_mid_text = start and not sources[speaker].boundary
            after = " " if in_mid_text else opening(sources[speaker], rng).replace(BOUNDARY, "\n")
        self._hidden = len(after)
        self._draft = Draft(after + start, speaker)
        self._writer = Writer(
            sources,
            rng=rng,
            temperature=temperature,
            words=words,
            blocklist=self._blocklist,
            hidden=self._hidden,
        )

    @property
    def text(self) -> str:
        return self._draft.text[self._hidden :]

    def has_lines(self, count: int) -> bool:
        return not any(self._has_sentences) and self.text.count("\n") >= count

    def add_passage(self, length: int | None = None, *, finish_word: bool = False) -> None:
        """Add a sentence or line: the first flawless draw, or else the least flawed."""
        written = len(self.text)
        # The caller's start is part of the first passage.
        begun = written if written > self._given else 0
        candidates: list[tuple[int, Draft]] = []
        refusals = 0
        while len(candidates) < _ATTEMPTS_AT_STYLE:
            draft = self._writer.extend(
                self._draft, k=self._k, until=lambda text: self._is_complete(text, written, length)
            )
            if length is None:
                draft = self._without_half_word(draft)
            shown = draft.text[self._hidden :]
            if self._is_forbidden(shown[:length], written):
                refusals += 1
                if candidates and refusals >= _ATTEMPTS_AT_STYLE:
                    break
                if not candidates and refusals >= _ATTEMPTS_PER_ORDER and self._k:
                    self._k, refusals = min(self._k - 1, self._k * 4 // 5), 0
                elif not candidates and refusals >= _ATTEMPTS_AT_ORDER_ZERO:
                    raise CannotComposeError("everything it can say is blocked or a quotation")
                continue
            flaws = self._flaws(shown, begun, length)
            flaws += 8 * (finish_word and _splits_word(shown, written))
            candidates.append((flaws, draft))
            if not flaws:
                break
        self._draft = min(candidates, key=lambda candidate: candidate[0])[1]

    def _is_complete(self, text: str, written: int, length: int | None) -> bool:
        shown = len(text) - self._hidden
        if length is not None and shown > length - _LAST_PASSAGE_ROOM:
            return shown > length  # One character more tells whether the last word is whole.
        return shown - written >= _LONGEST_PASSAGE or self._ends_passage(text)

    def _ends_passage(self, text: str) -> bool:
        if text[-1] == "\n" and not all(self._has_sentences):
            return len(self._sources) == 1 or text[-2:-1] not in (":", ",", ";")
        return any(self._has_sentences) and ends_sentence(text)

    def _without_half_word(self, draft: Draft) -> Draft:
        cut = draft.text.rfind(" ", len(self._draft.text) + _LONGEST_PASSAGE // 2)
        if cut < 0 or self._ends_passage(draft.text):
            return draft
        return draft._replace(text=draft.text[: cut + 1])

    def _is_forbidden(self, shown: str, written: int) -> bool:
        if self._blocklist.find(shown, max(0, written - _LONGEST_PASSAGE)):
            return True
        line_start = shown.rfind("\n", 0, written) + 1
        for line in shown[line_start:].split("\n"):
            given = max(0, self._given - line_start)
            if any(quotes_a_message(source, line, given) for source in self._sources):
                return True
            line_start += len(line) + 1
        return False

    def _flaws(self, shown: str, begun: int, length: int | None) -> int:
        if length is not None:
            return int(len(shown) > length and _splits_word(shown, length))
        passage = shown[begun:].strip()
        drawn = len(passage) - (0 if begun else self._given)
        return (
            4 * (not self._ends_passage(shown))
            + 2 * (not is_balanced(passage))
            + (len(passage) < _SHORTEST_PASSAGE or drawn > _RAMBLING_PASSAGE)
            + (passage in shown[:begun])
            + any(trails_off(source, passage) for source in self._sources)
        )


def _splits_word(text: str, position: int) -> bool:
    pair = text[max(0, position - 1) : position + 1].replace("'", "a")
    return len(pair) == 2 and pair.isalnum() and pair.lower() != pair.upper()
