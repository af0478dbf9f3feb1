"""Reading history: once for `learn`, again after downtime, and slowly ever after."""

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from bot.chat import NEWEST, Chat, Place, PlaceGoneError, UnreadableError
from bot.learning.filter import MessageFilter, Verdict
from bot.learning.listener import Listener
from bot.storage.errors import StorageError
from bot.storage.messages import Change
from bot.storage.reads import Page, Read
from bot.storage.store import Store

log = logging.getLogger(__name__)

# After downtime, this many pages of what was already stored are rechecked at once.
_RECENT_PAGES = 3
_CATCH_UPS_AT_ONCE = 3
# A history that is nearly all bots is not searched to its beginning.
_READ_PER_KEPT = 3


class Reader:
    def __init__(self, store: Store, chat: Chat, listener: Listener, cap: int) -> None:
        self._store, self._chat, self._listener, self._cap = store, chat, listener, cap
        self._catching_up = asyncio.Semaphore(_CATCH_UPS_AT_ONCE)

    async def learn(self, read: Read, progress: Callable[[], Awaitable[None]]) -> None:
        """Read the channel, then its threads from the liveliest down, adding to the tally."""
        guild_id, channel_id = read.report_to.guild_id, read.report_to.channel_id
        found = await self._chat.places(guild_id, channel_id)
        cursors = await self._store.reads.cursors(guild_id, channel_id, found)
        message_filter = MessageFilter()
        for place_id in sorted(found, key=lambda each: (each != channel_id, -found[each])):
            place, before = Place(guild_id, channel_id, place_id), cursors.get(place_id, 0)
            async with self._erasing_if_gone(place):
                while before and (room := self.room(read)):
                    page, tally = await self._fetch(
                        place, before, message_filter, add_after=0, most=room
                    )
                    await self._store.reads.store_learned(page, read.tally + tally)
                    read.tally.update(tally)
                    before = page.low
                    await progress()

    def room(self, read: Read) -> int:
        """How many more messages the read may learn; 0 once it has reached a limit."""
        if read.tally.total() >= self._cap * _READ_PER_KEPT:
            return 0
        return max(0, read.limit - read.tally[Verdict.LEARNED])

    async def catch_up(self, guild_id: int, channel_id: int) -> None:
        """Learn what was said during downtime, and honour recent edits and deletions."""
        async with self._catching_up:
            try:
                async with self._erasing_if_gone(Place(guild_id, channel_id, channel_id)):
                    await self._chat.check_exists(channel_id)
                    if (gap_after := await self._store.reads.gap_after(channel_id)) is not None:
                        await self._fill_gap(guild_id, channel_id, gap_after)
            except (UnreadableError, StorageError) as error:
                log.warning("Could not catch up on channel %d: %s", channel_id, error)

    async def recheck_next(self) -> None:
        """Compare one page of stored history with Discord's."""
        with suppress(UnreadableError, StorageError):  # The place stays due.
            if due := await self._store.reads.next_recheck():
                place, before = due
                async with self._erasing_if_gone(place):
                    newest = await self._store.reads.newest_stored(place.id, before)
                    low = newest and await self._sweep(place, newest + 1, MessageFilter(), NEWEST)
                    await self._store.reads.set_recheck(place.id, low or None)

    async def _fill_gap(self, guild_id: int, channel_id: int, gap_after: int) -> None:
        found = await self._chat.places(guild_id, channel_id)
        known = await self._store.reads.cursors(guild_id, channel_id, found)
        learning = self._store.guilds.get(guild_id).channel(channel_id).learning
        liveliest = sorted(found, key=found.__getitem__)[-_RECENT_PAGES:]
        message_filter = MessageFilter()
        for place_id in known:
            place = Place(guild_id, channel_id, place_id)
            async with self._erasing_if_gone(place):
                if place_id not in found:
                    await self._chat.check_exists(place_id)
                    continue
                before = NEWEST
                for _ in range(self._cap // 100 + 1 if learning else 0):
                    if min(before, found[place_id]) <= gap_after:
                        break
                    before = await self._sweep(place, before, message_filter, gap_after)
                for _ in range(_RECENT_PAGES if place_id in (channel_id, *liveliest) else 0):
                    if newest := await self._store.reads.newest_stored(place_id, before):
                        before = await self._sweep(place, newest + 1, message_filter, NEWEST)
        if self._chat.reads_content:
            await self._store.reads.close_gap(channel_id)

    async def _sweep(
        self, place: Place, before: int, message_filter: MessageFilter, add_after: int
    ) -> int:
        page, _ = await self._fetch(place, before, message_filter, add_after=add_after)
        await self._store.reads.store(page)
        return page.low

    async def _fetch(
        self,
        place: Place,
        before: int,
        message_filter: MessageFilter,
        *,
        add_after: int,
        most: int | None = None,
    ) -> tuple[Page, Counter[str]]:
        """A page as it stands now. Queue it for storage before awaiting anything else."""
        with self._listener.watching(place.id) as overtaken:
            fetched = await self._chat.page(place, before)
        guild = self._store.guilds.get(place.guild_id)
        changes, tally = [], Counter[str]()
        low = 0
        for listed in fetched:
            if tally[Verdict.LEARNED] == most:
                break
            low = listed.id
            if message := overtaken.get(listed.id, listed):
                verdict, text = message_filter.judge(message, guild, place.channel_id)
                tally[verdict] += 1
                if verdict is not Verdict.WITHHELD:
                    is_new = verdict is Verdict.LEARNED and message.id > add_after
                    where = place if is_new else None
                    changes.append(Change(message.id, text, where, message.author_id))
        present = frozenset([*(message.id for message in fetched), *overtaken])
        return Page(place, low, before, changes, present), tally

    @asynccontextmanager
    async def _erasing_if_gone(self, place: Place) -> AsyncIterator[None]:
        try:
            yield
        except PlaceGoneError:
            await self._listener.place_deleted(place.guild_id, place.id, place.channel_id)
