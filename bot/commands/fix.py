"""/markov fix, and "Fill in the gaps" on a message."""

import re

from bot.errors import RefusalError
from bot.framework.command import Command, Option, Request
from bot.framework.sources import consult, corpus_option
from bot.framework.whitespace import LONGEST_CONTEXT
from bot.models.repair import SURE, Repair, marked, repair, repair_sources
from bot.models.runner import Snapshot
from bot.reply import Reply, Span, Style, counted, say
from markov.repair.gaps import count_gaps

_SHORT_TEXT = 200
_WHOLE_READING = 40


async def _fix(
    request: Request, *, text: str, k: int | None = None, corpus: str | None = None
) -> Reply:
    if not count_gaps(text):
        raise RefusalError(
            "There is nothing to fill in. Put a `~` for each missing character, as in "
            "`/markov fix text:hello wor~d`."
        )
    choices = repair_sources(request, corpus)

    def work(snapshot: Snapshot) -> Reply:
        result = repair(snapshot, choices, snapshot.codec.encode(text), k)
        doubtful = sum(gap.probability < SURE for gap in result.gaps)
        styles = {
            gap.position: Style.FILLED if gap.probability >= SURE else Style.DOUBTFUL
            for gap in result.gaps
        }
        spans = marked(snapshot, result.text, styles)
        if len(result.text) <= _SHORT_TEXT:
            spans += (Span("\n"), Span(snapshot.codec.decode(result.text), Style.CODE))
        if doubtful and (others := _other_readings(result)):
            spans += say("\nOr: {}", snapshot.codec.decode(", ".join(others)))
        facts = [result.sources, counted(len(result.gaps), "gap")]
        facts += [f"{doubtful:,} doubtful"] if doubtful else []
        facts += [] if k is None else [f"k={k}"]
        return Reply(spans, " · ".join(facts))

    return await consult(request, choices, work)


def _other_readings(result: Repair) -> list[str]:
    """Each quoted whole if the text is short, or else just the words that differ."""
    others = []
    for reading in result.readings:
        if reading.lower() == result.text.lower():
            continue
        if len(reading) <= _WHOLE_READING:
            others.append(f'"{reading}"')
            continue
        words = re.finditer(r"\s*\S{1,20}|\s+", reading)
        differing = [word for word in words if word[0] != result.text[word.start() : word.end()]]
        span = slice(differing[0].start(), differing[-1].end())
        others.append(f'"{reading[span].strip()}" for "{result.text[span].strip()}"')
    return others


_TEXT = Option(
    "text", str, r"Text with a ~ for each missing character; \~ is a real tilde", True, (1, 4000)
)
COMMANDS = (
    Command(
        "markov fix",
        "Fill in the missing characters of a text",
        _fix,
        (
            _TEXT,
            Option("k", int, "The longest context to use", bounds=(0, LONGEST_CONTEXT)),
            corpus_option(
                "corpus", "Default: modern English, mixed with any source set for this channel"
            ),
        ),
        example="k:4 text:it w~s th~ bes~ of tim~s",
    ),
)
ON_MESSAGE = Command(
    "Fill in the gaps",
    "Run `fix` on a message: right-click or long-press it, then Apps",
    _fix,
    (Option("text", str, "The message", True, (0, 4000)),),
)
