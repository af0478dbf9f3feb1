"""Threads for model work: shared fairly among members and servers, and ended at a deadline."""

import asyncio
import time
import traceback
from collections import Counter
from collections.abc import AsyncIterator, Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from math import inf

from bot.models.errors import BusyError, SlowDownError, TooSlowError
from bot.models.priority import WORK_SECONDS, Priority
from markov.checkpoints import checking

# They share one interpreter lock, so more would only slow each other and the database.
_ANSWER_THREADS = 4
_ANSWER_THREADS_PER_SERVER = 2
_BUILD_THREADS = 4
MOST_WAITING = 200
MOST_WAITING_PER_SERVER = 50
MOST_WAITING_PER_MEMBER = 5
ANSWER_SECONDS = 15.0
"""Processor time for one answer."""
_BUILD_SECONDS = 600.0
_LONG_WORK_SECONDS = 0.25
# A member may run up this much costly work, and it is forgiven at a tenth of real time.
_ALLOWED_SECONDS = 8.0
_FORGIVEN_PER_SECOND = 0.1
_FREE_SECONDS_PER_REQUEST = 0.1


class AbandonedError(Exception):
    """The work was ended because its result is no longer wanted."""


@dataclass(frozen=True)
class Asker:
    member_id: int
    guild_id: int | None

    @property
    def group(self) -> int:
        """Whose share of the threads is used. Outside a server, a member has their own."""
        return self.guild_id or self.member_id


@dataclass(frozen=True)
class Meter:
    """The processor time of each run of one request's work, failed ones included."""

    runs: list[float] = field(default_factory=list)


class KeyedSemaphore:
    """A semaphore for each key, kept only while it is in use."""

    def __init__(self, places: int) -> None:
        self._places = places
        self._semaphores: dict[Hashable, asyncio.Semaphore] = {}
        self._users: Counter[Hashable] = Counter()

    def users(self, key: Hashable) -> int:
        """Those inside and those waiting."""
        return self._users[key]

    @asynccontextmanager
    async def __call__(self, key: Hashable) -> AsyncIterator[None]:
        self._users[key] += 1
        try:
            async with self._semaphores.setdefault(key, asyncio.Semaphore(self._places)):
                yield
        finally:
            self._users[key] -= 1
            if not self._users[key]:
                del self._users[key], self._semaphores[key]


