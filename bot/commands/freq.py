"""/markov freq: how often a k-gram occurs, and what follows it."""

import re
from collections.abc import Mapping

from bot.commands.admin.blocklist import refuse_blocked
from bot.errors import RefusalError
from bot.framework.command import Command, Option, Request
from bot.framework.sources import choose, consult, corpus_option
from bot.framework.whitespace import visible, with_whitespace
from bot.learning.cleaning import CUSTOM_EMOJI
from bot.models.runner import Snapshot
from bot.reply import Reply, Span, Style, counted, say

_ROWS = 10
# With the count and share, a row fits the 30 or so columns of a phone.
_BAR_WIDTH = 10
_EIGHTHS = " ▏▎▍▌▋▊▉"


async def _freq(
    request: Request, *, kgram: str, next: str | None = None, corpus: str | None = None
) -> Reply:
    choice = choose(request, corpus)
    kgram = with_whitespace(kgram)

    def work(snapshot: Snapshot) -> Reply:
        (source,) = snapshot.sources
        context = snapshot.codec.encode(kgram)
        wanted = None if next is None else snapshot.codec.encode(with_whitespace(next))
        if wanted is not None and len(wanted) != 1:
            raise RefusalError(r"`next` must be one character. Type `\s` for a space.")
        refuse_blocked(snapshot, context + (wanted or ""))
        # To a reader, a message begins and ends with a line break.
        edge = source.boundary or "\n"
        followers = source.followers(context.replace("\n", edge))
        total = source.count(context.replace("\n", edge))
        counts = {
            snapshot.codec.decode(char.replace(edge, "\n")): count
            for char, count in followers.items()
        }
        spans = say('"{}" occurs {} in {}', visible(kgram), counted(total, "time"), choice.label)
        if wanted is not None:
            follower = snapshot.codec.decode(wanted)
            count = counts.get(follower, 0)
            spans += say('\n"{}" follows it {}', visible(follower), counted(count, "time"))
            spans += say(" ({:.1%})", count / total) if total else ()
        if counts:
            spans += (Span("\n"), Span(_chart(counts, total), Style.BLOCK))
        return Reply(spans, f"k={len(context)} · ␣ is a space and ⏎ a line break: type \\s and \\n")

    return await consult(request, [choice], work)


def _chart(counts: Mapping[str, int], total: int) -> str:
    ranked = sorted(counts.items(), key=lambda row: (-row[1], row[0]))
    rows = [(_label(char), count) for char, count in ranked[:_ROWS]]
    if rest := ranked[_ROWS:]:
        rows.append((f"+{len(rest)}", sum(count for _, count in rest)))
    most, label_width = max(count for _, count in rows), max(len(label) for label, _ in rows)
    return "\n".join(
        f"{label:<{label_width}} {_bar(count / most):<{_BAR_WIDTH}} "
        f"{count:>{len(f'{most:,}')},} {count / total:6.1%}"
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
