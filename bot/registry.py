"""Every command and button."""

from bot.commands import fix, freq, generate, names, privacy, status
from bot.commands.admin import blocklist, chatter, forget, learn, upload, use
from bot.commands.help import help_command
from bot.framework.command import Command
from bot.framework.confirming import CANCEL

ADMIN = "markov-admin"
GROUPS = {
    "markov": "Write, repair and count text, a character at a time",
    "markov privacy": "See and erase what the bot stores about you",
    ADMIN: "Choose what the bot learns and says in this server",
}
_LISTED = (
    *generate.COMMANDS,
    *names.COMMANDS,
    *fix.COMMANDS,
    *freq.COMMANDS,
    *status.COMMANDS,
    *privacy.COMMANDS,
    *learn.COMMANDS,
    *use.COMMANDS,
    *upload.COMMANDS,
    *chatter.COMMANDS,
    *blocklist.COMMANDS,
    *forget.COMMANDS,
)
COMMANDS: tuple[Command, ...] = (help_command(_LISTED), *_LISTED)
MESSAGE_COMMAND = fix.ON_MESSAGE
ACTIONS = {
    action.name: action
    for action in (
        *generate.ACTIONS,
        *fix.ACTIONS,
        *learn.ACTIONS,
        *privacy.ACTIONS,
        *forget.ACTIONS,
        CANCEL,
    )
}
