"""The owner of every learning job: reads for `learn`, catching up, and rechecking."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial

from bot.chat import Chat, Place
from bot.errors import RefusalError
from bot.jobs import Jobs
from bot.learning import reports
from bot.learning.listener import Listener
from bot.learning.reader import Reader
from bot.learning.rechecker import Rechecker
from bot.learning.reports import Outcome, ProgressMessage, Reading, Show
from bot.learning.visibility import VisibilityTracker
from bot.reply import Reply
from bot.settings import Settings
from bot.storage.erasure import erase_channel, erase_guild, reset_channel
from bot.storage.reads import Read
from bot.storage.store import Store

log = logging.getLogger(__name__)

# These keep one server, or a restart, from filling the queue of requests to Discord.
_READS_PER_SERVER = 3
_CATCH_UPS_AT_ONCE = 6
# Discord promises no precision for its times, and a rounded one must not erase a server.
_SECONDS_OF_ROUNDING = 1


@dataclass(frozen=True)
class Progress:
    messages_read: int
    running: bool
    """False if the read was cut short."""


@dataclass(frozen=True)
class Joined:
    """When the bot joined a server."""

    at: float
    """In seconds since the epoch."""
    id: int
    """As a message id."""


class Supervisor:
    def __init__(self, settings: Settings, store: Store, chat: Chat) -> None:
        self._settings, self._store, self._chat = settings, store, chat
        self._jobs = Jobs()
        self.listener = Listener(store)
        self._reader = Reader(store, chat, self.listener, settings.max_messages)
        self.rechecker = Rechecker(store.reads, self._reader, self._jobs)
        self._visibility = VisibilityTracker(chat)
        self._readings: dict[int, Reading] = {}
        self._turns = defaultdict[int, asyncio.Semaphore](
            partial(asyncio.Semaphore, _READS_PER_SERVER)
        )
        self._catching_up = asyncio.Semaphore(_CATCH_UPS_AT_ONCE)

    def start(self) -> None:
        self._jobs.start("recheck", self.rechecker.run(self._settings.recheck_seconds))

    async def close(self) -> None:
        await self._jobs.close()

    # What managers ask for.

    async def learn(
        self, reads: Sequence[Read], show: Show, *, opening: Sequence[Reply] = ()
    ) -> list[Reading]:
        """Announce, read and report the reads of one command, and give their outcomes.

        `show` answers that command, first with each reply of `opening`. A server-wide command takes
        over the reads of single channels.
        """
        first, guild_id = reads[0], reads[0].place.guild_id
        running = [
            each.read for each in self._readings.values() if each.read.place.guild_id == guild_id
        ]
        if first.server_wide and any(read.server_wide for read in running):
            raise RefusalError("I am already reading this server. `/markov status` shows how far.")
        if not first.server_wide and first.channel_id in self._readings:
            raise RefusalError("I am already reading this channel. `/markov status` shows how far.")
        readings = self._take_on(reads)
        try:
            await self._store.reads.plan(guild_id, reads)
            for reply in opening:
                await show(reply)
        except BaseException:
            for reading in readings:
                self._release(reading)
            raise
        await asyncio.wait([self._start(readings, show)])
        return readings

    async def stop(self, place: Place) -> None:
        await self._store.reads.stop(place)
        self._cancel(place.channel_id)

    async def reset(self, place: Place) -> int:
        """Gives the number of messages erased."""
        self._cancel(place.channel_id)
        return await reset_channel(self._store.guilds, place.guild_id, place.channel_id)

    async def progress(self, guild_id: int) -> dict[int, Progress]:
        """The server's channels whose history has not been read to its end."""
        return {
            read.channel_id: Progress(read.tally.total(), read.channel_id in self._readings)
            for read in await self._store.reads.unfinished(guild_id)
        }

    # What happens on the chat service.

    async def events_missed(self, guild_ids: Iterable[int]) -> None:
        channel_ids = []
        for guild_id in guild_ids:
            # It would finish by closing a gap that now reaches past what it read.
            self._jobs.cancel(("catch up", guild_id))
            channel_ids += self._learned(guild_id)
        await self._store.reads.mark_gap(channel_ids)

    async def server_available(self, guild_id: int, joined: Joined | None = None) -> None:
        """Catch up on each channel, and finish any read that was cut short."""
        if joined:
            await self._erase_if_rejoined(guild_id, joined)
        self._visibility.regained(guild_id, self._learned(guild_id))
        await self._resume(guild_id, self._learned(guild_id))
        if joined and self._store.guilds.get(guild_id).joined_at is None:
            await self._store.guilds.set_joined_at(guild_id, joined.at)

    async def server_removed(self, guild_id: int) -> None:
        held = self._store.guilds.get(guild_id)
        had_text = self._learned(guild_id) or held.corpora
        self._jobs.cancel(("catch up", guild_id))
        self._turns.pop(guild_id, None)
        for channel_id in held.channels:
            self._cancel(channel_id)
        await erase_guild(self._store.guilds, guild_id)
        if had_text:
            log.info("Erased the data of server %d, which removed the bot.", guild_id)

    async def place_deleted(self, guild_id: int, place_id: int, parent_id: int | None) -> None:
        self._cancel(place_id)
        await self.listener.place_deleted(guild_id, place_id, parent_id)
        if parent_id is None:  # Its private threads went with it, and send no event.
            self._jobs.start(("erase deleted", guild_id), self._erase_deleted(guild_id))

    async def permissions_changed(self, guild_id: int) -> None:
        if regained := self._visibility.regained(guild_id, self._learned(guild_id)):
            self._jobs.cancel(("catch up", guild_id))
            await self._store.reads.mark_gap(regained)
            await self._resume(guild_id, regained)

    # Reads. Each has a job, which `stop` cancels, and their command has one that reports on them.

    def _take_on(self, reads: Iterable[Read]) -> list[Reading]:
        readings = [Reading(read) for read in reads]
        for reading in readings:
            self._cancel(reading.read.channel_id)
            self._readings[reading.read.channel_id] = reading
        return readings

    def _is_current(self, reading: Reading) -> bool:
        return self._readings.get(reading.read.channel_id) is reading

    def _release(self, reading: Reading) -> None:
        if self._is_current(reading):
            del self._readings[reading.read.channel_id]

    def _cancel(self, channel_id: int) -> None:
        self._readings.pop(channel_id, None)
        self._jobs.cancel(("read", channel_id))

    def _start(self, readings: Sequence[Reading], show: Show | None) -> asyncio.Task[None]:
        message = ProgressMessage(self._chat, self._store, readings, show)
        jobs = [
            self._jobs.start(("read", each.read.channel_id), self._read(each, message))
            for each in readings
            if self._is_current(each)
        ]

        async def report() -> None:
            if jobs:
                await asyncio.wait(jobs)
            taken_over = any(each.read.channel_id in self._readings for each in readings)
            await message.finish(taken_over=taken_over)

        return self._jobs.start(message, report())

    async def _read(self, reading: Reading, message: ProgressMessage) -> None:
        read, reads = reading.read, self._store.reads
        turn = self._turns[read.place.guild_id]
        try:
            # Nothing is learned, or shared, unless the channel has been told.
            if not read.announced:
                async with turn if read.server_wide else nullcontext():
                    told = await message.announce(read)
                if not (told and await reads.begin(read)):
                    reading.outcome = Outcome.STOPPED if told else Outcome.NOT_ANNOUNCED
                    await reads.end(read)
                    return
            async with turn:
                await self._reader.learn(read, message.update)
            await reads.end(read)
            reading.outcome, reading.at_limit = Outcome.FINISHED, not self._reader.room(read)
        except Exception as error:
            # The read stays on record, to be taken up when a restart or a permission may cure it.
            reading.outcome, reading.cause = Outcome.FAILED, reports.cause_of(error)
            await reads.note_failure(read)
        finally:
            self._release(reading)

    async def _resume(self, guild_id: int, channel_ids: Collection[int]) -> None:
        if not self._store.guilds.get(guild_id).channels:
            return
        for channel_id in channel_ids:
            self.rechecker.retry(channel_id)
        self._jobs.start(("catch up", guild_id), self._catch_up(guild_id))
        by_command = defaultdict(list)
        for read in await self._store.reads.unfinished(guild_id):
            wanted = read.channel_id in channel_ids or not read.failed
            if wanted and read.channel_id not in self._readings:
                by_command[read.request_id, read.report_to].append(read)
        for reads in by_command.values():
            self._start(self._take_on(reads), None)

    # Downtime.

    async def _catch_up(self, guild_id: int) -> None:
        for channel_id in self._learned(guild_id):
            async with self._catching_up:
                await self._reader.catch_up(guild_id, channel_id)

    async def _erase_deleted(self, guild_id: int) -> None:
        for channel_id in self._learned(guild_id):
            await self._reader.erase_if_deleted(Place(guild_id, channel_id, channel_id))

    async def _erase_if_rejoined(self, guild_id: int, joined: Joined) -> None:
        """A bot that is removed while it is down hears nothing, but its time of joining changes."""
        guilds = self._store.guilds
        known = guilds.get(guild_id).joined_at
        if known is None:
            # Before that time was kept, all that shows it is a `learn` older than the joining.
            for channel_id in await self._store.reads.learned_before(guild_id, joined.id):
                stopped = guilds.get(guild_id).channel(channel_id).withdrawn
                await (reset_channel if stopped else erase_channel)(guilds, guild_id, channel_id)
        elif joined.at > known + _SECONDS_OF_ROUNDING:
            await self.server_removed(guild_id)

    def _learned(self, guild_id: int) -> list[int]:
        channels = self._store.guilds.get(guild_id).channels
        return [channel_id for channel_id, channel in channels.items() if channel.has_history]
