"""How far history has been read and rechecked, kept so that a restart carries on."""

import json
import sqlite3
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from bot.chat import NEWEST, Place
from bot.storage.database import Database, insert_rows, scalar
from bot.storage.guilds import HISTORY, SERVER_HISTORY, GuildStore, set_channel, set_guild
from bot.storage.messages import Change, MessageStore, add_places

_SECONDS_BETWEEN_RECHECKS = 24 * 60 * 60
_AMONG = "IN (SELECT value FROM json_each(?))"
_THIS_READ = "channel_id = ? AND request_id = ?"


@dataclass(frozen=True, kw_only=True)
class Read:
    """What one `learn` has to do in one channel."""

    channel_id: int
    request_id: int
    report_to: Place
    """Where the command was run."""
    limit: int
    server_wide: bool = False
    announced: bool = False
    failed: bool = False
    """Whether a failure has been reported."""
    tally: Counter[str] = field(default_factory=Counter)

    @property
    def place(self) -> Place:
        return Place(self.report_to.guild_id, self.channel_id, self.channel_id)


@dataclass(frozen=True)
class Page:
    """All that a place holds from id `low` up to, but not including, `high`."""

    place: Place
    low: int
    high: int
    changes: Sequence[Change]
    present: frozenset[int]
    is_last: bool
    """Whether it came short. That spares `learn` two requests, but is not trusted to erase."""

    @property
    def next_before(self) -> int:
        return 0 if self.is_last else self.low


