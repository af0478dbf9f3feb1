"""The one place where a failure in a lower layer becomes words."""

from collections.abc import Awaitable

from bot.errors import RefusalError, log_unexpected
from bot.framework.request import NotInServerError
from bot.models.errors import (
    BlockedWordError,
    BusyError,
    SlowDownError,
    SourceChangingError,
    TooLargeError,
    TooSlowError,
)
from bot.reply import Reply, Span, Style, notice, say
from bot.settings import MEGABYTE
from bot.storage.errors import DamagedUploadError, StorageError, TooManyCorporaError
from corpora import CorpusError


class NoKeyError(Exception):
    """Text cannot be stored, because there is no key to encrypt it with."""


async def explained(work: Awaitable[Reply | None], doing: str) -> Reply | None:
    """The reply of `work`, or a private one that says why there is none."""
    try:
        return await work
    except Exception as error:
        if reply := explanation(error):
            return reply
        log_unexpected(doing, error)
        return notice("Something went wrong on my side. It is logged for whoever runs this bot.")


def explanation(error: Exception) -> Reply | None:
    """What went wrong and what would work; None for a failure that nobody expected."""
    match error:
        case RefusalError():
            return error.reply
        case CorpusError():
            return notice("{}", error)
        case NotInServerError(invite_url=url):
            advice = say("That works only in a server that has added me as a member. Invite me: ")
            return Reply((*advice, Span(url, Style.LINK)), private=True)
        case StorageError(cause=cause):
            return notice(
                "My storage failed ({}), so that was not done. Try again later, or tell whoever "
                "runs this bot.",
                cause,
            )
        case TooManyCorporaError(limit=limit):
            return notice(
                "This server has {} corpora, which is the limit. Make room with "
                "`/markov-admin remove`.",
                limit,
            )
        case DamagedUploadError(name=name):
            return notice("My copy of `{}` is damaged. A manager can upload it again.", name)
        case NoKeyError():
            return notice(
                "I store no text until whoever runs this bot sets `MARKOV_SECRET_KEY`. "
                "`python -m bot key` makes one."
            )
        case SlowDownError(seconds_to_wait=None):
            return notice("Please slow down: I am still working on your earlier requests.")
        case SlowDownError(seconds_to_wait=seconds):
            return notice(
                "Please slow down: that was a lot of work. Try again in {} seconds.", seconds
            )
        case BusyError():
            return notice("I have too much to do just now. Please try again in a minute.")
        case TooSlowError():
            return notice(
                "That was taking too long, so I gave up. Try less text, a shorter `length`, a "
                "lower `k` or another `corpus`."
            )
        case TooLargeError(budget=budget):
            return notice(
                "That source is too large for the {} MB that I may use. Whoever runs this bot "
                "can raise `MARKOV_MEMORY_MB`.",
                budget // MEGABYTE,
            )
        case SourceChangingError():
            return notice("Messages here are being changed faster than I can answer. Try again.")
        case BlockedWordError():
            return notice("That holds a word which is blocked in this server. Try it without.")
    return None
