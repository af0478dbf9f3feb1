"""How far history has been read and rechecked, kept so that a restart carries on."""

import json
import sqlite3
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from bot.chat import NEWEST, Place
from bot.storage.database import Database, scalar
from bot.storage.guilds import HISTORY, GuildStore, set_channel
from bot.storage.messages import Change, MessageStore, add_places

_SECONDS_BETWEEN_RECHECKS = 24 * 60 * 60


@dataclass(frozen=True)
class Read:
    """One run of `learn`."""

    report_to: Place
    limit: int
    tally: Counter[str]


@dataclass(frozen=True)
class Page:
    """All that a place holds from id `low` up to, but not including, `high`."""

    place: Place
    low: int
    high: int
    changes: Sequence[Change]
    present: frozenset[int]


class ReadStore:
    def __init__(self, database: Database, guilds: GuildStore, messages: MessageStore) -> None:
        self._database, self._guilds, self._messages = database, guilds, messages

    async def begin(self, place: Place, limit: int, now_id: int) -> Read:
        def work(sql: sqlite3.Connection) -> None:
            set_channel(
                sql, place, corpus=HISTORY, learning=True, learned_at=now_id, withdrawn=False
            )
            sql.execute(
                """INSERT OR REPLACE INTO reads (channel_id, guild_id, report_to, message_limit)
                VALUES (?, ?, ?, ?)""",
                (place.channel_id, place.guild_id, place.id, limit),
            )
            sql.execute(
                "UPDATE places SET read_before = ? WHERE channel_id = ?", (NEWEST, place.channel_id)
            )

        await self._guilds.change(place.guild_id, work)
        return Read(place, limit, Counter())

    async def end(self, place: Place, *, keep_learning: bool) -> None:
        def work(sql: sqlite3.Connection) -> None:
            sql.execute("DELETE FROM reads WHERE channel_id = ?", (place.channel_id,))
            if not keep_learning:
                set_channel(sql, place, learning=False, withdrawn=True)

        await self._guilds.change(place.guild_id, work)

    async def unfinished(self, guild_id: int, channel_id: int) -> Read | None:
        query = "SELECT report_to, message_limit, tally FROM reads WHERE channel_id = ?"
        row = await self._database.run(lambda sql: sql.execute(query, (channel_id,)).fetchone())
        if row is None:
            return None
        return Read(Place(guild_id, channel_id, row[0]), row[1], Counter(json.loads(row[2])))

    async def cursors(self, guild_id: int, channel_id: int, found: Iterable[int]) -> dict[int, int]:
        """Note the places found; give every known one with the id that `learn` has got down to."""

        def work(sql: sqlite3.Connection) -> dict[int, int]:
            if self._guilds.get(guild_id).channel(channel_id).has_history:
                add_places(sql, [Place(guild_id, channel_id, place_id) for place_id in found])
            query = "SELECT id, read_before FROM places WHERE channel_id = ?"
            return dict(sql.execute(query, (channel_id,)))

        return await self._database.run(work)

    async def store_learned(self, page: Page, tally: Mapping[str, int]) -> None:
        saved = json.dumps(tally)

        def note(sql: sqlite3.Connection) -> None:
            place = page.place
            sql.execute("UPDATE places SET read_before = ? WHERE id = ?", (page.low, place.id))
            sql.execute(
                "UPDATE reads SET tally = ? WHERE channel_id = ?", (saved, place.channel_id)
            )

        await self.store(page, note)

    async def store(
        self, page: Page, note: Callable[[sqlite3.Connection], object] = lambda _: None
    ) -> None:
        """Make the page's range of the stored history match it."""

        def prepare(sql: sqlite3.Connection) -> list[Change]:
            if not scalar(sql, "SELECT 1 FROM places WHERE id = ?", page.place.id):
                return []  # Erased while the page was on its way.
            note(sql)
            query = """SELECT json_group_array(id) FROM messages
                WHERE place_id = ? AND id >= ? AND id < ?"""
            stored = json.loads(scalar(sql, query, page.place.id, page.low, page.high))
            return [*page.changes, *(Change(gone, "") for gone in set(stored) - page.present)]

        await self._messages.transact(prepare)

    async def newest_stored(self, place_id: int, before: int) -> int | None:
        query = "SELECT max(id) FROM messages WHERE place_id = ? AND id < ?"
        newest: int | None = await self._database.run(lambda s: scalar(s, query, place_id, before))
        return newest

    async def mark_gap(self, guild_ids: Iterable[int]) -> None:
        """Note that events were missed. Call it before any later event is recorded."""
        servers = (json.dumps(list(guild_ids)),)
        among = "guild_id IN (SELECT value FROM json_each(?))"

        def work(sql: sqlite3.Connection) -> None:
            sql.execute(
                f"""UPDATE channels SET gap_after = max(learned_at,
                    coalesce((SELECT max(id) FROM messages WHERE channel_id = channels.id), 0))
                WHERE gap_after IS NULL AND {among}""",
                servers,
            )
            sql.execute(f"UPDATE places SET rechecked_at = 0 WHERE {among}", servers)

        await self._database.run(work)

    async def gap_after(self, channel_id: int) -> int | None:
        query = "SELECT gap_after FROM channels WHERE id = ?"
        gap: int | None = await self._database.run(lambda sql: scalar(sql, query, channel_id))
        return gap

    async def close_gap(self, channel_id: int) -> None:
        query = "UPDATE channels SET gap_after = NULL WHERE id = ?"
        await self._database.run(lambda sql: sql.execute(query, (channel_id,)).rowcount)

    async def next_recheck(self) -> tuple[Place, int] | None:
        """A place that is due, at random so that none starves, and where its pass stands."""

        def work(sql: sqlite3.Connection) -> tuple[Place, int] | None:
            now = time.time()
            row = sql.execute(
                """SELECT guild_id, channel_id, id, recheck_before FROM places
                WHERE (recheck_before IS NOT NULL OR rechecked_at < ?)
                    AND EXISTS (SELECT 1 FROM messages WHERE place_id = places.id)
                ORDER BY random() LIMIT 1""",
                (now - _SECONDS_BETWEEN_RECHECKS,),
            ).fetchone()
            if row and row[3] is None:
                query = "UPDATE places SET recheck_before = ?, rechecked_at = ? WHERE id = ?"
                sql.execute(query, (NEWEST, now, row[2]))
            return (Place(*row[:3]), row[3] or NEWEST) if row else None

        return await self._database.run(work)

    async def set_recheck(self, place_id: int, before: int | None) -> None:
        query = "UPDATE places SET recheck_before = ? WHERE id = ?"
        await self._database.run(lambda sql: sql.execute(query, (before, place_id)).rowcount)
