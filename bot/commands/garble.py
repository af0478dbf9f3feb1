"""/markov garble: knock characters out of a text, repair it, and keep score."""

import random

from bot.commands.admin.blocklist import refuse_blocked
from bot.errors import RefusalError
from bot.framework.command import Command, Option, Request
from bot.framework.sources import consult
from bot.models.repair import marked, repair, repair_sources
from bot.models.runner import Snapshot
from bot.reply import Reply, Span, Style, counted, say
from markov import Blocklist
from markov.repair.gaps import garble

_DRAWS = 200


async def _garble(request: Request, *, text: str, rate: int = 15) -> Reply:
    choices = repair_sources(request, None)

    def work(snapshot: Snapshot) -> Reply:
        original = snapshot.codec.encode(text)
        refuse_blocked(snapshot, original)
        noisy = _knocked_out(original, rate / 100, snapshot.blocklist)
        result = repair(snapshot, choices, noisy, None)
        styles = {
            gap.position: Style.FILLED if gap.char == original[gap.position] else Style.DOUBTFUL
            for gap in result.gaps
        }
        right = sum(style is Style.FILLED for style in styles.values())
        return Reply(
            (
                Span(snapshot.codec.decode(noisy) + "\n"),
                *marked(snapshot, result.text, styles),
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
