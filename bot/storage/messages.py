"""Stored chat messages."""

import asyncio
import json
import sqlite3
from collections import OrderedDict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from bot.chat import Place
from bot.storage import slots
from bot.storage.cipher import Cipher
from bot.storage.database import Database, insert_rows, scalar
from bot.storage.events import Event, Events, MessagesChanged
from bot.storage.guilds import GuildStore
from bot.storage.rows import (
    BY_MEMBER,
    ROWS_PER_STEP,
    SLOT_IN_HEX,
    Row,
    delete_messages,
    events_of,
    message_text,
    numbered,
    stored,
)

_ROWS_PER_LOAD = 2000
_REMEMBERED_CHANGES = 20_000


class Change(NamedTuple):
    """A message's text as it now stands: "" if it is deleted or has nothing to learn."""

    id: int
    text: str
    place: Place | None = None
    """Given if the message may be new. Without it, only a stored message is affected."""
    author_id: int = 0


class MessageStore:
    def __init__(
        self, database: Database, guilds: GuildStore, cipher: Cipher, events: Events, cap: int
    ) -> None:
        self._database, self._guilds, self._cipher = database, guilds, cipher
        self._events, self._cap = events, cap
        self._batch: list[Change] = []
        self._outcome: asyncio.Future[list[Event]] | None = None
        # Edits and deletions stay here, with their server, until committed: to lose one is a leak.
        self._uncommitted: dict[int, tuple[int, Change]] = {}
        self._must_retry = False
        # Discord may send a message after its own edit or deletion.
        self._recently_changed: OrderedDict[int, None] = OrderedDict()

    def record(self, guild_id: int, changes: Sequence[Change]) -> asyncio.Future[list[Event]]:
        """Store live changes soon, in order with all other transactions."""
        outcome = self._open_batch()
        self._database.mark_pending(guild_id)
        for change in changes:
            if change.place is None:
                self._uncommitted[change.id] = guild_id, change
                self._recently_changed[change.id] = None
                if len(self._recently_changed) > _REMEMBERED_CHANGES:
                    self._recently_changed.popitem(last=False)
            elif change.id in self._recently_changed:
                continue
            self._batch.append(change)
        return outcome

    def transact(
        self, prepare: Callable[[sqlite3.Connection], Sequence[Change]]
    ) -> asyncio.Future[list[Event]]:
        """Queue one transaction: `prepare`, then the changes that it gives."""
        changes: list[Change] = []

        def work(sql: sqlite3.Connection) -> list[Event]:
            changes.extend(prepare(sql))
            return self._write(sql, changes)

        def committed(events: list[Event]) -> None:
            for change in changes:
                if (latest := self._uncommitted.get(change.id)) and latest[1] is change:
                    del self._uncommitted[change.id]
            self._events.publish(events)
            if _count_aged(events) >= ROWS_PER_STEP:
                self._open_batch()  # More may be beyond the cap.

        def erases(events: list[Event]) -> bool:
            # A deleted message that is not stored here may be in a database that was set aside.
            return _erases(events) or any(change.id in self._uncommitted for change in changes)

        return self._database.run(work, then=committed, erases=erases)

    async def settled(self, guild_id: int) -> None:
        """Wait until the server's changes so far have taken effect, or else raise."""
        await self._database.settled(guild_id)
        if any(owner == guild_id for owner, _ in self._uncommitted.values()):
            self._must_retry = True
            await asyncio.shield(self._open_batch())
        await self._guilds.purges.finish(guild_id)

    async def count(self, channel_id: int) -> int:
        query = "SELECT total(message_count) FROM channels WHERE id = ?"
        return int(await self._database.run(lambda sql: scalar(sql, query, channel_id)))

    async def counts(self, guild_id: int) -> dict[int, int]:
        """How many messages each of the server's channels holds."""
        query = "SELECT id, message_count FROM channels WHERE guild_id = ?"
        return await self._database.run(lambda sql: dict(sql.execute(query, (guild_id,))))

    async def count_by(self, guild_id: int, author_id: int) -> int:
        query = f"SELECT count(*) FROM messages WHERE {BY_MEMBER}"
        return int(await self._database.run(lambda sql: scalar(sql, query, guild_id, author_id)))

    async def load(
        self,
        channel_ids: Collection[int],
        author_id: int | None,
        before: int,
        receive: Callable[[Mapping[int, str], int], None],
    ) -> None:
        """Pass `receive` the next texts below an id, newest first, in order with the events.

        It also gets the id to go on from, which is 0 at the end. Damaged rows are left out.
        """
        channels = ",".join(f"{channel_id:d}" for channel_id in channel_ids)
        index, by_author = "messages_by_channel", ""
        if author_id is not None:
            index, by_author = "messages_by_author", f"AND author_id = {author_id:d}"
        # With the index, SQLite leaves each channel at its first row too old for the batch.
        query = f"""SELECT group_concat(id || ':' || {SLOT_IN_HEX}, ':') FROM messages WHERE id IN (
            SELECT id FROM messages INDEXED BY {index}
            WHERE channel_id IN ({channels}) {by_author} AND id < ?
            ORDER BY id DESC LIMIT {_ROWS_PER_LOAD})"""

        def work(sql: sqlite3.Connection) -> tuple[dict[int, str], int]:
            rows = numbered(scalar(sql, query, before))[::-1]
            texts = {
                message_id: text
                for message_id, padded in rows
                if (text := message_text(self._cipher, padded, message_id))
            }
            return texts, rows[-1][0] if len(rows) == _ROWS_PER_LOAD else 0

        await self._database.run(work, then=lambda batch: receive(*batch))

    def _open_batch(self) -> asyncio.Future[list[Event]]:
        """The transaction that will store `_batch`, which is the last in the queue."""
        if (
            self._outcome is None
            or not self._database.waits_last(self._outcome)
            or len(self._batch) >= ROWS_PER_STEP
        ):
            batch = self._batch = []
            self._outcome = self.transact(lambda _: batch)
            self._outcome.add_done_callback(self._batch_ended)
        if self._must_retry:
            self._must_retry = False
            self._batch += [change for _, change in self._uncommitted.values()]
        return self._outcome

    def _batch_ended(self, outcome: asyncio.Future[list[Event]]) -> None:
        # A failure is logged and its erasures are retried, so nobody need await a batch.
        self._must_retry |= outcome.cancelled() or outcome.exception() is not None
        if outcome is self._outcome:
            self._outcome, self._batch = None, []

    def _write(self, sql: sqlite3.Connection, changes: Sequence[Change]) -> list[Event]:
        rows = stored(sql, self._cipher, [change.id for change in changes])
        texts: dict[int, str] = {}
        places: dict[int, Place] = {}
        for message_id, text, place, author_id in changes:
            if message_id not in rows and place:
                places[message_id] = place
                rows[message_id] = Row(place.guild_id, place.channel_id, author_id, message_id, "")
            if row := rows.get(message_id):
                texts[message_id] = text if text == row.text or self._admits(row) else ""
        changed = [(rows[each], text) for each, text in texts.items() if text != rows[each].text]
        delete_messages(sql, [row.id for row, text in changed if not text])
        written = [(row, text) for row, text in changed if text]
        add_places(sql, {places[row.id] for row, _ in written if row.id in places})
        slot_ids = slots.write(sql, [self._cipher.seal(text, row.id) for row, text in written])
        added = []
        for (row, _), slot in zip(written, slot_ids, strict=True):
            if place := places.get(row.id):
                added.append((row.id, row.guild_id, row.channel_id, place.id, row.author_id, slot))
            else:
                sql.execute("UPDATE messages SET slot = ? WHERE id = ?", (slot, row.id))
        insert_rows(sql, "messages", added)
        return events_of(changed) + self._trim(sql, len(added) + ROWS_PER_STEP)

    def _admits(self, row: Row) -> bool:
        # Decided inside the transaction, so that no new text can outrun a `stop` or `forget`.
        guild = self._guilds.get(row.guild_id)
        return guild.channel(row.channel_id).learning and guild.may_store(row.author_id, row.id)

    def _trim(self, sql: sqlite3.Connection, most: int) -> list[Event]:
        """Delete the oldest beyond the cap. After the cap is lowered, that takes many turns."""
        ids: list[int] = []
        query = "SELECT id, message_count - :cap FROM channels WHERE message_count > :cap"
        oldest = """SELECT json_group_array(id)
            FROM (SELECT id FROM messages WHERE channel_id = ? ORDER BY id LIMIT ?)"""
        for channel_id, excess in sql.execute(query, {"cap": self._cap}).fetchall():
            ids += json.loads(scalar(sql, oldest, channel_id, min(excess, most - len(ids))))
        aged = stored(sql, self._cipher, ids).values() if ids else ()
        delete_messages(sql, ids)
        return events_of([(row, "") for row in aged], aged_out=True)


def _count_aged(events: Sequence[Event]) -> int:
    changed = (event for event in events if isinstance(event, MessagesChanged))
    return sum(effect.aged_out for event in changed for effect in event.effects)


def _erases(events: Sequence[Event]) -> bool:
    return any(
        not isinstance(event, MessagesChanged) or any(effect.erases for effect in event.effects)
        for event in events
    )


def add_places(sql: sqlite3.Connection, places: Iterable[Place]) -> None:
    rows = [(place.id, place.guild_id, place.channel_id) for place in places]
    table = "places (id, guild_id, channel_id)"
    insert_rows(sql, table, rows, on_conflict="ON CONFLICT DO NOTHING")
