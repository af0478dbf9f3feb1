"""/markov freq: how often a k-gram occurs, and what follows it."""

import re
from functools import partial

from bot.errors import RefusalError
from bot.framework.command import Command, Option
from bot.framework.request import Request
from bot.framework.sources import Sources, corpus_option
from bot.framework.whitespace import visible, with_whitespace
from bot.learning.cleaning import CUSTOM_EMOJI
from bot.models.tasks.count import Counts, NotOneCharacterError, count
from bot.reply import Reply, Span, Style, counted, say

_ROWS = 10
# With the count and share, a row fits the 30 or so columns of a phone.
_BAR_WIDTH = 10
_EIGHTHS = " ▏▎▍▌▋▊▉"


async def _freq(
    request: Request,
    sources: Sources,
    *,
    kgram: str,
    next: str | None = None,
    corpus: str | None = None,
) -> Reply:
    choice = sources.choose(request, corpus)
    kgram, follower = with_whitespace(kgram), next and with_whitespace(next)
    work = partial(count, kgram=kgram, follower=follower, most=_ROWS)
    try:
        found = await sources.ask(request, [choice], work)
    except NotOneCharacterError:
        raise RefusalError(r"`next` must be one character. Type `\s` for a space.") from None
    spans = say('"{}" occurs {} in {}', visible(kgram), counted(found.total, "time"), choice.label)
    if follower is not None:
        times = found.of_follower
        spans += say('\n"{}" follows it {}', visible(follower), counted(times, "time"))
        spans += say(" ({:.1%})", times / found.total) if found.total else ()
    if found.followers or any(found.others):
        spans += (Span("\n"), Span(_chart(found), Style.BLOCK))
    return Reply(spans, f"k={found.k} · ␣ is a space and ⏎ a line break: type \\s and \\n")


def _chart(found: Counts) -> str:
    rows = [(_label(char), count) for char, count in found.followers.items()]
    kinds, times = found.others
    if kinds:
        rows.append((f"+{kinds}", times))
    most, label_width = max(count for _, count in rows), max(len(label) for label, _ in rows)
    return "\n".join(
        f"{label:<{label_width}} {_bar(count / most):<{_BAR_WIDTH}} "
        f"{count:>{len(f'{most:,}')},} {count / found.total:6.1%}"
        for label, count in rows
    )


def _label(follower: str) -> str:
    if re.fullmatch(CUSTOM_EMOJI, follower):  # A code block cannot draw one.
        return f":{follower.split(':')[1]}:"
    return visible(follower)


def _bar(share: float) -> str:
    whole, eighths = divmod(max(1, round(share * _BAR_WIDTH * 8)), 8)
    return "█" * whole + _EIGHTHS[eighths].strip()


COMMANDS = (
    Command(
        "markov freq",
        "Count a run of characters, and chart what follows it",
        _freq,
        (
            Option(
                "kgram",
                str,
                r"The characters to count. At an edge, type \s for a space or \n for a line break",
                required=True,
                bounds=(1, 100),
            ),
            Option("next", str, "Also count this one character after it", bounds=(1, 60)),
            corpus_option("corpus", "Where to count. Default: this channel's source"),
        ),
        example="kgram:th",
    ),
)
