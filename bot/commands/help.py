"""/markov help."""

from collections.abc import Sequence

from bot.framework.command import Command
from bot.framework.request import Request
from bot.reply import Reply, say

_NEED_A_SERVER = ("markov privacy", "markov-admin")


def help_command(commands: Sequence[Command]) -> Command:
    async def run(request: Request) -> Reply:
        spans = say("I write by asking, again and again, which character follows the last k.\n")
        for command in commands:
            if request.place or not command.path.startswith(_NEED_A_SERVER):
                usage = f"/{command.path} {command.example}".strip()
                spans += say("\n`{}` · {}", usage, command.description)
        return Reply(spans, r"At the edge of an option, type \s for a space.", private=True)

    return Command("markov help", "List the commands, with examples", run, private=True)
