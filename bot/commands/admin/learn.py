"""/markov-admin learn, stop and reset."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from bot.chat import Chat, PlaceGoneError, UnreadableError
from bot.errors import RefusalError
from bot.framework.command import Action, Command, Option
from bot.framework.confirming import confirmation
from bot.framework.explaining import NoKeyError, explanation
from bot.framework.request import Request
from bot.jobs import Jobs
from bot.learning.filter import Verdict
from bot.learning.reader import Reader
from bot.reply import Reply, Span, counted, notice, say
from bot.settings import Settings
from bot.storage.erasure import reset_channel
from bot.storage.errors import StorageError
from bot.storage.reads import Read
from bot.storage.store import Store

_SECONDS_BETWEEN_UPDATES = 3
_ANNOUNCEMENT = say(
    "I am learning from this channel and its public threads: what was said, and what is said "
    "from now on. I use it only here, and forget what you delete. To keep your messages out, "
    "use `/markov privacy forget`.\n"
)
_SKIPS = {
    Verdict.NOT_A_PERSON: "from bots, webhooks or Discord",
    Verdict.OPTED_OUT: "from members who opted out",
    Verdict.NO_TEXT: "with no text to learn",
    Verdict.REPEAT: "repeated",
    Verdict.COMMAND: "meant for other bots",
    Verdict.SECRET: "that may hold a password or a private number",
    Verdict.WITHHELD: "that came empty (is the Message Content intent on?)",
}
_NO_INTENT = (
    "Discord shows me no message text, because my Message Content intent is off. Whoever runs "
    "this bot can turn it on in the Developer Portal, under Bot, and restart me."
)

_Show = Callable[[Reply], Awaitable[bool]]


@dataclass(frozen=True)
class Learning:
    settings: Settings
    store: Store
    chat: Chat
    reader: Reader
    jobs: Jobs


def is_reading(app: Learning, channel_id: int) -> bool:
    return ("learn", channel_id) in app.jobs


async def note_downtime(app: Learning, guild_ids: Sequence[int]) -> None:
    for guild_id in guild_ids:
        for channel_id in app.store.guilds.get(guild_id).channels:
            # It would finish by closing a gap that now reaches past what it read.
            app.jobs.cancel(("catch up", channel_id))
    await app.store.reads.mark_gap(guild_ids)


async def resume(app: Learning, guild_id: int) -> None:
    """After downtime: catch up on each channel, and finish any read that was cut short."""
    for channel_id, channel in app.store.guilds.get(guild_id).channels.items():
        app.jobs.start(("catch up", channel_id), app.reader.catch_up(guild_id, channel_id))
        read = channel.learning and await app.store.reads.unfinished(guild_id, channel_id)
        if read and not is_reading(app, channel_id):
            app.jobs.start(("learn", channel_id), _read_and_report(app, read, None))


async def _learn(request: Request, app: Learning, *, limit: int | None = None) -> None:
    place = request.here
    if not app.store.holds_text:
        raise NoKeyError
    if not app.chat.reads_content:
        raise RefusalError(_NO_INTENT)
    if missing := app.chat.missing_permissions(place):
        raise RefusalError("To learn this channel I need: {}.", ", ".join(missing))
    if not request.may_read_history:
        raise RefusalError("You need Read Message History here to have me read it.")
    if is_reading(app, place.channel_id):
        raise RefusalError("I am already reading this channel. `/markov status` shows how far.")
    most = min(limit or app.settings.max_messages, app.settings.max_messages)

    # Nothing is learned unless the channel has been told.
    if await request.show(Reply((*_ANNOUNCEMENT, Span("Reading history…")))):
        read = await app.store.reads.begin(place, most, request.id)
        job = app.jobs.start(("learn", place.channel_id), _read_and_report(app, read, request.show))
        await asyncio.wait([job])
        if job.cancelled() and not request.channel.learning:
            await request.show(Reply(say("I was stopped before I had read all of the history.")))


async def _read_and_report(app: Learning, read: Read, show: _Show | None) -> None:
    shown_at = time.monotonic()

    async def progress() -> None:
        nonlocal show, shown_at
        if show and time.monotonic() - shown_at >= _SECONDS_BETWEEN_UPDATES:
            so_far = say("Reading history… {} so far.", counted(read.tally.total(), "message"))
            show = show if await show(Reply(_ANNOUNCEMENT + so_far)) else None
            shown_at = time.monotonic()

    try:
        await app.reader.learn(read, progress)
        await app.store.reads.end(read.report_to, keep_learning=True)
        ending = say("Try `/markov generate`.") if read.tally[Verdict.LEARNED] else ()
    except PlaceGoneError:
        return
    except (UnreadableError, StorageError) as error:
        # The read stays on record, so a restart takes it up again too.
        cause = known.spans if (known := explanation(error)) else say("{}", error)
        ending = (*say("I could not finish. "), *cause, *say(" Then run `/markov-admin learn`."))
    summary = _summary(read, at_limit=not app.reader.room(read)) + ending
    if not (show and await show(Reply(_ANNOUNCEMENT + summary))):
        await app.chat.post(read.report_to, Reply(summary))


def _summary(read: Read, *, at_limit: bool) -> tuple[Span, ...]:
    text = f"Learned {counted(read.tally[Verdict.LEARNED], 'message')}. "
    if skips := [f"{read.tally[kind]:,} {why}" for kind, why in _SKIPS.items() if read.tally[kind]]:
        text += f"Skipped {', '.join(skips)}. "
    if at_limit:
        text += "That is the limit, so I read no further. "
    return (Span(text),)


async def _stop(request: Request, app: Learning) -> Reply:
    place = request.here
    if not request.channel.learning:
        raise RefusalError("I am not learning here. `/markov-admin learn` starts that.")
    await app.store.reads.end(place, keep_learning=False)
    app.jobs.cancel(("learn", place.channel_id))
    return Reply(
        say(
            "I have stopped learning here. I keep what I have, and still forget what is deleted. "
            "`/markov-admin learn` carries on; `/markov-admin reset` erases it all."
        )
    )


async def _ask_to_reset(request: Request, app: Learning) -> Reply:
    stored = await app.store.messages.count(request.here.channel_id)
    question = say(
        "Erase this channel's settings and the {} that I learned here? This cannot be undone.",
        counted(stored, "message"),
    )
    return confirmation(question, "Erase", "reset")


async def _reset(request: Request, app: Learning) -> Reply:
    place = request.here
    erased = await reset_channel(app.store.guilds, place.guild_id, place.channel_id)
    app.jobs.cancel(("learn", place.channel_id))
    return notice(
        "Erased {} and this channel's settings. Learning is off.", counted(erased, "message")
    )


COMMANDS = (
    Command(
        "markov-admin learn",
        "Read this channel's history, then keep listening",
        _learn,
        (
            Option(
                "limit",
                int,
                "Learn only this many of the newest messages. Default: as many as may be kept",
                bounds=(1, 1_000_000_000),
            ),
        ),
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
