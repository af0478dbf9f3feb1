"""Reading history: once for `learn`, again after downtime, and slowly ever after."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from bot.chat import (
    INTENT_OFF,
    NEWEST,
    PAGE_SIZE,
    Chat,
    Message,
    Place,
    PlaceGoneError,
    UnreadableError,
)
from bot.learning.filter import MessageFilter, Verdict
from bot.learning.listener import Listener, edited_text
from bot.storage.errors import StorageError
from bot.storage.messages import Change
from bot.storage.reads import Page, Read
from bot.storage.store import Store

log = logging.getLogger(__name__)

# After downtime, this many pages of what was already stored are rechecked at once.
_RECENT_PAGES = 3
# A history that is nearly all bots is not searched to its beginning.
_READ_PER_KEPT = 3
_SECONDS_BETWEEN_YIELDS = 0.003


class Reader:
    def __init__(self, store: Store, chat: Chat, listener: Listener, cap: int) -> None:
        self._store, self._chat, self._listener, self._cap = store, chat, listener, cap

    async def learn(self, read: Read, progress: Callable[[], Awaitable[None]]) -> None:
        """Read the channel, then its threads from the liveliest down, adding to the tally."""
        if not self._chat.reads_content:
            raise UnreadableError(INTENT_OFF)
        guild_id, channel_id = read.place.guild_id, read.channel_id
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
                    before = page.next_before
                    await progress()

    def room(self, read: Read) -> int:
        """How many more messages the read may learn; 0 once it has reached a limit."""
        if read.tally.total() >= self._cap * _READ_PER_KEPT:
            return 0
        return max(0, read.limit - read.tally[Verdict.LEARNED])

    async def catch_up(self, guild_id: int, channel_id: int) -> None:
        """Learn what was said during downtime, and honour recent edits and deletions."""
        place = Place(guild_id, channel_id, channel_id)
        try:
            await self.erase_if_deleted(place)
            async with self._erasing_if_gone(place):
                gap_after = await self._store.reads.gap_after(channel_id)
                if gap_after is not None and self._chat.may_read(place):
                    await self._fill_gap(guild_id, channel_id, gap_after)
        except (UnreadableError, StorageError) as error:
            log.warning("Could not catch up on channel %d: %s", channel_id, error)

    async def erase_if_deleted(self, place: Place) -> None:
        async with self._erasing_if_gone(place):
            await self._chat.check_exists(place.id)

    async def recheck(self, place: Place, before: int) -> None:
        """Compare one page of stored history with Discord's."""
        async with self._erasing_if_gone(place):
            page, _ = await self._fetch(place, before, MessageFilter(), add_after=NEWEST)
            await self._store.reads.store_rechecked(page)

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
                for _ in range(self._cap // PAGE_SIZE + 1 if learning else 0):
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
        changes: dict[int, Change] = {}
        judged: dict[int, Message | None] = {}
        tally, low = Counter[str](), 0
        with self._listener.watching(place.id) as overtaken:
            fetched = await self._chat.page(place, before)
            guild, yielded_at = self._store.guilds.get(place.guild_id), time.monotonic()
            for listed in fetched:
                if tally[Verdict.LEARNED] == most:
                    break
                # A page of long messages would hold up every other server.
                if time.monotonic() - yielded_at > _SECONDS_BETWEEN_YIELDS:
                    await asyncio.sleep(0)
                    yielded_at = time.monotonic()
                low = listed.id
                message = judged[listed.id] = overtaken.get(listed.id, listed)
                if message:
                    verdict, text = message_filter.judge(message, guild, place.channel_id)
                    tally[verdict] += 1
                    if verdict is not Verdict.WITHHELD:
                        is_new = verdict is Verdict.LEARNED and message.id > add_after
                        where = place if is_new else None
                        changes[message.id] = Change(message.id, text, where, message.author_id)
        for message_id in overtaken.keys() & changes.keys():
            if (latest := overtaken[message_id]) is not judged[message_id]:
                changes[message_id] = changes[message_id]._replace(text=edited_text(latest))
        present = frozenset([*(message.id for message in fetched), *overtaken])
        is_last = len(judged) == len(fetched) < PAGE_SIZE
        return Page(place, low, before, list(changes.values()), present, is_last), tally

    @asynccontextmanager
    async def _erasing_if_gone(self, place: Place) -> AsyncIterator[None]:
        try:
            yield
        except PlaceGoneError:
            await self._listener.place_deleted(place.guild_id, place.id, place.channel_id)
