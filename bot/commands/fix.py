"""Filling in gaps: /markov fix, /markov garble, and "Fill in the gaps" on a message."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import compress, groupby
from typing import TypeVar

from bot.errors import RefusalError
from bot.framework.command import LONGEST_CONTEXT, Command, Option
from bot.framework.request import Request
from bot.framework.sources import MODERN_ENGLISH, Choice, Sources, corpus_option
from bot.models.repair import (
    GapsLeaveBlockedWordError,
    NoFillerError,
    Repair,
    UnknownAlphabetError,
    garble_and_repair,
    repair,
)
from bot.models.snapshot import Snapshot
from bot.reply import Reply, Span, Style, counted, say
from markov.repair.gaps import count_gaps

T = TypeVar("T")

_SURE = 0.8
_SHORT_TEXT = 200
_WHOLE_READING = 40


async def _fix(
    request: Request,
    sources: Sources,
    *,
    text: str,
    k: int | None = None,
    corpus: str | None = None,
) -> Reply:
    if not count_gaps(text):
        raise RefusalError(
            "There is nothing to fill in. Put a `~` for each missing character, as in "
            "`/markov fix text:hello wor~d`."
        )
    choices = _choices(request, sources, corpus)
    work = partial(repair, noisy=text, k=k)
    result = await _ask(request, sources, choices, work, lambda result: result)
    doubtful = sum(gap.probability < _SURE for gap in result.gaps)
    styles = {
        gap.position: Style.FILLED if gap.probability >= _SURE else Style.DOUBTFUL
        for gap in result.gaps
    }
    spans = _marked(result, styles)
    if len(result.characters) <= _SHORT_TEXT:
        spans += (Span("\n"), Span(result.text, Style.CODE))
    if doubtful and (others := _other_readings(result)):
        spans += say("\nOr: {}", ", ".join(others))
    facts = [_labels(choices, result), counted(len(result.gaps), "gap")]
    facts += [f"{doubtful:,} doubtful"] if doubtful else []
    facts += [] if k is None else [f"k={k}"]
    return Reply(spans, " · ".join(facts))


async def _garble(request: Request, sources: Sources, *, text: str, rate: int = 15) -> Reply:
    choices = _choices(request, sources, None)
    work = partial(garble_and_repair, text=text, rate=rate / 100)
    garbled = await _ask(request, sources, choices, work, lambda garbled: garbled.repair)
    result = garbled.repair
    styles = {
        at: Style.FILLED if result.characters[at] == garbled.original[at] else Style.DOUBTFUL
        for at in (gap.position for gap in result.gaps)
    }
    right = sum(style is Style.FILLED for style in styles.values())
    return Reply(
        (
            Span(garbled.noisy + "\n"),
            *_marked(result, styles),
            *say("\n{:,} of {} filled rightly", right, counted(len(styles), "gap")),
        ),
        _labels(choices, result) + (" · misses are set apart" if right < len(styles) else ""),
    )


def _choices(request: Request, sources: Sources, corpus: str | None) -> list[Choice]:
    """The named corpus alone, or else the channel's source together with modern English."""
    if corpus is not None:
        return [sources.choose(request, corpus)]
    english = sources.shared(MODERN_ENGLISH)
    with suppress(RefusalError):  # A member who may not read history still gets English.
        if (own := sources.selected(request)) and own != english:
            return [own, english]
    return [english]


async def _ask(
    request: Request,
    sources: Sources,
    choices: Sequence[Choice],
    work: Callable[[Snapshot], T],
    repair_of: Callable[[T], Repair],
) -> T:
    def quotes(result: T) -> str:
        found = repair_of(result)
        return "\n".join(map("".join, [found.characters, *found.readings]))

    try:
        return await sources.ask(request, choices, work, quotes=quotes)
    except UnknownAlphabetError:
        raise RefusalError(
            "Most of those letters never occur in {}. Name a `corpus` in that language; a manager "
            "can add one with `/markov-admin upload`, or use `/markov-admin learn`.",
            " or ".join(choice.label for choice in choices),
        ) from None
    except NoFillerError:
        raise RefusalError("{} has nothing to fill a gap with.", choices[0].label) from None
    except GapsLeaveBlockedWordError:
        raise RefusalError(
            "My gaps keep leaving a blocked word behind. Try a shorter text."
        ) from None


def _labels(choices: Sequence[Choice], result: Repair) -> str:
    return " + ".join(choice.label for choice in compress(choices, result.weights))


def _marked(result: Repair, styles: Mapping[int, Style]) -> tuple[Span, ...]:
    runs = groupby(enumerate(result.characters), lambda item: styles.get(item[0], Style.PLAIN))
    return tuple(Span("".join(char for _, char in run), style) for style, run in runs)


def _other_readings(result: Repair) -> list[str]:
    """Each quoted whole if the text is short, or else just the words that differ."""
    others = []
    for reading in result.readings:
        if "".join(reading).lower() == result.text.lower():
            continue
        if len(reading) <= _WHOLE_READING:
            others.append(f'"{"".join(reading)}"')
            continue
        words = re.finditer(r"\s*\S{1,20}|\s+", "".join(char[0] for char in reading))
        spans = [slice(*word.span()) for word in words]
        differing = [span for span in spans if reading[span] != result.characters[span]]
        span = slice(differing[0].start, differing[-1].stop)
        theirs, ours = ("".join(each[span]).strip() for each in (reading, result.characters))
        others.append(f'"{theirs}" for "{ours}"')
    return others


COMMANDS = (
    Command(
        "markov fix",
        "Fill in the missing characters of a text",
        _fix,
        (
            Option(
                "text",
                str,
                r"Text with a ~ for each missing character; \~ is a real tilde",
                required=True,
                bounds=(1, 4000),
            ),
            Option("k", int, "The longest context to use", bounds=(0, LONGEST_CONTEXT)),
            corpus_option(
                "corpus", "Default: modern English, mixed with any source set for this channel"
            ),
        ),
        example="k:4 text:it w~s th~ bes~ of tim~s",
    ),
    Command(
        "markov garble",
        "Knock characters out of your text, then see how many the bot gets back",
        _garble,
        (
            Option("text", str, "Any text", required=True, bounds=(1, 1000)),
            Option("rate", int, "The percentage to knock out. Default: 15", bounds=(1, 100)),
        ),
        example="text:The quick brown fox jumps over the lazy dog",
    ),
)
ON_MESSAGE = Command(
    "Fill in the gaps",
    "Run `fix` on a message: right-click or long-press it, then Apps",
    _fix,
    (Option("text", str, "The message", required=True, bounds=(0, 4000)),),
)
