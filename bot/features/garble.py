"""/markov garble: knock characters out of a text, repair it, and keep score."""

import random

from bot.features.blocklist import refuse_blocked
from bot.features.choosing import consult
from bot.features.command import Command, Option, Request
from bot.features.repair import marked, repair, repair_sources
from bot.reply import Reply, Span, Style, counted, say
from bot.sources.consulting import Desk
from markov.gaps import garble


async def _garble(request: Request, *, text: str, rate: int = 15) -> Reply:
    choices = repair_sources(request, None)

    def work(desk: Desk) -> Reply:
        original = desk.codec.encode(text)
        refuse_blocked(desk, original)
        noisy = garble(original, rate=rate / 100, rng=random.Random())
        refuse_blocked(desk, noisy)
        result = repair(desk, choices, noisy, None)
        styles = {
            gap.position: Style.FILLED if gap.char == original[gap.position] else Style.DOUBTFUL
            for gap in result.gaps
        }
        right = sum(style is Style.FILLED for style in styles.values())
        return Reply(
            (
                Span(desk.codec.decode(noisy) + "\n"),
                *marked(desk, result.text, styles),
                *say("\n{:,} of {} filled rightly", right, counted(len(styles), "gap")),
            ),
            f"{result.sources} · misses are set apart",
        )

    return await consult(request, choices, work)


COMMANDS = (
    Command(
        "markov garble",
        "Knock characters out of your text, then see how many the bot gets back",
        _garble,
        (
            Option("text", str, "Any text", True, (1, 1000)),
            Option("rate", int, "The percentage to knock out. Default: 15", bounds=(1, 100)),
        ),
        example="text:The quick brown fox jumps over the lazy dog",
    ),
)
