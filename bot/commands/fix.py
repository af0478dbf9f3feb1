"""Filling in gaps: /markov fix, /markov garble, and "Fill in the gaps" on a message."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import compress, groupby
from random import getrandbits

from bot.errors import RefusalError
from bot.framework.command import LONGEST_CONTEXT, Action, Command, Option
from bot.framework.request import Press, Request
from bot.framework.sources import Choice, Sources, corpus_option
from bot.models.snapshot import Snapshot
from bot.models.tasks.repair import (
    GapsLeaveBlockedWordError,
    NoFillerError,
    NothingToGarbleError,
    Repair,
    UnknownAlphabetError,
    garble_and_repair,
    repair,
)
from bot.reply import Button, Reply, Span, Style, counted, say
from markov.repair.gaps import count_gaps

_SURE = 0.8
_WHOLE_READING = 30
_PLAIN = "plain"
_HAS_REMARK = "remark"

_UNFAMILIAR = "These are weak guesses: the language seems new to me."
_NAME_OR_ADD = (
    "{} Name a `corpus` in that language; a manager can add one with `/markov-admin upload`, or "
    "use `/markov-admin learn`."
)
_LEAVE_OUT = "{} Leave out `corpus`, or name one in that language."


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
    work = partial(repair, noisy=text, k=k, with_words=corpus is None)
    result = await _ask(request, sources, choices, work, lambda result: result, corpus)
    doubtful = sum(gap.probability < _SURE for gap in result.gaps)
    styles = {
        gap.position: Style.FILLED if gap.probability >= _SURE else Style.DOUBTFUL
        for gap in result.gaps
    }
    remark: tuple[Span, ...] = ()
    if not result.is_familiar:
        remark = say("\n" + (_NAME_OR_ADD if corpus is None else _LEAVE_OUT).format(_UNFAMILIAR))
    elif result.readings:
        remark = say("\nOr: {}", ", ".join(_difference(result, each) for each in result.readings))
    facts = [_labels(choices, result), counted(len(result.gaps), "gap")]
    facts += [f"{doubtful:,} doubtful"] if doubtful else []
    facts += [] if k is None else [f"k={k}"]
    copy = Button("Plain text", _PLAIN, _HAS_REMARK if remark else "")
    return Reply(_marked(result, styles) + remark, " · ".join(facts), (copy,))


async def _plain(request: Request, press: Press) -> Reply:
    """The repaired text without its marks, read back from the message above the button."""
    text = press.text.rpartition("\n")[0] if press.payload == _HAS_REMARK else press.text
    if not text:
        raise RefusalError("The file holds the text without marks.")
    return Reply((Span(text, Style.CODE),), private=True)


async def _garble(request: Request, sources: Sources, *, text: str, rate: int = 15) -> Reply:
    choices = _choices(request, sources, None)
    work = partial(garble_and_repair, text=text, rate=rate / 100, seed=getrandbits(64))
    garbled = await _ask(request, sources, choices, work, lambda garbled: garbled.repair, None)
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
    """The named corpus, or else the channel's source if it has one."""
    if corpus is not None:
        return [sources.choose(request, corpus)]
    with suppress(RefusalError):  # A member who may not read history still gets the word models.
        if own := sources.selected(request):
            return [own]
    return []


async def _ask[T](
    request: Request,
    sources: Sources,
    choices: Sequence[Choice],
    work: Callable[[Snapshot], T],
    repair_of: Callable[[T], Repair],
    corpus: str | None,
) -> T:
    def quotes(result: T) -> str:
        found = repair_of(result)
        return "\n".join(map("".join, [found.characters, *found.readings]))

    try:
        return await sources.ask(request, choices, work, quotes=quotes)
    except UnknownAlphabetError:
        if corpus is None:
            raise RefusalError(
                _NAME_OR_ADD.format("I have no word list for that script.")
            ) from None
        missing = _LEAVE_OUT.format("Most of those letters never occur in {}.")
        raise RefusalError(missing, choices[0].label) from None
    except NothingToGarbleError:
        raise RefusalError("I cannot knock anything out of that. Try some words.") from None
    except NoFillerError:
        raise RefusalError("{} has nothing to fill a gap with.", choices[0].label) from None
    except GapsLeaveBlockedWordError:
        raise RefusalError(
            "My gaps keep leaving a blocked word behind. Try a shorter text."
        ) from None


def _labels(choices: Sequence[Choice], result: Repair) -> str:
    language = result.language and (result.language if result.is_familiar else "Unknown language")
    labels = [choice.label for choice in compress(choices, result.weights)]
    return " + ".join(filter(None, [language, *labels]))


def _marked(result: Repair, styles: Mapping[int, Style]) -> tuple[Span, ...]:
    runs = groupby(enumerate(result.characters), lambda item: styles.get(item[0], Style.PLAIN))
    return tuple(Span("".join(char for _, char in run), style) for style, run in runs)


def _difference(result: Repair, reading: Sequence[str]) -> str:
    """Another reading on one line: whole if it is short, or else just the words that differ."""
    if len(reading) <= _WHOLE_READING:
        return _quoted(reading)
    words = re.finditer(r"\s*\S{1,20}|\s+", "".join(char[0] for char in reading))
    spans = [slice(*word.span()) for word in words]
    differing = [span for span in spans if reading[span] != result.characters[span]]
    start = differing[0].start
    span = slice(start, max(each.stop for each in differing if each.start < start + _WHOLE_READING))
    return f"{_quoted(reading[span])} for {_quoted(result.characters[span])}"


def _quoted(characters: Sequence[str]) -> str:
    return '"' + " ".join("".join(characters).split()) + '"'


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
                "corpus", "Use this alone. Default: the language's words, and this channel's source"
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
ACTIONS = (Action(_PLAIN, _plain),)
ON_MESSAGE = Command(
    "Fill in the gaps",
    "Run `fix` on a message: right-click or long-press it, then Apps",
    _fix,
    (Option("text", str, "The message", required=True, bounds=(0, 4000)),),
)
