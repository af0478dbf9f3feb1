"""Filling in gaps, in plain text."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from bot.models.errors import BlockedWordError, ModelError
from bot.models.snapshot import Snapshot
from bot.models.tasks.languages import words_for
from markov import Blocklist, Gap, restore
from markov.checkpoints import checkpoint
from markov.repair.gaps import count_gaps, garble
from markov.repair.languages import knows_alphabet

_BLEEP = "*"
_GARBLE_DRAWS = 200
_READINGS = 2
_CONTENDER = 0.2


class UnknownAlphabetError(ModelError):
    """Most of the text's letters occur in no source, and in no word list that may be used."""


class NoFillerError(ModelError):
    """No source has a character that may fill a gap."""


class NothingToGarbleError(ModelError):
    """Every character is one that must stay whole."""


class GapsLeaveBlockedWordError(ModelError):
    pass


@dataclass(frozen=True)
class Repair:
    characters: Sequence[str]
    """The repaired text. A custom emoji is one item, and a gap's position is an index here."""
    gaps: Sequence[Gap]
    readings: Sequence[Sequence[str]]
    """Up to two other texts that are nearly as likely."""
    weights: Sequence[float]
    language: str | None
    is_familiar: bool

    @property
    def text(self) -> str:
        return "".join(self.characters)


@dataclass(frozen=True)
class Garbled:
    original: Sequence[str]
    noisy: str
    repair: Repair


def repair(snapshot: Snapshot, *, noisy: str, k: int | None, with_words: bool) -> Repair:
    """Without word models, the snapshot's one source is used alone."""
    if not with_words:
        snapshot.require_text()
    return _repair(snapshot, snapshot.codec.encode(noisy), k, with_words, _READINGS)


def garble_and_repair(snapshot: Snapshot, *, text: str, rate: float, seed: int) -> Garbled:
    """The seed keeps the gaps, and so the language, the same if the work starts again."""
    original, rng = snapshot.encode_unblocked(text), Random(seed)
    # A gap can cut a blocked word out of an innocent one, and is then drawn again.
    for _ in range(_GARBLE_DRAWS):
        checkpoint()
        noisy = garble(original, rate=rate, rng=rng)
        if not count_gaps(noisy):
            raise NothingToGarbleError
        if not snapshot.blocklist.find(noisy):
            repaired = _repair(snapshot, noisy, None, True, 0)
            return Garbled(_characters(snapshot, original), snapshot.codec.decode(noisy), repaired)
    raise GapsLeaveBlockedWordError


def _repair(
    snapshot: Snapshot, noisy: str, k: int | None, with_words: bool, readings: int
) -> Repair:
    sources, blocklist = snapshot.sources, snapshot.blocklist
    words = words_for(snapshot, noisy) if with_words else None
    if not words and not knows_alphabet(sources, noisy):
        raise UnknownAlphabetError
    try:
        # Members mostly type on one line, so a text with no line break is missing none.
        result = restore(
            sources, noisy, words=words, k=k, line_breaks="\n" in noisy, readings=readings
        )
    except ValueError:
        raise NoFillerError from None
    text, gaps = _unblocked(result.text, result.gaps, blocklist)
    if blocklist.find(text):
        raise BlockedWordError
    others = [
        _characters(snapshot, each)
        for each in result.readings
        if each.lower() != text.lower()
        and _contends(each, result.gaps)
        and not blocklist.find(each)
    ]
    characters = _characters(snapshot, text)
    return Repair(characters, gaps, others, result.weights, result.language, result.familiar)


def _contends(reading: str, gaps: Sequence[Gap]) -> bool:
    return any(
        char == reading[gap.position] and chance >= _CONTENDER
        for gap in gaps
        for char, chance in gap.runners_up
    )


def _characters(snapshot: Snapshot, text: str) -> list[str]:
    return list(map(snapshot.codec.decode, text))


def _unblocked(text: str, gaps: Sequence[Gap], blocklist: Blocklist) -> tuple[str, list[Gap]]:
    """Undo each blocked word by the likeliest change to one of its gaps, or else by a bleep."""
    by_position = {gap.position: gap for gap in gaps}
    searched = 0
    while match := blocklist.find(text, searched):
        checkpoint()
        # A gap just outside the word can undo it too, by making it a longer one.
        near = [
            by_position[at] for at in range(match.start() - 1, match.end() + 1) if at in by_position
        ]
        changes = [(chance, gap.position, char) for gap in near for char, chance in gap.runners_up]
        changes += [(0.0, gap.position, _BLEEP) for gap in near]
        for chance, position, char in sorted(changes, reverse=True):
            changed = text[:position] + char + text[position + 1 :]
            remaining = blocklist.find(changed, max(0, position - blocklist.longest))
            if remaining is None or remaining.start() > match.end():
                text, by_position[position] = changed, Gap(position, char, chance, ())
                break
        searched = match.end()
    return text, list(by_position.values())
