"""One SQLite connection, used off the event loop, one transaction at a time and in order."""

import asyncio
import logging
import sqlite3
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from bot.errors import RefusalError
from bot.storage.cipher import UndecryptableError

log = logging.getLogger(__name__)

T = TypeVar("T")


class StorageError(RefusalError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            "My storage failed ({}), so that was not done. Try again later, or tell whoever "
            "runs this bot.",
            cause,
        )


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


@dataclass
class _Job(Generic[T]):
    work: Callable[[sqlite3.Connection], T]
    then: Callable[[T], object] | None
    erases: Callable[[T], bool] | None
    outcome: asyncio.Future[T]


class Database:
    def __init__(self, sql: sqlite3.Connection) -> None:
        self._sql = sql
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="storage")
        self._waiting: deque[_Job[Any]] = deque()
        self._last: asyncio.Future[Any] | None = None
        self._last_shielded: asyncio.Future[Any] | None = None
        self._pump: asyncio.Task[None] | None = None
        self._log_holds_erased_text = True  # The last run may have been killed.

    def run(
        self,
        work: Callable[[sqlite3.Connection], T],
        *,
        then: Callable[[T], object] | None = None,
        erases: Callable[[T], bool] | None = None,
    ) -> asyncio.Future[T]:
        """Queue a transaction. It runs whether or not the result is awaited.

        `then` is called on the event loop after the commit and before the next transaction,
        so that what is held in memory changes in the same order as the database.
        If `erases` holds for the result, deleted rows leave the write-ahead log at once.
        """
        self._last = asyncio.get_running_loop().create_future()
        self._waiting.append(_Job(work, then, erases, self._last))
        if self._pump is None or self._pump.done():
            self._pump = asyncio.create_task(self._run_waiting())
        self._last_shielded = asyncio.shield(self._last)
        return self._last_shielded

    def waits_last(self, outcome: asyncio.Future[Any]) -> bool:
        """Whether the transaction that `run` gave this for is at the back of the queue, unbegun."""
        return bool(self._waiting) and outcome is self._last_shielded

    async def settled(self) -> None:
        """Wait for everything queued so far."""
        if self._last is not None and not self._last.done():
            await asyncio.wait([self._last])

    async def close(self) -> None:
        if self._pump is not None:
            await self._pump
        self._thread.shutdown()
        self._sql.close()

    async def _run_waiting(self) -> None:
        loop = asyncio.get_running_loop()
        while self._waiting:
            job = self._waiting.popleft()
            try:
                result = await loop.run_in_executor(self._thread, self._transact, job)
                if job.then:
                    job.then(result)
                job.outcome.set_result(result)
            except (sqlite3.Error, UndecryptableError) as error:
                cause = str(error) or "a stored text is damaged"
                log.error("Storage failed: %s. Check the disk, then run `--check`.", cause)
                job.outcome.set_exception(StorageError(cause))
            except Exception as error:
                job.outcome.set_exception(error)

    def _transact(self, job: _Job[T]) -> T:
        with self._sql:
            self._sql.execute("BEGIN")
            result = job.work(self._sql)
        if self._log_holds_erased_text or (job.erases and job.erases(result)):
            self._empty_log()
        return result

    def _empty_log(self) -> None:
        try:
            # A backup in progress keeps the log busy; the next transaction tries again.
            (busy, *_), *_ = self._sql.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        except sqlite3.OperationalError:
            busy = True  # The transaction is committed, so it must not be reported as failed.
        self._log_holds_erased_text = bool(busy)
