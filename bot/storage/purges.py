"""Bulk erasure in short transactions, so that other servers are served in between.

One transaction records what must go, in the `purges` table. From then on the server's answers and
changes to its channels wait for `finish`, and if the process dies the next start carries on.
"""

import asyncio
import json
import sqlite3
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from bot.chat import NEWEST
from bot.storage.cipher import Cipher
from bot.storage.database import Database, scalar
from bot.storage.events import Event, Events, HistoryErased, MemberForgotten, UploadChanged
from bot.storage.rows import (
    BY_MEMBER,
    ROWS_PER_STEP,
    delete_messages,
    events_of,
    next_parts,
    stored,
)

_SECONDS_BEFORE_RETRY = 30


class Kind(StrEnum):
    MEMBER = "member"
    CHANNEL = "channel"
    THREAD = "thread"
    UPLOAD = "upload"


class _Step(NamedTuple):
    deleted_text: bool
    """False for the last step of a purge."""
    events: Sequence[Event] = ()


def request_purge(sql: sqlite3.Connection, guild_id: int, kind: Kind, subject_id: int) -> None:
    sql.execute("INSERT OR IGNORE INTO purges VALUES (?, ?, ?)", (guild_id, kind.value, subject_id))


def has_purges(sql: sqlite3.Connection, guild_id: int) -> bool:
    return bool(scalar(sql, "SELECT 1 FROM purges WHERE guild_id = ?", guild_id))


class Purges:
    def __init__(
        self, database: Database, sql: sqlite3.Connection, cipher: Cipher, events: Events
    ) -> None:
        self._database, self._cipher, self._events = database, cipher, events
        self._unfinished = {guild_id for (guild_id,) in sql.execute("SELECT guild_id FROM purges")}
        self._tasks: dict[int, asyncio.Task[None]] = {}
        self._retry: asyncio.TimerHandle | None = None

    def start(self, guild_id: int) -> None:
        """Call this once a purge has been committed."""
        self._unfinished.add(guild_id)
        self._task(guild_id)

    def resume(self) -> None:
        self._retry = None
        for guild_id in self._unfinished:
            self._task(guild_id)

    async def finish(self, guild_id: int) -> None:
        """Wait until the server has no purge left, or else raise."""
        while guild_id in self._unfinished:
            await asyncio.shield(self._task(guild_id))

    def close(self) -> None:
        self._unfinished.clear()
        for each in (*self._tasks.values(), self._retry):
            if each:
                each.cancel()

    def _task(self, guild_id: int) -> asyncio.Task[None]:
        task = self._tasks.get(guild_id)
        if task is None or task.done():
            task = self._tasks[guild_id] = asyncio.create_task(self._run(guild_id))
            task.add_done_callback(self._retry_if_failed)
        return task

    def _retry_if_failed(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled() and task.exception() and not self._retry:
            self._retry = task.get_loop().call_later(_SECONDS_BEFORE_RETRY, self.resume)

    async def _run(self, guild_id: int) -> None:
        def committed(outcome: tuple[_Step, bool]) -> None:
            step, more = outcome
            if not more:
                self._unfinished.discard(guild_id)
            self._events.publish(step.events)

        while guild_id in self._unfinished:
            await self._database.run(
                lambda sql: (self._step(sql, guild_id), has_purges(sql, guild_id)),
                then=committed,
                erases=lambda _: True,
            )
        del self._tasks[guild_id]

    def _step(self, sql: sqlite3.Connection, guild_id: int) -> _Step:
        query = "SELECT kind, subject_id FROM purges WHERE guild_id = ? LIMIT 1"
        kind, subject_id = sql.execute(query, (guild_id,)).fetchone()
        match Kind(kind):
            case Kind.MEMBER:
                step = _member_step(sql, self._cipher, guild_id, subject_id)
            case Kind.CHANNEL:
                step = _channel_step(sql, guild_id, subject_id)
            case Kind.THREAD:
                step = _thread_step(sql, self._cipher, subject_id)
            case Kind.UPLOAD:
                step = _upload_step(sql, subject_id)
        if not step.deleted_text:
            query = "DELETE FROM purges WHERE guild_id = ? AND kind = ? AND subject_id = ?"
            sql.execute(query, (guild_id, kind, subject_id))
        return step


def _member_step(sql: sqlite3.Connection, cipher: Cipher, guild_id: int, member_id: int) -> _Step:
    # They may have been let in again since, and what they say from then on stays.
    query = "SELECT iif(kept_out, ?, learn_after) FROM members WHERE guild_id = ? AND id = ?"
    newest = scalar(sql, query, NEWEST, guild_id, member_id) or NEWEST
    if ids := _next_messages(sql, f"{BY_MEMBER} AND id <= ?", guild_id, member_id, newest):
        return _delete_and_report(sql, cipher, ids)
    own = "guild_id = ? AND author_id = ?"
    query = f"SELECT upload_id FROM upload_parts WHERE {own}"
    if (upload_id := scalar(sql, query, guild_id, member_id)) is None:
        return _Step(False, [MemberForgotten(guild_id, member_id)])
    _delete_parts(sql, f"{own} AND upload_id = ?", guild_id, member_id, upload_id)
    name = scalar(sql, "SELECT name FROM uploads WHERE id = ?", upload_id)
    return _Step(True, [UploadChanged(guild_id, name)] if name else [])


def _channel_step(sql: sqlite3.Connection, guild_id: int, channel_id: int) -> _Step:
    if ids := _next_messages(sql, "channel_id = ?", channel_id):
        delete_messages(sql, ids)
        return _Step(True, [HistoryErased(guild_id, channel_id)])
    withdrawn = scalar(sql, "SELECT withdrawn FROM channels WHERE id = ?", channel_id)
    sql.execute("DELETE FROM channels WHERE id = ?", (channel_id,))
    if withdrawn:
        query = "INSERT INTO channels (id, guild_id, withdrawn) VALUES (?, ?, 1)"
        sql.execute(query, (channel_id, guild_id))
    return _Step(False)


def _thread_step(sql: sqlite3.Connection, cipher: Cipher, thread_id: int) -> _Step:
    if ids := _next_messages(sql, "place_id = ?", thread_id):
        return _delete_and_report(sql, cipher, ids)
    sql.execute("DELETE FROM places WHERE id = ?", (thread_id,))
    return _Step(False)


def _upload_step(sql: sqlite3.Connection, upload_id: int) -> _Step:
    if _delete_parts(sql, "upload_id = ?", upload_id):
        return _Step(True)
    sql.execute("DELETE FROM uploads WHERE id = ?", (upload_id,))
    return _Step(False)


def _delete_and_report(sql: sqlite3.Connection, cipher: Cipher, ids: Sequence[int]) -> _Step:
    """For what any member can erase, which must not cost the server a rebuild of its models."""
    rows = stored(sql, cipher, ids).values()
    delete_messages(sql, ids)
    return _Step(True, events_of([(row, "") for row in rows]))


def _next_messages(sql: sqlite3.Connection, condition: str, *values: int) -> list[int]:
    some = f"SELECT id FROM messages WHERE {condition} LIMIT {ROWS_PER_STEP}"
    ids: list[int] = json.loads(scalar(sql, f"SELECT json_group_array(id) FROM ({some})", *values))
    return ids


def _delete_parts(sql: sqlite3.Connection, condition: str, *values: int) -> int:
    some = f"SELECT upload_id, number FROM ({next_parts(condition)})"
    query = f"DELETE FROM upload_parts WHERE (upload_id, number) IN ({some})"
    return sql.execute(query, values).rowcount
