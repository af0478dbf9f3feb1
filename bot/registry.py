"""Every command and button, and /markov help, which lists them."""

from bot.commands import fix, freq, garble, generate, privacy, status
from bot.commands.admin import blocklist, chatter, learn, upload, use
from bot.framework.command import Action, Command, Request
from bot.reply import Reply, notice, say

ADMIN = "markov-admin"
GROUPS = {
    "markov": "Write, repair and count text, a character at a time",
    "markov privacy": "See and erase what the bot stores about you",
    ADMIN: "Choose what the bot learns and says in this server",
}


async def _help(request: Request) -> Reply:
    spans = say("I write by asking, again and again, which character follows the last k.\n")
    for command in COMMANDS:
        if request.place or command.path.split()[1] in _WORK_ANYWHERE:
            usage = f"/{command.path} {command.example}".strip()
            spans += say("\n`{}` · {}", usage, command.description)
    return Reply(spans, r"At the edge of an option, type \s for a space.", private=True)


async def _cancel(*_: object) -> Reply:
    return notice("Nothing was erased.")


_WORK_ANYWHERE = ("generate", "fix", "garble", "freq", "status", "help")
COMMANDS: tuple[Command, ...] = (
    *generate.COMMANDS,
    *fix.COMMANDS,
    *garble.COMMANDS,
    *freq.COMMANDS,
    *status.COMMANDS,
    Command("markov help", "List the commands, with examples", _help, private=True),
    *privacy.COMMANDS,
    *learn.COMMANDS,
    *use.COMMANDS,
    *upload.COMMANDS,
    *chatter.COMMANDS,
    *blocklist.COMMANDS,
)
MESSAGE_COMMAND = fix.ON_MESSAGE
ACTIONS = {
    action.name: action
    for action in (
        *generate.ACTIONS,
        *learn.ACTIONS,
        *privacy.ACTIONS,
        Action("cancel", _cancel, replaces=True),
    )
}
