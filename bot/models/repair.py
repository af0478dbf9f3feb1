"""Filling in gaps, in plain text."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from bot.models.errors import BlockedWordError, ModelError
from bot.models.snapshot import Snapshot
from markov import Blocklist, Gap, restore
from markov.repair.gaps import garble

_BLEEP = "*"
_GARBLE_DRAWS = 200


class UnknownAlphabetError(ModelError):
    """Most of the text's letters occur in no source."""


class NoFillerError(ModelError):
    """No source has a character that may fill a gap."""


class GapsLeaveBlockedWordError(ModelError):
    pass


@dataclass(frozen=True)
class Repair:
    characters: Sequence[str]
    """The repaired text. A custom emoji is one item, and a gap's position is an index here."""
    gaps: Sequence[Gap]
    readings: Sequence[Sequence[str]]
    weights: Sequence[float]

    @property
    def text(self) -> str:
        return "".join(self.characters)


@dataclass(frozen=True)
class Garbled:
    original: Sequence[str]
    noisy: str
    repair: Repair


def repair(snapshot: Snapshot, *, noisy: str, k: int | None) -> Repair:
    noisy = snapshot.codec.encode(noisy)
    if len(snapshot.sources) == 1:
        snapshot.require_text()
    _require_alphabet(snapshot, noisy)
    try:
        # Members mostly type on one line, so a text with no line break is missing none.
        result = restore(snapshot.sources, noisy, k=k, line_breaks="\n" in noisy)
    except ValueError:
        raise NoFillerError from None
    blocklist = snapshot.blocklist
    text, gaps = _unblocked(result.text, result.gaps, blocklist)
    if blocklist.find(text):
        raise BlockedWordError
    readings = [each for each in result.readings if each != text and not blocklist.find(each)]
    return Repair(
        _characters(snapshot, text),
        gaps,
        [_characters(snapshot, each) for each in readings],
        result.weights,
    )


def garble_and_repair(snapshot: Snapshot, *, text: str, rate: float) -> Garbled:
    original, rng = snapshot.encode_unblocked(text), Random()
    # A gap can cut a blocked word out of an innocent one, and is then drawn again.
    for _ in range(_GARBLE_DRAWS):
        if not snapshot.blocklist.find(noisy := garble(original, rate=rate, rng=rng)):
            noisy = snapshot.codec.decode(noisy)
            repaired = repair(snapshot, noisy=noisy, k=None)
            return Garbled(_characters(snapshot, original), noisy, repaired)
    raise GapsLeaveBlockedWordError


def _characters(snapshot: Snapshot, text: str) -> list[str]:
    return list(map(snapshot.codec.decode, text))


def _require_alphabet(snapshot: Snapshot, noisy: str) -> None:
    """Latin letters in a Russian word can look right, which is worse than no answer."""
    known = {char.lower() for source in snapshot.sources for char in source.followers("")}
    letters = [char.lower() in known for char in noisy if char.isalpha()]
    if 2 * sum(letters) < len(letters):
        raise UnknownAlphabetError


def _unblocked(text: str, gaps: Sequence[Gap], blocklist: Blocklist) -> tuple[str, list[Gap]]:
    """Undo each blocked word by the likeliest change to one of its gaps, or else by a bleep."""
    by_position = {gap.position: gap for gap in gaps}
    searched = 0
    while match := blocklist.find(text, searched):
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