class Workers:
    def __init__(
        self, *, allowed_seconds: float = _ALLOWED_SECONDS, answer_seconds: float = ANSWER_SECONDS
    ) -> None:
        self._answer_threads = ThreadPoolExecutor(_ANSWER_THREADS, thread_name_prefix="answer")
        self._build_threads = ThreadPoolExecutor(_BUILD_THREADS, thread_name_prefix="build")
        self._spare_thread = ThreadPoolExecutor(1, thread_name_prefix="spare")
        self._allowed_seconds, self._answer_seconds = allowed_seconds, answer_seconds
        self._member_turns = KeyedSemaphore(1)
        self._server_threads = KeyedSemaphore(_ANSWER_THREADS_PER_SERVER)
        self._waiting: Counter[int] = Counter()
        self._clear_at: dict[int, float] = {}
        """When each member's debt will have been forgiven."""
        self._priority = Priority()
        self._closed = False

    @asynccontextmanager
    async def turn(self, asker: Asker) -> AsyncIterator[None]:
        """Let a member's requests through one at a time, or refuse if there are too many."""
        if self._member_turns.users(asker.member_id) >= MOST_WAITING_PER_MEMBER:
            raise SlowDownError
        waiting = self._waiting
        if waiting.total() >= MOST_WAITING or waiting[asker.group] >= MOST_WAITING_PER_SERVER:
            raise BusyError
        waiting[asker.group] += 1
        try:
            async with self._member_turns(asker.member_id):
                if (excess := self._debt(asker.member_id) - self._allowed_seconds) > 0:
                    raise SlowDownError(int(excess / _FORGIVEN_PER_SECOND) + 2)
                yield
        finally:
            waiting -= Counter([asker.group])

    async def answer[T](
        self, asker: Asker, work: Callable[[], T], *, wanted: Callable[[], bool], meter: Meter
    ) -> T:
        """Run work for as long as it is `wanted`. All that shares a meter shares one deadline."""
        async with self._server_threads(asker.group), self._priority.new_answer():
            return await self._run(
                self._answer_threads,
                work,
                wanted,
                meter,
                seconds=self._answer_seconds,
                gives_way_after=_LONG_WORK_SECONDS,
            )

    async def build[T](
        self,
        work: Callable[[], T],
        *,
        wanted: Callable[[], bool] = lambda: True,
        gives_way: bool = False,
    ) -> T:
        """Run one step of a build, on threads that answers do not need."""
        return await self._run(
            self._build_threads,
            work,
            wanted,
            Meter(),
            seconds=_BUILD_SECONDS,
            gives_way_after=0 if gives_way else inf,
        )

    def charge(self, asker: Asker, seconds: float) -> None:
        if seconds > _FREE_SECONDS_PER_REQUEST:
            now = time.monotonic()
            debt = self._debt(asker.member_id) + seconds - _FREE_SECONDS_PER_REQUEST
            self._clear_at = {member: at for member, at in self._clear_at.items() if at > now}
            self._clear_at[asker.member_id] = now + debt / _FORGIVEN_PER_SECOND

    def charge_build(self, asker: Asker, seconds: float) -> None:
        """A member cannot help the size of one source, so one build never uses up the allowance."""
        self.charge(asker, min(seconds, self._allowed_seconds * 3 / 4))

    def run_when_quiet(
        self, work: Callable[[Callable[[], None]], None], *, wanted: Callable[[], bool]
    ) -> asyncio.Future[None]:
        """Queue work that nobody waits for. It is given a pause, which gives way to members."""
        works_until = 0.0

        def check() -> None:
            if self._closed or not wanted():
                raise AbandonedError

        def pause() -> None:
            nonlocal works_until
            if time.monotonic() > works_until:
                self._priority.give_way()
                works_until = time.monotonic() + WORK_SECONDS

        loop = asyncio.get_running_loop()
        return loop.run_in_executor(self._spare_thread, _checked, lambda: work(pause), check)

    def close(self) -> None:
        self._closed = True
        for threads in self._answer_threads, self._build_threads, self._spare_thread:
            threads.shutdown(wait=False, cancel_futures=True)

    async def _run[T](
        self,
        threads: ThreadPoolExecutor,
        work: Callable[[], T],
        wanted: Callable[[], bool],
        meter: Meter,
        *,
        seconds: float,
        gives_way_after: float,
    ) -> T:
        awaited, seconds = True, seconds - sum(meter.runs)

        def timed() -> T:
            started, next_check = time.thread_time(), 0.0

            def check() -> None:
                nonlocal next_check
                # Checkpoints come every few microseconds, and the wall clock is cheap to read.
                if time.monotonic() < next_check:
                    return
                if self._closed or not (awaited and wanted()):
                    raise AbandonedError
                if (spent := time.thread_time() - started) > seconds:
                    raise TooSlowError
                if spent >= gives_way_after:
                    self._priority.give_way()
                next_check = time.monotonic() + WORK_SECONDS

            try:
                return _checked(work, check)
            finally:
                meter.runs.append(time.thread_time() - started)

        try:
            return await asyncio.get_running_loop().run_in_executor(threads, timed)
        finally:
            awaited = False

    def _debt(self, member_id: int) -> float:
        """Seconds of processor time not yet forgiven."""
        return max(0, self._clear_at.get(member_id, 0) - time.monotonic()) * _FORGIVEN_PER_SECOND


def _checked[T](work: Callable[[], T], check: Callable[[], None]) -> T:
    try:
        check()
        with checking(check):
            return work()
    except Exception as error:
        # Its frames would keep a dropped model in memory for as long as the error lives.
        traceback.clear_frames(error.__traceback__)
        raise
