"""/markov garble: knock characters out of a text, repair it, and keep score."""

import random

from bot.errors import RefusalError
from bot.features.blocklist import refuse_blocked
from bot.features.choosing import consult
from bot.features.command import Command, Option, Request
from bot.features.repair import marked, repair, repair_sources
from bot.reply import Reply, Span, Style, counted, say
from bot.sources.consulting import Desk
from markov import Blocklist
from markov.gaps import garble

_DRAWS = 200


async def _garble(request: Request, *, text: str, rate: int = 15) -> Reply:
    choices = repair_sources(request, None)

    def work(desk: Desk) -> Reply:
        original = desk.codec.encode(text)
        refuse_blocked(desk, original)
        noisy = _knocked_out(original, rate / 100, desk.blocklist)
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
            result.sources + (" · misses are set apart" if right < len(styles) else ""),
        )

    return await consult(request, choices, work)


def _knocked_out(text: str, rate: float, blocklist: Blocklist) -> str:
    """A gap can cut a blocked word out of an innocent one, and is then drawn again."""
    rng = random.Random()
    for _ in range(_DRAWS):
        if not blocklist.find(noisy := garble(text, rate=rate, rng=rng)):
            return noisy
    raise RefusalError("My gaps keep leaving a blocked word behind. Try a shorter text.")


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
