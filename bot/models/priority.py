"""Quick answers first. Threads that take turns at the GIL all finish later than they need to."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from threading import Event

# Most answers are done by then.
_HEAD_START_SECONDS = 0.04
# With 5 ms of work between pauses, long work keeps a tenth of the time however busy the bot is.
WORK_SECONDS = 0.005
_LONGEST_PAUSE_SECONDS = 0.045


class Priority:
    def __init__(self) -> None:
        self._head_start = asyncio.Lock()
        self._new_answers = 0
        self._none_is_new = Event()
        self._none_is_new.set()

    @asynccontextmanager
    async def new_answer(self) -> AsyncIterator[None]:
        """Let answers begin one at a time, each with a moment in which other work gives way."""
        self._count(+1)
        try:
            await self._head_start.acquire()
        except BaseException:
            self._count(-1)
            raise
        is_new = True

        def end_head_start() -> None:
            nonlocal is_new
            if is_new:
                is_new = False
                self._count(-1)
                self._head_start.release()

        timer = asyncio.get_running_loop().call_later(_HEAD_START_SECONDS, end_head_start)
        try:
            yield
        finally:
            timer.cancel()
            end_head_start()

    def give_way(self) -> None:
        """Long work calls this from its thread, every `WORK_SECONDS`."""
        self._none_is_new.wait(_LONGEST_PAUSE_SECONDS)

    def _count(self, change: int) -> None:
        self._new_answers += change
        if self._new_answers:
            self._none_is_new.clear()
        else:
            self._none_is_new.set()