class ReadStore:
    def __init__(self, database: Database, guilds: GuildStore, messages: MessageStore) -> None:
        self._database, self._guilds, self._messages = database, guilds, messages

    async def plan(self, guild_id: int, reads: Sequence[Read]) -> None:
        """Record reads, in place of their channels' earlier ones. Nothing is learned yet."""
        channels = [(read.channel_id, guild_id) for read in reads]
        rows = [
            (
                *(read.channel_id, guild_id, read.request_id, read.limit, False),
                *(read.report_to.id, read.report_to.channel_id if read.server_wide else None),
            )
            for read in reads
        ]
        table = """reads (channel_id, guild_id, request_id, message_limit, announced,
            report_to, report_channel)"""

        def work(sql: sqlite3.Connection) -> None:
            insert_rows(
                sql, "channels (id, guild_id)", channels, on_conflict="ON CONFLICT DO NOTHING"
            )
            ids = json.dumps([read.channel_id for read in reads])
            sql.execute(f"DELETE FROM reads WHERE channel_id {_AMONG}", (ids,))
            insert_rows(sql, table, rows)

        await self._guilds.change(guild_id, work)

    async def begin(self, read: Read) -> bool:
        """Start learning, now that the channel has been told. False if it was stopped meanwhile."""
        place, key = read.place, (read.channel_id, read.request_id)

        def work(sql: sqlite3.Connection) -> bool:
            if not sql.execute(f"UPDATE reads SET announced = 1 WHERE {_THIS_READ}", key).rowcount:
                return False
            set_channel(sql, place, learning=True, learned_at=read.request_id, withdrawn=False)
            if read.server_wide:
                set_channel(sql, place, shared=True)
                set_guild(sql, place.guild_id, speaks_from_server=True)
                return True
            if not self._guilds.get(place.guild_id).speaks_from_server:
                # Then a channel with no corpus speaks from its own history.
                query = "UPDATE channels SET corpus = NULL WHERE id = ? AND corpus NOT IN (?, ?)"
                sql.execute(query, (place.id, HISTORY, SERVER_HISTORY))
            sql.execute(
                "UPDATE places SET read_before = ? WHERE channel_id = ?", (NEWEST, place.id)
            )
            return True

        return await self._guilds.change(place.guild_id, work)

    async def end(self, read: Read) -> None:
        await self._execute(
            f"DELETE FROM reads WHERE {_THIS_READ}", read.channel_id, read.request_id
        )

    async def note_failure(self, read: Read) -> None:
        query = f"UPDATE reads SET failed = 1 WHERE {_THIS_READ}"
        await self._execute(query, read.channel_id, read.request_id)

    async def stop(self, place: Place) -> None:
        def work(sql: sqlite3.Connection) -> None:
            sql.execute("DELETE FROM reads WHERE channel_id = ?", (place.channel_id,))
            set_channel(sql, place, learning=False, withdrawn=True)

        await self._guilds.commit(place.guild_id, work)

    async def unfinished(self, guild_id: int) -> list[Read]:
        query = """SELECT channel_id, request_id, report_channel, report_to, message_limit,
            announced, failed, tally FROM reads WHERE guild_id = ?"""
        rows = await self._database.run(lambda sql: sql.execute(query, (guild_id,)).fetchall())
        return [
            Read(
                channel_id=channel_id,
                request_id=request_id,
                report_to=Place(guild_id, origin or channel_id, report_to),
                limit=limit,
                server_wide=origin is not None,
                announced=bool(announced),
                failed=bool(failed),
                tally=Counter(json.loads(tally)),
            )
            for channel_id, request_id, origin, report_to, limit, announced, failed, tally in rows
        ]

    async def learned_before(self, guild_id: int, message_id: int) -> list[int]:
        """The channels where `learn` last ran before a moment."""
        query = "SELECT id FROM channels WHERE guild_id = ? AND learned_at < ?"
        values = (guild_id, message_id)
        return await self._database.run(lambda sql: [row[0] for row in sql.execute(query, values)])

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
            sql.execute(
                "UPDATE places SET read_before = ? WHERE id = ?", (page.next_before, place.id)
            )
            sql.execute(
                "UPDATE reads SET tally = ? WHERE channel_id = ?", (saved, place.channel_id)
            )

        await self.store(page, note)

    async def store_rechecked(self, page: Page) -> None:
        # The pass goes on from the next stored message, and ends (NULL) if there is none.
        query = """UPDATE places SET recheck_before =
            (SELECT max(id) + 1 FROM messages WHERE place_id = places.id AND id < ?) WHERE id = ?"""
        await self.store(page, lambda sql: sql.execute(query, (page.low, page.place.id)))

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

    async def mark_gap(self, channel_ids: Collection[int]) -> None:
        """Note that events were missed. Call it before any later event is recorded."""
        channels = (json.dumps(list(channel_ids)),)

        def work(sql: sqlite3.Connection) -> None:
            sql.execute(
                f"""UPDATE channels SET gap_after = max(learned_at,
                    coalesce((SELECT max(id) FROM messages WHERE channel_id = channels.id), 0))
                WHERE gap_after IS NULL AND id {_AMONG}""",
                channels,
            )
            sql.execute(f"UPDATE places SET rechecked_at = 0 WHERE channel_id {_AMONG}", channels)

        await self._database.run(work)

    async def gap_after(self, channel_id: int) -> int | None:
        query = "SELECT gap_after FROM channels WHERE id = ?"
        gap: int | None = await self._database.run(lambda sql: scalar(sql, query, channel_id))
        return gap

    async def close_gap(self, channel_id: int) -> None:
        await self._execute("UPDATE channels SET gap_after = NULL WHERE id = ?", channel_id)

    async def next_rechecks(
        self, most: int, *, favour: Collection[Place], skip: Collection[int]
    ) -> dict[Place, int]:
        """Places that are due, each with the id that its pass has got down to.

        The channels of `favour` go first, then the rest of their servers, then places whose newest
        page is still to do. Ties are broken at random, so that none starves. `skip` holds ids of
        channels and places.
        """
        skipped = json.dumps(list(skip))
        channels = json.dumps([place.channel_id for place in favour])
        servers = json.dumps([place.guild_id for place in favour])
        due = f"""SELECT json_group_array(json_array(guild_id, channel_id, id, start)) FROM (
            SELECT guild_id, channel_id, id, coalesce(recheck_before,
                (SELECT max(id) + 1 FROM messages WHERE place_id = places.id)) AS start
            FROM places
            WHERE (recheck_before IS NOT NULL OR rechecked_at < ?) AND start IS NOT NULL
                AND id NOT {_AMONG} AND channel_id NOT {_AMONG}
            ORDER BY channel_id NOT {_AMONG}, guild_id NOT {_AMONG},
                recheck_before IS NOT NULL, random()
            LIMIT ?)"""
        begin = f"""UPDATE places SET recheck_before = ?, rechecked_at = ?
            WHERE recheck_before IS NULL AND id {_AMONG}"""

        def work(sql: sqlite3.Connection) -> dict[Place, int]:
            now = time.time()
            values = (now - _SECONDS_BETWEEN_RECHECKS, skipped, skipped, channels, servers, most)
            rows = json.loads(scalar(sql, due, *values))
            if rows:
                sql.execute(begin, (NEWEST, now, json.dumps([row[2] for row in rows])))
            return {Place(*row[:3]): row[3] for row in rows}

        return await self._database.run(work)

    async def text_known_until(self, *, reads_content: bool) -> float:
        """When the bot last started with the Message Content intent, or first started without."""

        def work(sql: sqlite3.Connection) -> float:
            now, name = time.time(), "text_withheld_since"
            if reads_content:
                sql.execute("DELETE FROM meta WHERE name = ?", (name,))
                return now
            sql.execute("INSERT OR IGNORE INTO meta VALUES (?, ?)", (name, now))
            return float(scalar(sql, "SELECT value FROM meta WHERE name = ?", name))

        return await self._database.run(work)

    async def _execute(self, statement: str, *values: object) -> None:
        await self._database.run(lambda sql: sql.execute(statement, values).rowcount)
