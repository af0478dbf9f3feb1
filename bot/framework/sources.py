"""Which source a request means, and whether the member may have it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from bot.chat import VIEW_CHANNEL, Chat, Member
from bot.errors import RefusalError
from bot.framework.command import Option
from bot.framework.request import Request
from bot.models.blocklists import blocklist_of
from bot.models.errors import EmptySourceError
from bot.models.keys import History, Shared, SourceKey, Uploaded
from bot.models.runner import ModelRunner
from bot.models.snapshot import Snapshot
from bot.storage.guilds import HISTORY, SERVER_HISTORY
from corpora import Catalog, nearest_name, normalize_name

DEFAULT_CORPUS = "shakespeare"
MODERN_ENGLISH = "state-of-the-union"
SERVER = "server"


@dataclass(frozen=True)
class Choice:
    name: str
    label: str
    """As it reads in a sentence."""
    key: SourceKey


class Sources:
    def __init__(self, catalog: Catalog, chat: Chat, runner: ModelRunner) -> None:
        self._catalog, self._chat, self._runner = catalog, chat, runner

    def on_offer(self, request: Request) -> list[str]:
        """Most useful first."""
        guild, histories = request.guild, []
        if request.may_read_history:
            histories += [SERVER] if any(each.shared for each in guild.channels.values()) else []
            histories += [HISTORY] if request.channel.has_history else []
        shared = sorted(
            self._catalog.names(), key=lambda name: name not in (DEFAULT_CORPUS, MODERN_ENGLISH)
        )
        return list(dict.fromkeys([*histories, *sorted(guild.corpora), *shared]))

    def stored_names(self, request: Request) -> list[str]:
        """Every `Choice.name` that a button made here may hold."""
        return [HISTORY, SERVER_HISTORY, *request.guild.corpora, *self._catalog.names()]

    def choose(self, request: Request, typed: str | None) -> Choice:
        """The named source, or else the channel's own."""
        if typed is None:
            return self.selected(request) or self.choose(request, DEFAULT_CORPUS)
        name = self._resolved(request, typed)
        if name in (HISTORY, SERVER_HISTORY):
            return self._history(request, name)
        if name in request.guild.corpora:
            return Choice(name, name, Uploaded(request.here.guild_id, name))
        if name in self._catalog.names():
            return self.shared(name)
        nearest = nearest_name(name, [HISTORY, SERVER, *self.on_offer(request)])
        advice = "Did you mean `{}`?" if nearest else "`/markov status` lists those on offer."
        raise RefusalError('There is no corpus named "{}". ' + advice, typed, nearest)

    def selected(self, request: Request) -> Choice | None:
        """The source that a manager set for this channel or this server, if it still exists."""
        name = self._selected_name(request)
        return self.choose(request, name) if name else None

    def shared(self, name: str) -> Choice:
        return Choice(name, name, Shared(name, self._catalog.version(name)))

    def choose_member(self, request: Request, member: Member, typed: str | None) -> Choice:
        """One member's part of the named history, or else of the one that the channel uses."""
        if typed is not None:
            name = self._resolved(request, typed)
        elif self._selected_name(request) == SERVER_HISTORY and not (
            request.channel.has_history and not _may_imitate(request, member.id, SERVER_HISTORY)
        ):
            name = SERVER_HISTORY
        else:
            name = HISTORY
        if name not in (HISTORY, SERVER_HISTORY):
            raise RefusalError("`member` speaks from history. To mix in a corpus, use `blend`.")
        choice = self._history(request, name, member.id)
        if not _may_imitate(request, member.id, name):
            raise RefusalError(
                "{} has not agreed to be imitated from {}. They can, with "
                "`/markov privacy mimic allow:true`.",
                member.name,
                choice.label,
            )
        # The label is posted, and a member chooses their own name.
        shown = "a member" if blocklist_of(request.guild).find(member.name) else member.name
        return replace(choice, label=f"{shown} in {choice.label}")

    async def ask[T](
        self,
        request: Request,
        choices: Sequence[Choice],
        work: Callable[[Snapshot], T],
        *,
        quotes: Callable[[T], str] | None = None,
    ) -> T:
        """Run `work` on these sources, as `ModelRunner.ask` does."""
        keys = [choice.key for choice in choices]
        try:
            result = await self._runner.ask(request.asker, keys, work, quotes=quotes)
        except EmptySourceError as error:
            raise _empty(choices[error.position]) from None
        if not all(self._is_still_allowed(request, choice) for choice in choices):
            raise RefusalError("Permissions here changed while I was writing. Try again.")
        return result

    def _resolved(self, request: Request, typed: str) -> str:
        name = typed if typed == SERVER_HISTORY else normalize_name(typed)
        if name == SERVER and name not in (*request.guild.corpora, *self._catalog.names()):
            return SERVER_HISTORY
        return name

    def _selected_name(self, request: Request) -> str | None:
        name = request.channel.corpus
        if name and name != SERVER_HISTORY and name in self.stored_names(request):
            return name
        wants_server = name == SERVER_HISTORY or request.guild.speaks_from_server
        if wants_server and self._channel_ids(request, SERVER_HISTORY):
            return SERVER_HISTORY
        return HISTORY if request.channel.has_history else None

    def _channel_ids(self, request: Request, name: str) -> frozenset[int]:
        """The learned channels that a history stands for here, as permissions are now."""
        place, channels = request.here, request.guild.channels
        if name == HISTORY:
            hidden = VIEW_CHANNEL in self._chat.missing_permissions(place)
            audible = frozenset([] if hidden else [place.channel_id])
        else:
            audible = self._chat.audible(place)
        return frozenset(
            each
            for each in audible & channels.keys()
            if channels[each].has_history and (channels[each].shared or each == place.channel_id)
        )

    def _history(self, request: Request, name: str, author_id: int | None = None) -> Choice:
        place, channel_ids = request.here, self._channel_ids(request, name)
        if not channel_ids and request.channel.has_history:
            raise RefusalError(
                "I need {} here, or I cannot tell which messages have been deleted.", VIEW_CHANNEL
            )
        if not channel_ids and name == HISTORY:
            raise RefusalError(
                "I have not learned this channel. A manager can start that with "
                "`/markov-admin learn`."
            )
        if not channel_ids:
            raise RefusalError(
                "I have learned no channel that may be heard here. A manager can start that with "
                "`/markov-admin learn scope:server`."
            )
        if not request.may_read_history:
            raise RefusalError(
                "History is for members with Read Message History here. Try `corpus:{}`.",
                DEFAULT_CORPUS,
            )
        key = History(place.guild_id, channel_ids, author_id)
        return Choice(name, f"this {name_as_typed(name)}", key)

    def _is_still_allowed(self, request: Request, choice: Choice) -> bool:
        key = choice.key
        return not isinstance(key, History) or (
            key.channel_ids <= self._channel_ids(request, choice.name)
            and (key.author_id is None or _may_imitate(request, key.author_id, choice.name))
        )


def name_as_typed(stored_name: str) -> str:
    return SERVER if stored_name == SERVER_HISTORY else stored_name


def _may_imitate(request: Request, member_id: int, history: str) -> bool:
    return member_id == request.member.id or request.guild.may_imitate(
        member_id, across_server=history == SERVER_HISTORY
    )


def _empty(choice: Choice) -> RefusalError:
    is_history = isinstance(choice.key, History)
    fact = "I hold no messages from {}." if is_history else "Nothing is left in {}."
    return RefusalError(fact + " Try `corpus:{}` meanwhile.", choice.label, DEFAULT_CORPUS)


def corpus_option(name: str, description: str, *, required: bool = False) -> Option:
    return Option(name, str, description, required=required, bounds=(1, 100), complete=_on_offer)


def _on_offer(request: Request, sources: Sources) -> list[str]:
    return sources.on_offer(request)
