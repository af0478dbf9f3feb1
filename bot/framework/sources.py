"""Which source a request means, and whether the member may have it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from bot.chat import VIEW_CHANNEL, Member
from bot.errors import RefusalError
from bot.framework.command import Option, Request
from bot.models.keys import History, Key, Shared, Uploaded
from bot.models.runner import Snapshot
from bot.storage.guilds import HISTORY
from corpora import nearest_name, normalize_name
from markov import Source

T = TypeVar("T")

DEFAULT_CORPUS = "shakespeare"
MODERN_ENGLISH = "state-of-the-union"


@dataclass(frozen=True)
class Choice:
    name: str
    label: str
    """As it reads in a sentence."""
    key: Key

    def require_text(self, source: Source) -> None:
        if len(source):
            return
        advice = f"Try `corpus:{DEFAULT_CORPUS}` meanwhile."
        if isinstance(self.key, History):
            raise RefusalError("I hold no messages from {}. " + advice, self.label)
        raise RefusalError("Nothing is left in {}. " + advice, self.label)


def corpora_on_offer(request: Request) -> list[str]:
    """Most useful first."""
    history = [HISTORY] if request.channel.has_history and request.may_read_history else []
    own = sorted(request.guild.corpora)
    shared = sorted(
        request.app.catalog.names(), key=lambda name: name not in (DEFAULT_CORPUS, MODERN_ENGLISH)
    )
    return list(dict.fromkeys(history + own + shared))


def corpus_option(name: str, description: str, *, required: bool = False) -> Option:
    return Option(name, str, description, required, (1, 100), corpora_on_offer)


def choose(request: Request, typed: str | None) -> Choice:
    """The named source, or else the channel's own."""
    if typed is None:
        return selected(request) or choose(request, DEFAULT_CORPUS)
    name = normalize_name(typed)
    if name == HISTORY:
        return Choice(name, "this channel", _history(request, None))
    if name in request.guild.corpora:
        return Choice(name, name, Uploaded(request.here.guild_id, name))
    if name in request.app.catalog.names():
        return shared(request, name)
    nearest = nearest_name(name, [HISTORY, *corpora_on_offer(request)])
    advice = "Did you mean `{}`?" if nearest else "`{}` lists those on offer."
    raise RefusalError(
        'There is no corpus named "{}". ' + advice, typed, nearest or "/markov status"
    )


def selected(request: Request) -> Choice | None:
    """The source that a manager set for this channel, if it still exists."""
    name = request.channel.corpus or (HISTORY if request.channel.has_history else None)
    if name == HISTORY or (name and name in corpora_on_offer(request)):
        return choose(request, name)
    return None


def shared(request: Request, name: str) -> Choice:
    return Choice(name, name, Shared(name, request.app.catalog.version(name)))


def choose_member(request: Request, member: Member) -> Choice:
    key = _history(request, member.id)
    if member.id != request.member.id and member.id not in request.guild.mimic_allowed:
        raise RefusalError(
            "{} has not agreed to be imitated. They can, with `/markov privacy mimic allow:true`.",
            member.name,
        )
    return Choice(HISTORY, f"{member.name} in this channel", key)


async def consult(request: Request, choices: Sequence[Choice], work: Callable[[Snapshot], T]) -> T:
    keys = [choice.key for choice in choices]
    return await request.app.consultant.ask(request.member.id, request.guild_id, keys, work)


def _history(request: Request, author_id: int | None) -> History:
    place = request.here
    if not request.channel.has_history:
        raise RefusalError(
            "I have not learned this channel. A manager can start that with `/markov-admin learn`."
        )
    if not request.may_read_history:
        raise RefusalError(
            "This channel's history is for members with Read Message History. Try `corpus:{}`.",
            DEFAULT_CORPUS,
        )
    if VIEW_CHANNEL in request.app.chat.missing_permissions(place):
        raise RefusalError(
            "I need {} here, or I cannot tell which messages have been deleted.", VIEW_CHANNEL
        )
    return History(place.guild_id, place.channel_id, author_id)
