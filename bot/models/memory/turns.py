"""The order in which models are built."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack

from bot.settings import MEGABYTE

Announce = Callable[[int], Awaitable[None]]
"""A build calls this with its size in bytes, whenever that grows."""

_LARGE_BYTES = 40 * MEGABYTE
_SMALL_AT_ONCE = 2


class _MustWaitError(Exception):
    """A build turned out to be large while another large one was running."""


class BuildTurns:
    """Large builds run one at a time, so that small ones never wait behind them, and so that no
    two can each hold memory that the other needs.
    """

    def __init__(self, budget: int) -> None:
        self._large_from = min(_LARGE_BYTES, budget // 8)
        self._small = asyncio.Semaphore(_SMALL_AT_ONCE)
        # Unlike a lock, it is `locked` also while it passes to the next in its queue.
        self._large = asyncio.Semaphore(1)

    async def run[T](self, build: Callable[[Announce], Awaitable[T]]) -> T:
        """A build's size is not known ahead, so each begins as a small one."""
        is_large = False

        async def announce(nbytes: int) -> None:
            nonlocal is_large
            if nbytes > self._large_from and not is_large:
                is_large = True
                if self._large.locked():
                    raise _MustWaitError
                await turn.aclose()
                await turn.enter_async_context(self._large)

        try:
            async with AsyncExitStack() as turn:
                await turn.enter_async_context(self._small)
                return await build(announce)
        except _MustWaitError:
            pass  # It starts again, so that it holds no memory while it waits.
        async with self._large:
            return await build(announce)
