"""One SQLite connection, used off the event loop, one transaction at a time and in order.

Each SQLite call and each row fetched gives up the GIL, and waits to get it back while a
model is at work. So changes are batched, and rows travel many to a statement.
"""

import asyncio
import logging
import sqlite3
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bot.storage.errors import StorageError

log = logging.getLogger(__name__)


SECONDS_BEFORE_SCRUB = 5.0
"""How long erased text may stay in the files, so that many deletions share one checkpoint."""
_SCRUB_ATTEMPTS = 60
_SECONDS_BETWEEN_ATTEMPTS = 0.5
_SECONDS_TO_DRAIN = 2.0
_ROWS_PER_INSERT = 500


def connect(path: Path | str) -> sqlite3.Connection:
    sql = sqlite3.connect(path, isolation_level=None, check_same_thread=False, timeout=0.1)
    try:
        sql.executescript(
            """
            PRAGMA journal_mode = WAL;
            PRAGMA synchronous = FULL;
            PRAGMA secure_delete = ON;
            PRAGMA foreign_keys = ON;
            PRAGMA temp_store = MEMORY;
            """
        )
    except sqlite3.Error:
        sql.close()
        raise
    return sql


def scalar(sql: sqlite3.Connection, query: str, *values: object) -> Any:
    """The first value that a query gives; None if it gives no row."""
    row = sql.execute(query, values).fetchone()
    return row and row[0]


def insert_rows(
    sql: sqlite3.Connection, table: str, rows: Sequence[Sequence[object]], *, on_conflict: str = ""
) -> None:
    for start in range(0, len(rows), _ROWS_PER_INSERT):
        some = rows[start : start + _ROWS_PER_INSERT]
        marks = ",".join([f"({','.join('?' * len(some[0]))})"] * len(some))
        values = [value for row in some for value in row]
        sql.execute(f"INSERT INTO {table} VALUES {marks} {on_conflict}", values)


@dataclass
class _Job[T]:
    call: Callable[[], T]
    then: Callable[[T], object] | None
    outcome: asyncio.Future[T]


class Database:
    def __init__(
        self, sql: sqlite3.Connection, *, delete_copies: Callable[[], None] = lambda: None
    ) -> None:
        """`delete_copies` deletes any other files in which erased text would live on."""
        self._sql, self._delete_copies = sql, delete_copies
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="storage")
        self._waiting: deque[_Job[Any]] = deque()
        self._last: asyncio.Future[Any] | None = None
        self._last_of_guild: dict[int, asyncio.Future[Any]] = {}
        self._pump: asyncio.Task[None] | None = None
        self._needs_scrub = False
        self._scrub_timer: asyncio.TimerHandle | None = None
        self._closed = False

    def run[T](
        self,
        work: Callable[[sqlite3.Connection], T],
        *,
        then: Callable[[T], object] | None = None,
        erases: Callable[[T], bool] | None = None,
    ) -> asyncio.Future[T]:
        """Queue a transaction. It runs whether or not the result is awaited.

        `then` is called on the event loop after the commit and before the next transaction,
        so that what is held in memory changes in the same order as the database.
        If `erases` holds for the result, the files are scrubbed soon afterwards.
        """

        def transact() -> T:
            with self._sql:
                self._sql.execute("BEGIN")
                result = work(self._sql)
            self._needs_scrub |= bool(erases and erases(result))
            return result

        return self._queue(transact, then)

    def waits_last(self, outcome: asyncio.Future[Any]) -> bool:
        """Whether the transaction that `run` gave this for is at the back of the queue, unbegun."""
        return bool(self._waiting) and outcome is self._last

    def mark_pending(self, guild_id: int) -> None:
        """Make `settled` wait for the transaction that was queued last, which is this server's."""
        if self._waiting:
            self._last_of_guild[guild_id] = self._waiting[-1].outcome

    async def settled(self, guild_id: int) -> None:
        last = self._last_of_guild.get(guild_id)
        if last is not None and not last.done():
            await asyncio.wait([last])

    async def scrubbed(self) -> None:
        """Wait until no file holds what has been erased. A backup in progress delays that."""
        for _ in range(_SCRUB_ATTEMPTS):
            if not self._needs_scrub or await self._queue(self._scrub):
                return
            await asyncio.sleep(_SECONDS_BETWEEN_ATTEMPTS)
        log.warning(
            "Erased text is still in the data folder. Is another program reading the database, "
            "or the disk full? Trying again every %.0f s.",
            SECONDS_BEFORE_SCRUB,
        )

    async def close(self) -> None:
        """Run what is queued, for as long as a prompt stop allows."""
        self._closed = True
        if self._scrub_timer:
            self._scrub_timer.cancel()
        if self._pump is not None:
            await asyncio.wait([self._pump], timeout=_SECONDS_TO_DRAIN)
            if not self._pump.done():
                log.warning("Stopping with changes unsaved. The next start catches up on them.")
                while self._waiting:
                    self._waiting.pop().outcome.cancel()
                self._sql.interrupt()
                await self._pump
        self._thread.shutdown()
        self._scrub()
        self._sql.close()

    def _queue[T](
        self, call: Callable[[], T], then: Callable[[T], object] | None = None
    ) -> asyncio.Future[T]:
        outcome: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        if self._closed:
            outcome.set_exception(StorageError("the bot is stopping"))
            return outcome
        self._waiting.append(_Job(call, then, outcome))
        if self._pump is None or self._pump.done():
            self._pump = asyncio.create_task(self._run_waiting())
        self._last = shielded = asyncio.shield(outcome)
        return shielded

    async def _run_waiting(self) -> None:
        loop = asyncio.get_running_loop()
        while self._waiting:
            job = self._waiting.popleft()
            try:
                result = await loop.run_in_executor(self._thread, job.call)
                if job.then:
                    job.then(result)
                job.outcome.set_result(result)
            except sqlite3.Error as error:
                log.error("Storage failed: %s. Check the disk, then run `--check`.", error)
                job.outcome.set_exception(StorageError(str(error)))
            except Exception as error:
                job.outcome.set_exception(error)
            if self._needs_scrub and not (self._scrub_timer or self._closed):
                self._scrub_timer = loop.call_later(SECONDS_BEFORE_SCRUB, self._scrub_when_due)
        # A result may hold text, which must not outlive its erasure here.
        self._last = None
        self._last_of_guild.clear()

    def _scrub_when_due(self) -> None:
        self._scrub_timer = None
        self._queue(self._scrub)

    def _scrub(self) -> bool:
        """Zeroed pages reach the file, and their old versions leave the log, at a checkpoint."""
        if self._needs_scrub:
            with suppress(sqlite3.Error, OSError):
                busy = scalar(self._sql, "PRAGMA wal_checkpoint(TRUNCATE)")
                self._delete_copies()
                self._needs_scrub = bool(busy)
        return not self._needs_scrub
