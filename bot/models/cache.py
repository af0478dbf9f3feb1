"""Models in memory: built on demand, inside the budget, least recently used out first."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Collection, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from typing import Any

from bot.models.budget import Budget, Lease, Model
from bot.models.emoji import EmojiTable
from bot.models.keys import History, Key, Shared, Uploaded
from bot.models.loading import Loader, Reserve
from bot.models.workers import AbandonedError, Asker, KeyedSemaphore, Workers
from bot.settings import MEGABYTE
from bot.storage.events import Effect
from bot.storage.store import Store
from corpora import Catalog
from markov import MessageIndex, TextIndex

# Large builds take turns, so that small ones never wait behind them, and so that no two can each
# hold memory that the other needs.
_LARGE_BUILD_BYTES = 40 * MEGABYTE
_SMALL_BUILDS_AT_ONCE = 2
# One server's history leaves room for the others, and for its own new messages.
_HISTORY_SHARE = 0.7
_SORTED_AHEAD_FROM = 1_000_000


class _LargeBuildWaitsError(Exception):
    """A build turned out to be large while another large one was running."""


class ModelCache:
    """All of this runs on the event loop. Threads are handed indexes, which never change."""

    def __init__(self, store: Store, catalog: Catalog, workers: Workers, limit: int) -> None:
        self._store, self._catalog, self._workers = store, catalog, workers
        self.budget = Budget(limit, self.drop)
        self._ready: dict[Key, Model] = {}
        self._by_guild: defaultdict[int | None, set[Model]] = defaultdict(set)
        self._server_builds, self._key_builds = KeyedSemaphore(1), KeyedSemaphore(1)
        self._small_builds = asyncio.Semaphore(_SMALL_BUILDS_AT_ONCE)
        self._large_build = asyncio.Lock()

    @contextmanager
    def lease(self) -> Iterator[Lease]:
        lease = Lease()
        try:
            yield lease
        finally:
            self.budget.release(lease)

    async def hold(self, lease: Lease, key: Key, asker: Asker | None) -> Model:
        """The model for a key, built if need be at the cost of whoever asks.

        Raises `AbandonedError` if its text is erased meanwhile.
        """
        if key not in self._ready:
            async with self._server_builds(asker and asker.group), self._key_builds(key):
                if key not in self._ready:
                    self.install(await self._build(lease, key, asker))
        lease.hold(self._ready[key])
        return self._ready[key]

    async def warm(self, key: Key) -> None:
        with self.lease() as lease:
            model = await self.hold(lease, key, None)
        self.sort_ahead(model)
        if model.sorting:
            with suppress(AbandonedError):
                await asyncio.wrap_future(model.sorting)

    async def build_successor(self, lease: Lease, key: Key) -> Model:
        """A fresh model for a key, while the one in use carries on."""
        async with self._key_builds(key):
            return await self._build(lease, key, None)

    def install(self, model: Model) -> None:
        assert model.key is not None
        if model.dropped:
            raise AbandonedError
        if replaced := self._ready.get(model.key):
            self.drop(replaced)
        self._ready[model.key] = model

    def ready(self, key: Key) -> Model | None:
        """Worker threads may call this too."""
        return self._ready.get(key)

    def of_guild(self, guild_id: int) -> Collection[Model]:
        """Those being built included."""
        return list(self._by_guild.get(guild_id, ()))

    @asynccontextmanager
    async def reserving(self, asker: Asker, nbytes: int) -> AsyncIterator[None]:
        """Hold memory for work that makes no model."""
        async with self._server_builds(asker.group):
            with self.lease() as lease:
                lease.hold(reservation := Model(None, asker.guild_id))
                try:
                    await self.budget.reserve(reservation, min(nbytes, self.budget.limit), lease)
                    yield
                finally:
                    self.drop(reservation)

    def apply(self, model: Model, effects: Collection[Effect]) -> None:
        """Bring a history's index up to date."""
        own = [effect for effect in effects if effect.id >= model.oldest_id]
        if model.content is None:
            model.pending += own
        elif own:
            own = [_as_indexed(effect, model.hidden_ids) for effect in own]
            model.content = model.content.changed(
                added=[model.emoji.encode(effect.after) for effect in own],
                removed=[model.emoji.encode(effect.before) for effect in own],
            )
            for lease in model.leases:
                lease.erased += [effect.before for effect in own if effect.erases]
            self._account(model)

    def sort_ahead(self, model: Model) -> None:
        """A large index that is left to sort itself slows its first hundreds of answers."""
        is_index = isinstance(model.content, TextIndex | MessageIndex)
        if model.sorting is None and is_index and len(model.content) > _SORTED_AHEAD_FROM:
            model.sorting = self._workers.run_when_quiet(
                # The index is looked up late, so that a queued sort does not keep it in memory.
                lambda pause: model.content.prepare(fully=True, pause=pause),
                wanted=lambda: not model.dropped,
            )

    def drop(self, model: Model) -> None:
        """Free a model. Work that is using it ends at its next checkpoint."""
        model.dropped, model.content, model.pending = True, None, []
        model.emoji = EmojiTable()
        if model.key is not None and self._ready.get(model.key) is model:
            del self._ready[model.key]
        self._by_guild[model.guild_id].discard(model)
        if not self._by_guild[model.guild_id]:
            del self._by_guild[model.guild_id]
        self.budget.remove(model)

    async def _build(self, lease: Lease, key: Key, asker: Asker | None) -> Model:
        large = min(_LARGE_BUILD_BYTES, self.budget.limit // 8)
        try:
            async with AsyncExitStack() as small_turn, AsyncExitStack() as large_turn:
                await small_turn.enter_async_context(self._small_builds)
                is_large = False

                async def before_reserving(nbytes: int) -> None:
                    nonlocal is_large
                    if nbytes > large and not is_large:
                        if self._large_build.locked():
                            raise _LargeBuildWaitsError
                        is_large = True
                        await small_turn.aclose()
                        await large_turn.enter_async_context(self._large_build)

                return await self._build_in_turn(lease, key, asker, before_reserving)
        except _LargeBuildWaitsError:
            pass  # It starts again, so that it holds no memory while it waits.
        async with self._large_build:
            return await self._build_in_turn(lease, key, asker, None)

    async def _build_in_turn(
        self, lease: Lease, key: Key, asker: Asker | None, before_reserving: Reserve | None
    ) -> Model:
        model = Model(key, key.guild_id if isinstance(key, History | Uploaded) else None)
        lease.hold(model)
        self._by_guild[model.guild_id].add(model)
        started, waited = time.monotonic(), 0.0

        async def reserve(nbytes: int) -> None:
            nonlocal waited
            asked = time.monotonic()
            if before_reserving:
                await before_reserving(nbytes)
            await self.budget.reserve(model, nbytes, lease)
            waited += time.monotonic() - asked

        try:
            model.content = await self._load(model, key, reserve)
            self._account(model)
            pending, model.pending = model.pending, []
            self.apply(model, pending)
        except BaseException:
            lease.forget(model)
            self.drop(model)
            raise
        finally:
            if asker:
                self._workers.charge_build(asker, time.monotonic() - started - waited)
        return model

    async def _load(self, model: Model, key: Key, reserve: Reserve) -> Any:
        loader = Loader(model, reserve, self._workers)
        match key:
            case History():
                most_bytes = int(self.budget.limit * _HISTORY_SHARE)
                index = await loader.history(self._store, key, most_bytes)
                model.built_length = len(index)
                return index
            case Uploaded():
                return await loader.upload(self._store, key)
            case Shared():
                return await loader.shared(self._catalog, key)
        await reserve(key.peak_bytes + model.side_bytes)
        return await self._workers.build(key.load)

    def _account(self, model: Model) -> None:
        self.budget.resize(model, model.content.nbytes + model.side_bytes)


def _as_indexed(effect: Effect, hidden_ids: set[int]) -> Effect:
    if effect.id not in hidden_ids:
        return effect
    hidden_ids.remove(effect.id)
    return effect._replace(before="")
