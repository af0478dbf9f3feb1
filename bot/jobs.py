"""Background tasks that end with the bot."""

import asyncio
from collections.abc import Coroutine, Hashable
from contextlib import suppress
from typing import Any

from bot.errors import log_unexpected
from bot.storage.errors import StorageError


class Jobs:
    """Background tasks, at most one to a name."""

    def __init__(self) -> None:
        self._tasks: dict[Hashable, asyncio.Task[None]] = {}

    def __contains__(self, name: Hashable) -> bool:
        return name in self._tasks

    def start(self, name: Hashable, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Start work, in place of any that runs under this name."""
        self.cancel(name)
        task = self._tasks[name] = asyncio.create_task(work)
        task.add_done_callback(lambda _: self._finished(name, task))
        return task

    def cancel(self, name: Hashable) -> None:
        if task := self._tasks.pop(name, None):
            task.cancel()

    async def close(self) -> None:
        tasks = list(self._tasks.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _finished(self, name: Hashable, task: asyncio.Task[None]) -> None:
        if self._tasks.get(name) is task:
            del self._tasks[name]
        try:
            with suppress(asyncio.CancelledError, StorageError):  # Storage logs its own.
                task.result()
        except Exception as error:
            log_unexpected(f"running {name}", error)
