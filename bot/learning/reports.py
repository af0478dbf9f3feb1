"""What `learn` tells channels and managers, and the message that shows how far it is."""

import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from bot.chat import Chat, PlaceGoneError, UnreadableError
from bot.errors import log_unexpected
from bot.learning.filter import Verdict
from bot.reply import Reply, Span, counted, notice, say
from bot.storage.errors import StorageError
from bot.storage.reads import Read
from bot.storage.store import Store

Show = Callable[[Reply], Awaitable[bool]]
Spans = tuple[Span, ...]

READING = say("Reading history…")
_SECONDS_BETWEEN_UPDATES = 3
_SKIPS = {
    Verdict.NOT_A_PERSON: "from bots, webhooks or Discord",
    Verdict.OPTED_OUT: "from members who opted out",
    Verdict.NO_TEXT: "with no text to learn",
    Verdict.REPEAT: "repeated",
    Verdict.ADDRESSED: "said to me",
    Verdict.COMMAND: "meant for other bots",
    Verdict.SECRET: "that may hold a password or a private number",
    Verdict.WITHHELD: "that came empty (is the Message Content intent on?)",
}


class Outcome(Enum):
    FINISHED = auto()
    FAILED = auto()
    STOPPED = auto()
    NOT_ANNOUNCED = auto()


@dataclass(eq=False)
class Reading:
    """A read that this process has taken on, and how it ended."""

    read: Read
    outcome: Outcome = Outcome.STOPPED
    at_limit: bool = False
    cause: str = ""
    """Why it failed."""


def cause_of(error: Exception) -> str:
    match error:
        case UnreadableError():
            return str(error)
        case PlaceGoneError():
            return "The channel was deleted."
        case StorageError():
            return f"My storage failed ({error.cause}). Tell whoever runs this bot."
    log_unexpected("reading history", error)
    return "Something went wrong on my side. It is logged for whoever runs this bot."


class ProgressMessage:
    """The public answer to one `learn`. For a single channel, it is the announcement too.

    `show` is None if the command was run before a restart.
    """

    def __init__(
        self, chat: Chat, store: Store, readings: Sequence[Reading], show: Show | None
    ) -> None:
        self._chat, self._store, self._readings, self._show = chat, store, readings, show
        self._first = readings[0].read
        self._shown_at = time.monotonic()

    async def announce(self, read: Read) -> bool:
        """Tell a channel that it will be learned. False if that could not be done."""
        place, chat = read.place, self._chat
        channel = self._store.guilds.get(place.guild_id).channel(place.id)
        if read.server_wide:
            if channel.withdrawn or place.id not in chat.audible(read.report_to):
                return False  # Since the command was run, perhaps before a restart.
            knows = channel.shared and channel.learning
            return knows or await chat.announce(place, Reply(_announcement(shared=True)))
        if self._show is None:
            return False
        # A thread feeds its parent, so the parent must be told too.
        parent_knows = read.report_to == place or channel.learning
        if not (parent_knows or await chat.announce(place, Reply(self._heading()))):
            await self._show(
                notice(
                    "I would learn this thread's whole channel, but could not announce that there. "
                    "Check that I can post in it, or run `/markov-admin learn` there."
                )
            )
            return False
        return await self._show(Reply(self._heading() + READING))

    async def update(self) -> None:
        if self._show and time.monotonic() - self._shown_at >= _SECONDS_BETWEEN_UPDATES:
            self._shown_at = time.monotonic()
            seen = sum(each.read.tally.total() for each in self._readings)
            text = f" {counted(seen, 'message')} so far."
            if self._first.server_wide:
                done = sum(each.outcome is Outcome.FINISHED for each in self._readings)
                text += f" Channels finished: {done} of {len(self._readings)}."
            if not await self._show(Reply((*self._heading(), *READING, Span(text)))):
                self._show = None

    async def finish(self, *, taken_over: bool) -> None:
        if all(each.read.failed and each.outcome is Outcome.FAILED for each in self._readings):
            return  # It has been said.
        reading = self._readings[0]
        news: Spans = ()
        if self._first.server_wide:
            spans = news = await self._server_summary()
        elif reading.outcome is Outcome.NOT_ANNOUNCED and self._show:
            return
        elif reading.outcome in (Outcome.FINISHED, Outcome.FAILED):
            news = _channel_summary(reading)
            spans = self._heading() + news
        elif taken_over:
            spans = self._heading() + say("Reading goes on under a later `/markov-admin learn`.")
        else:
            spans = say("I was stopped before I had read all of the history.")
        if not (self._show and await self._show(Reply(spans))):
            await self._chat.rewrite_answer(
                self._first.report_to, self._first.request_id, Reply(spans)
            )
            if news:  # The interaction has lapsed, so nobody is watching the old message.
                await self._chat.post(self._first.report_to, Reply(news))

    def _heading(self) -> Spans:
        if self._first.server_wide:
            return ()
        place = self._first.place
        return _announcement(shared=self._store.guilds.get(place.guild_id).channel(place.id).shared)

    async def _server_summary(self) -> Spans:
        """For all to see, so it names no channel, and counts only those that may be heard here."""
        place = self._first.report_to
        counts = await self._store.messages.counts(place.guild_id)
        guild, audible = self._store.guilds.get(place.guild_id), self._chat.audible(place)
        stored = [counts.get(each, 0) for each in audible if guild.channel(each).shared]
        spans = say(
            "Learned {} from {}. ", counted(sum(stored), "message"), counted(len(stored), "channel")
        )
        if failed := sum(each.outcome is Outcome.FAILED for each in self._readings):
            spans += say(
                "I could not finish {}: see `/markov status`. ", counted(failed, "channel")
            )
        return spans + (say("Try `/markov generate`.") if any(stored) else ())


def _announcement(*, shared: bool) -> Spans:
    where = "only here"
    if shared:
        where = "here, and in any channel of this server whose viewers can all read this one"
    return say(
        "I am learning from this channel and its public threads: what was said, and what is said "
        "from now on. I use it {}. I forget what you delete. To keep your messages out, use "
        "`/markov privacy forget`.\n",
        where,
    )


def _channel_summary(reading: Reading) -> Spans:
    tally = reading.read.tally
    text = f"Learned {counted(tally[Verdict.LEARNED], 'message')}. "
    if skips := [f"{tally[kind]:,} {why}" for kind, why in _SKIPS.items() if tally[kind]]:
        text += f"Skipped {', '.join(skips)}. "
    if reading.at_limit:
        text += "That is the limit, so I read no further. "
    if reading.outcome is Outcome.FAILED:
        return say("{}I could not finish. {} Then run `/markov-admin learn`.", text, reading.cause)
    return (Span(text), *(say("Try `/markov generate`.") if tally[Verdict.LEARNED] else ()))
