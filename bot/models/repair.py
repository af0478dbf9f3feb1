"""Filling in gaps for a member, and showing the result. Shared by `fix` and `garble`."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import compress, groupby

from bot.commands.admin.blocklist import refuse_blocked
from bot.errors import RefusalError
from bot.framework.command import Request
from bot.framework.sources import MODERN_ENGLISH, Choice, choose, selected, shared
from bot.models.runner import Snapshot
from bot.reply import Span, Style
from markov import Blocklist, Gap, restore

SURE = 0.8
_BLEEP = "*"


@dataclass(frozen=True)
class Repair:
    text: str
    gaps: Sequence[Gap]
    readings: Sequence[str]
    sources: str


def repair_sources(request: Request, corpus: str | None) -> list[Choice]:
    """The named corpus alone, or else the channel's source together with modern English."""
    if corpus is not None:
        return [choose(request, corpus)]
    english = shared(request, MODERN_ENGLISH)
    with suppress(RefusalError):  # A member who may not read history still gets English.
        if (own := selected(request)) and own != english:
            return [own, english]
    return [english]


def repair(snapshot: Snapshot, choices: Sequence[Choice], noisy: str, k: int | None) -> Repair:
    """`noisy` and the result are in the snapshot's symbols."""
    if len(choices) == 1:
        choices[0].require_text(snapshot.sources[0])
    _require_alphabet(snapshot, choices, noisy)
    try:
        # Members mostly type on one line, so a text with no line break is missing none.
        result = restore(snapshot.sources, noisy, k=k, line_breaks="\n" in noisy)
    except ValueError:
        raise RefusalError("{} has nothing to fill a gap with.", choices[0].label) from None
    text, gaps = _unblocked(result.text, result.gaps, snapshot.blocklist)
    refuse_blocked(snapshot, text)
    readings = [
        each for each in result.readings if each != text and not snapshot.blocklist.find(each)
    ]
    names = [choice.label for choice in compress(choices, result.weights)]
    return Repair(text, gaps, readings, " + ".join(names))


def marked(snapshot: Snapshot, text: str, styles: dict[int, Style]) -> tuple[Span, ...]:
    runs = groupby(range(len(text)), lambda position: styles.get(position, Style.PLAIN))
    return tuple(
        Span(snapshot.codec.decode("".join(text[position] for position in positions)), style)
        for style, positions in runs
    )


def _require_alphabet(snapshot: Snapshot, choices: Sequence[Choice], noisy: str) -> None:
    """Latin letters in a Russian word can look right, which is worse than no answer."""
    known = {char.lower() for source in snapshot.sources for char in source.followers("")}
    letters = [char.lower() in known for char in noisy if char.isalpha()]
    if 2 * sum(letters) < len(letters):
        raise RefusalError(
            "Most of those letters never occur in {}. Name a `corpus` in that language; a manager "
            "can add one with `/markov-admin upload`, or use `/markov-admin learn`.",
            " or ".join(choice.label for choice in choices),
        )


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
