"""The parts that every feature works with."""

import asyncio
from collections.abc import Coroutine, Hashable
from contextlib import suppress
from typing import Any

from bot.chat import Chat
from bot.errors import log_unexpected
from bot.learning.listener import Listener
from bot.learning.reader import Reader
from bot.models.cache import ModelCache
from bot.models.runner import ModelRunner
from bot.models.workers import Workers
from bot.settings import MEGABYTE, Settings
from bot.storage.errors import StorageError
from bot.storage.store import Store
from corpora import Catalog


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


class App:
    def __init__(self, settings: Settings, store: Store, chat: Chat, workers: Workers) -> None:
        self.settings, self.store, self.chat, self.workers = settings, store, chat, workers
        self.catalog = Catalog(settings.corpora_dir)
        self.models = ModelCache(store, self.catalog, workers, settings.memory_mb * MEGABYTE)
        self.consultant = ModelRunner(store, self.models, workers)
        self.listener = Listener(store)
        self.reader = Reader(store, chat, self.listener, settings.max_messages)
        self.jobs = Jobs()

    async def close(self) -> None:
        await self.jobs.close()
        self.workers.close()
