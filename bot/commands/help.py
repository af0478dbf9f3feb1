"""/markov help."""

from collections.abc import Sequence

from bot.framework.command import Command
from bot.framework.request import Request
from bot.reply import Reply, Span, Style, say
from bot.settings import Settings


def help_command(commands: Sequence[Command]) -> Command:
    async def run(request: Request, settings: Settings) -> Reply:
        spans = say("I write by asking, again and again, which character follows the last k.\n")
        for command in commands:
            if _is_offered(command, request):
                usage = f"{command.path} {command.example}".strip()
                spans += say("\n`/{}` · {}", usage, command.description)
        if settings.privacy_url:
            spans += (Span("\n\nPrivacy policy: "), Span(settings.privacy_url, Style.LINK))
        return Reply(spans, r"At the edge of an option, type \s for a space.", private=True)

    return Command("markov help", "List the commands, with examples", run, private=True)


def _is_offered(command: Command, request: Request) -> bool:
    if command.path.startswith("markov-admin"):
        return request.place is not None and request.may_manage
    return request.place is not None or not command.path.startswith("markov privacy")
