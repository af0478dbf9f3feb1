"""/markov-admin learn, stop and reset."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from bot.chat import INTENT_OFF, Channel, Chat, Place
from bot.errors import RefusalError
from bot.framework.command import Action, Command, Option
from bot.framework.confirming import confirmation
from bot.framework.explaining import NoKeyError
from bot.framework.request import Request
from bot.learning.reports import READING, Outcome, Reading
from bot.learning.supervisor import Supervisor
from bot.reply import Reply, Span, counted, notice, say
from bot.settings import Settings
from bot.storage.reads import Read
from bot.storage.store import Store

_MOST_NAMED = 30
_STOPPED = "Left out, as a manager ran `/markov-admin stop` or `/markov-admin reset` there"
_NOT_AUDIBLE = "Left out, as not all who can see this channel may read them"

_Groups = Mapping[str, Sequence[str]]
"""Channels' names under headings in the bot's own wording."""


async def _learn(
    request: Request,
    learning: Supervisor,
    store: Store,
    chat: Chat,
    settings: Settings,
    *,
    scope: str = "channel",
    limit: int | None = None,
) -> None:
    place = request.here
    if not store.holds_text:
        raise NoKeyError
    if not chat.reads_content:
        raise RefusalError(INTENT_OFF)
    if not request.may_read_history:
        raise RefusalError("You need Read Message History here to have me read it.")
    most = min(limit or settings.max_messages, settings.max_messages)
    if scope == "server":
        await _learn_server(request, learning, store, chat, most)
        return
    if missing := chat.missing_permissions(place):
        raise RefusalError("To learn this channel I need: {}.", ", ".join(missing))
    read = Read(channel_id=place.channel_id, request_id=request.id, report_to=place, limit=most)
    await learning.learn([read], request.show)


async def _learn_server(
    request: Request, learning: Supervisor, store: Store, chat: Chat, most: int
) -> None:
    place = request.here
    counts = await store.messages.counts(place.guild_id)
    chosen, left_out = _choose_channels(request, chat)
    if not chosen:
        nothing = say("There is no channel that I can learn from here.\n")
        await request.show(Reply(nothing + _summary(left_out).spans, private=True))
        return
    reads = [
        Read(
            channel_id=channel_id,
            request_id=request.id,
            report_to=place,
            # A channel that was read before carries on from where that read ended.
            limit=max(0, most - counts.get(channel_id, 0)),
            server_wide=True,
        )
        for channel_id in chosen
    ]
    # The summary comes first too, since a long read outlasts the chance to answer in private.
    plan = _summary({"Learning": list(chosen.values()), **left_out})
    readings = await learning.learn(reads, request.show, opening=[Reply(READING), plan])
    outcomes = _outcomes(readings, chosen, await store.messages.counts(place.guild_id))
    await request.show(_summary({**outcomes, **left_out}))


def _choose_channels(request: Request, chat: Chat) -> tuple[dict[int, str], dict[str, list[str]]]:
    """The names of the channels to learn, by id, and of those left out, by reason."""
    place = request.here
    if not (audible := chat.audible(place)):
        raise RefusalError("I need View Channel here, to tell which channels may be heard in it.")

    def objection(channel: Channel) -> str | None:
        if channel.id not in audible:
            return _NOT_AUDIBLE
        if request.guild.channel(channel.id).withdrawn:
            return _STOPPED
        missing = chat.missing_permissions(Place(place.guild_id, channel.id, channel.id))
        return f"Left out, as I need {' and '.join(missing)} there" if missing else None

    chosen, left_out = {}, defaultdict(list)
    for channel in chat.channels_seen_by(place.guild_id, request.member):
        if channel.is_voice:
            continue
        if reason := objection(channel):
            left_out[reason].append(f"#{channel.name}")
        else:
            chosen[channel.id] = f"#{channel.name}"
    return chosen, left_out


def _outcomes(
    readings: Sequence[Reading], names: Mapping[int, str], counts: Mapping[int, int]
) -> _Groups:
    groups: dict[str, list[str]] = defaultdict(list, {"Learned": []})
    for reading in readings:
        channel_id = reading.read.channel_id
        name = names[channel_id]
        match reading.outcome:
            case Outcome.FINISHED:
                groups["Learned"].append(f"{name} ({counts.get(channel_id, 0):,})")
            case Outcome.FAILED:
                groups["Not finished"].append(f"{name} ({reading.cause})")
            case Outcome.NOT_ANNOUNCED:
                groups["Left out, as I could not post my announcement there"].append(name)
            case Outcome.STOPPED:
                groups["Stopped meanwhile"].append(name)
    return groups


def _summary(groups: _Groups) -> Reply:
    spans: tuple[Span, ...] = ()
    for heading, names in groups.items():
        if names:
            more = f", and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
            spans += say(heading + ": {}{}\n", ", ".join(names[:_MOST_NAMED]), more)
    ending = say(
        "Voice channels, and those that you or I cannot see, are left out and not listed. Run "
        "`/markov-admin learn scope:server` again for new channels, or in a private one to add it."
    )
    return Reply(spans + ending, private=True)


async def _stop(request: Request, learning: Supervisor) -> Reply:
    was_learning = request.channel.learning
    await learning.stop(request.here)
    if not was_learning:
        return notice(
            "I am not learning here, and `/markov-admin learn scope:server` will leave this "
            "channel out."
        )
    return Reply(
        say(
            "I have stopped learning here. I keep what I have, and still forget what is deleted. "
            "`/markov-admin learn` carries on; `/markov-admin reset` erases it all."
        )
    )


async def _ask_to_reset(request: Request, store: Store) -> Reply:
    stored = await store.messages.count(request.here.channel_id)
    question = say(
        "Erase this channel's settings and the {} that I learned here? This cannot be undone.",
        counted(stored, "message"),
    )
    return confirmation(question, "Erase", "reset")


async def _reset(request: Request, learning: Supervisor) -> Reply:
    erased = await learning.reset(request.here)
    return notice(
        "Erased {} and this channel's settings. Learning is off.", counted(erased, "message")
    )


COMMANDS = (
    Command(
        "markov-admin learn",
        "Read the history of this channel or the whole server, then keep listening",
        _learn,
        (
            Option(
                "scope",
                str,
                "This channel, or every channel that may be heard here. Default: channel",
                choices=("channel", "server"),
            ),
            Option(
                "limit",
                int,
                "Learn only a channel's newest so many messages. Default: as many as may be kept",
                bounds=(1, 1_000_000_000),
            ),
        ),
        example="scope:server",
    ),
    Command("markov-admin stop", "Pause learning here, and keep what was learned", _stop),
    Command(
        "markov-admin reset",
        "Erase all that the bot holds for this channel, after a confirmation",
        _ask_to_reset,
        private=True,
    ),
)
ACTIONS = (Action("reset", _reset, replaces=True),)
