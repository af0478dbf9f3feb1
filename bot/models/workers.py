"""Threads for model work, shared fairly among members."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from threading import Event
from typing import TypeVar

from bot.errors import RefusalError

T = TypeVar("T")

# They share one interpreter lock, so more would only slow each other and the database.
_THREADS = 4
MOST_WAITING = 200
MOST_WAITING_PER_MEMBER = 5
# A member may run up this much costly work, and it is forgiven at a tenth of real time.
_ALLOWED_SECONDS = 8.0
_FORGIVEN_PER_SECOND = 0.1
_FREE_SECONDS_PER_REQUEST = 0.1


class BusyError(RefusalError):
    pass


@dataclass
class _Account:
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    waiting: int = 0
    clear_at: float = 0

    @property
    def owed_seconds(self) -> float:
        return max(0, self.clear_at - time.monotonic()) * _FORGIVEN_PER_SECOND


class Workers:
    def __init__(self, *, allowed_seconds: float = _ALLOWED_SECONDS) -> None:
        self._threads = ThreadPoolExecutor(_THREADS, thread_name_prefix="model")
        self._spare_thread = ThreadPoolExecutor(1, thread_name_prefix="spare")
        self._allowed_seconds = allowed_seconds
        self._accounts: dict[int, _Account] = {}
        self._waiting = 0
        self._quiet = Event()
        self._quiet.set()

    async def run(self, work: Callable[[], T], *, charged_to: int | None = None) -> T:
        """Run work in a thread. A member can be charged only during their `turn`."""

        def timed() -> tuple[T | Exception, float]:
            started = time.thread_time()
            try:
                return work(), time.thread_time() - started
            except Exception as error:  # Work that fails has cost just as much.
                return error, time.thread_time() - started

        outcome, seconds = await asyncio.get_running_loop().run_in_executor(self._threads, timed)
        if charged_to is not None and seconds > _FREE_SECONDS_PER_REQUEST:
            account = self._accounts[charged_to]
            owed = account.owed_seconds + seconds - _FREE_SECONDS_PER_REQUEST
            account.clear_at = time.monotonic() + owed / _FORGIVEN_PER_SECOND
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def run_when_quiet(self, work: Callable[[Callable[[], object]], None]) -> Future[None]:
        """Queue work that nobody waits for. It is given a pause that lasts while members wait."""
        return self._spare_thread.submit(work, self._quiet.wait)

    @asynccontextmanager
    async def turn(self, member_id: int) -> AsyncIterator[None]:
        """Let a member's requests through one at a time, or refuse if there are too many."""
        if self._waiting >= MOST_WAITING:
            raise BusyError("I have too much to do just now. Please try again in a minute.")
        account = self._accounts.setdefault(member_id, _Account())
        if account.waiting >= MOST_WAITING_PER_MEMBER:
            raise BusyError("Please slow down: I am still working on your earlier requests.")
        self._waiting += 1
        account.waiting += 1
        self._quiet.clear()
        try:
            async with account.turn:
                if (excess := account.owed_seconds - self._allowed_seconds) > 0:
                    raise BusyError(
                        "Please slow down: that was a lot of work. Try again in {} seconds.",
                        int(excess / _FORGIVEN_PER_SECOND) + 2,
                    )
                yield
        finally:
            self._waiting -= 1
            account.waiting -= 1
            if not self._waiting:
                self._quiet.set()
            self._accounts = {
                member: each
                for member, each in self._accounts.items()
                if each.waiting or each.owed_seconds
            }

    def close(self) -> None:
        self._quiet.set()
        for threads in self._threads, self._spare_thread:
            threads.shutdown(wait=False, cancel_futures=True)
