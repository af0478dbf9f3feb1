"""Stored chat messages.

Each SQLite call and each row fetched gives up the GIL, and waits to get it back while a
model is at work. So changes are batched, and rows travel many to a statement.
"""

import asyncio
import json
import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from bot.chat import Place
from bot.storage.cipher import Cipher
from bot.storage.database import Database, scalar
from bot.storage.guilds import GuildStore

_ROWS_PER_INSERT = 500
_ROWS_PER_LOAD = 4000


class Change(NamedTuple):
    """A message's text as it now stands: "" if it is deleted or has nothing to learn."""

    id: int
    text: str
    place: Place | None = None
    """Given if the message may be new. Without it, only a stored message is affected."""
    author_id: int = 0


class Effect(NamedTuple):
    """What a transaction did to one stored message. "" stands for absent."""

    guild_id: int
    channel_id: int
    author_id: int
    id: int
    before: str
    after: str
    aged_out: bool = False

    @property
    def erases(self) -> bool:
        return bool(self.before) and not self.aged_out


class MessageStore:
    def __init__(self, database: Database, guilds: GuildStore, cipher: Cipher, cap: int) -> None:
        self._database, self._guilds, self._cipher, self._cap = database, guilds, cipher, cap
        self._batch: list[Change] = []
        self._outcome: asyncio.Future[list[Effect]] | None = None
        # Edits and deletions stay here until committed: to lose one would be a leak.
        self._uncommitted_erasures: dict[int, Change] = {}
        self.on_effects: Callable[[Sequence[Effect]], None] = lambda _: None

    def record(self, changes: Sequence[Change]) -> asyncio.Future[list[Effect]]:
        """Store live changes soon, in order with all other transactions."""
        if self._outcome is None or not self._database.waits_last(self._outcome):
            batch = self._batch = list(self._uncommitted_erasures.values())
            self._outcome = self.transact(lambda _: batch)
            # A failure is logged and what it owes is retried, so nobody need await this.
            self._outcome.add_done_callback(lambda done: done.cancelled() or done.exception())
        self._batch += changes
        self._uncommitted_erasures |= {
            change.id: change for change in changes if change.place is None
        }
        return self._outcome

    def transact(
        self, prepare: Callable[[sqlite3.Connection], Sequence[Change]]
    ) -> asyncio.Future[list[Effect]]:
        """Queue one transaction: `prepare`, then the changes that it gives."""
        changes: list[Change] = []

        def work(sql: sqlite3.Connection) -> list[Effect]:
            changes.extend(prepare(sql))
            return self._write(sql, changes)

        def committed(effects: list[Effect]) -> None:
            for change in changes:
                if self._uncommitted_erasures.get(change.id) is change:
                    del self._uncommitted_erasures[change.id]
            self.on_effects(effects)

        return self._database.run(
            work, then=committed, erases=lambda effects: any(each.erases for each in effects)
        )

    async def settled(self) -> None:
        """Wait until every edit and deletion seen so far has taken effect, or else raise."""
        await self._database.settled()
        if self._uncommitted_erasures:
            await asyncio.shield(self.record([]))

    async def count(self, channel_id: int) -> int:
        query = "SELECT total(message_count) FROM channels WHERE id = ?"
        return int(await self._database.run(lambda sql: scalar(sql, query, channel_id)))

    async def count_by(self, guild_id: int, author_id: int) -> int:
        query = """SELECT count(*) FROM messages
            WHERE channel_id IN (SELECT id FROM channels WHERE guild_id = ?) AND author_id = ?"""
        return int(await self._database.run(lambda sql: scalar(sql, query, guild_id, author_id)))

    async def load(
        self,
        channel_id: int,
        author_id: int | None,
        after: int,
        receive: Callable[[Mapping[int, str]], None],
    ) -> None:
        """Pass `receive` the next texts above an id, in order with `on_effects`."""
        by_author = "" if author_id is None else f"AND author_id = {author_id:d}"
        query = f"""SELECT group_concat(id || ' ' || hex(sealed), ' ') FROM (
            SELECT id, sealed FROM messages WHERE channel_id = ? AND id > ? {by_author}
            ORDER BY id LIMIT {_ROWS_PER_LOAD})"""

        def work(sql: sqlite3.Connection) -> dict[int, str]:
            fields = (scalar(sql, query, channel_id, after) or "").split()
            ids, sealed = list(map(int, fields[::2])), map(bytes.fromhex, fields[1::2])
            return dict(zip(ids, map(self._cipher.open, sealed, ids), strict=True))

        await self._database.run(work, then=receive)

    def _write(self, sql: sqlite3.Connection, changes: Sequence[Change]) -> list[Effect]:
        stored = self._stored(sql, [change.id for change in changes])
        effects = dict(stored)
        additions: dict[int, Place] = {}
        for change in changes:
            if (known := effects.get(change.id)) is not None:
                effects[change.id] = known._replace(after=change.text)
            elif change.text and change.place and self._admits(change.place, change):
                place = additions[change.id] = change.place
                effects[change.id] = Effect(
                    place.guild_id, place.channel_id, change.author_id, change.id, "", change.text
                )
        changed = [effect for effect in effects.values() if effect.before != effect.after]
        self._delete(sql, [effect.id for effect in changed if not effect.after])
        for effect in changed:
            if effect.before and effect.after:
                sealed = self._cipher.seal(effect.after, effect.id)
                sql.execute("UPDATE messages SET sealed = ? WHERE id = ?", (sealed, effect.id))
        self._insert(sql, [(additions[each.id], each) for each in changed if not each.before])
        return changed + self._trim(sql)

    def _admits(self, place: Place, change: Change) -> bool:
        # Decided inside the transaction, so that no read can outrun a `forget` or `reset`.
        guild = self._guilds.get(place.guild_id)
        learning = guild.channel(place.channel_id).learning
        return learning and guild.may_store(change.author_id, change.id)

    def _stored(self, sql: sqlite3.Connection, ids: Sequence[int]) -> dict[int, Effect]:
        rows = scalar(
            sql,
            """SELECT json_group_array(json_array(guild_id, channel_id, author_id, id, hex(sealed)))
            FROM messages WHERE id IN (SELECT value FROM json_each(?))""",
            json.dumps(ids),
        )
        stored = {}
        for guild_id, channel_id, author_id, message_id, sealed in json.loads(rows):
            text = self._cipher.open(bytes.fromhex(sealed), message_id)
            stored[message_id] = Effect(guild_id, channel_id, author_id, message_id, text, text)
        return stored

    def _insert(self, sql: sqlite3.Connection, added: Sequence[tuple[Place, Effect]]) -> None:
        add_places(sql, {place for place, _ in added})
        for start in range(0, len(added), _ROWS_PER_INSERT):
            rows = [
                (
                    e.id,
                    e.guild_id,
                    e.channel_id,
                    p.id,
                    e.author_id,
                    self._cipher.seal(e.after, e.id),
                )
                for p, e in added[start : start + _ROWS_PER_INSERT]
            ]
            sql.execute(
                "INSERT INTO messages VALUES " + ",".join(["(?, ?, ?, ?, ?, ?)"] * len(rows)),
                [value for row in rows for value in row],
            )

    def _delete(self, sql: sqlite3.Connection, ids: Sequence[int]) -> None:
        if ids:
            query = "DELETE FROM messages WHERE id IN (SELECT value FROM json_each(?))"
            sql.execute(query, (json.dumps(ids),))

    def _trim(self, sql: sqlite3.Connection) -> list[Effect]:
        ids: list[int] = []
        query = "SELECT id, message_count - :cap FROM channels WHERE message_count > :cap"
        for channel_id, excess in sql.execute(query, {"cap": self._cap}).fetchall():
            oldest = """SELECT json_group_array(id)
                FROM (SELECT id FROM messages WHERE channel_id = ? ORDER BY id LIMIT ?)"""
            ids += json.loads(scalar(sql, oldest, channel_id, excess))
        aged = self._stored(sql, ids).values() if ids else ()
        self._delete(sql, ids)
        return [effect._replace(after="", aged_out=True) for effect in aged]


def add_places(sql: sqlite3.Connection, places: Iterable[Place]) -> None:
    if rows := [(place.id, place.guild_id, place.channel_id) for place in places]:
        sql.execute(
            """INSERT OR IGNORE INTO places (id, guild_id, channel_id)
            SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]'),
                json_extract(value, '$[2]') FROM json_each(?)""",
            (json.dumps(rows),),
        )
