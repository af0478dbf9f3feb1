"""The two kinds of failure that people are told about."""

import logging
import traceback
from enum import IntEnum

from bot.reply import notice

log = logging.getLogger(__name__)


class RefusalError(Exception):
    """A request cannot be met. The member is told privately what would work."""

    def __init__(self, template: str, *values: object) -> None:
        self.reply = notice(template, *values)
        super().__init__("".join(span.text for span in self.reply.spans))


class ExitCode(IntEnum):
    OK = 0
    COMMAND_FAILED = 1
    BAD_SETTING = 2
    BAD_TOKEN = 3
    INTENT_OFF = 4
    DATA_UNUSABLE = 5
    WRONG_KEY = 6
    ALREADY_RUNNING = 7
    DATA_MISMATCH = 8
    COMMANDS_REFUSED = 9


class StartupError(Exception):
    """The bot cannot run until the operator acts. The message holds the remedy."""

    def __init__(self, code: ExitCode, message: str) -> None:
        super().__init__(message)
        self.code = code


def log_unexpected(doing: str, error: BaseException) -> None:
    """Log where an error arose, but not its message, which may quote a member's text."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    log.error("Unexpected %s while %s:\n%s", type(error).__name__, doing, frames)
