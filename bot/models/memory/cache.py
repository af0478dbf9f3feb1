"""Models in memory: built on demand, inside the budget, least recently used out first."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Collection, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from bot.models.emoji import EmojiTable
from bot.models.keys import History, Key, Shared, Uploaded
from bot.models.memory import saved
from bot.models.memory.budget import Budget, Lease, Model
from bot.models.memory.loading import Loader, Reserve
from bot.models.memory.turns import Announce, BuildTurns
from bot.models.workers import AbandonedError, Asker, KeyedSemaphore, Workers
from bot.storage.events import Effect
from bot.storage.store import Store
from corpora import Catalog

# One server's history leaves room for the others, and for its own new messages.
_HISTORY_SHARE = 0.7


class ModelCache:
    """All of this runs on the event loop. Threads are handed indexes, which never change."""

    def __init__(
        self,
        store: Store,
        catalog: Catalog,
        workers: Workers,
        *,
        limit: int,
        index_dir: Path | None,
    ) -> None:
        self._store, self._catalog, self._workers = store, catalog, workers
        self._index_dir = index_dir
        self.budget = Budget(limit, self.drop)
        self._ready: dict[Key, Model] = {}
        self._by_guild: defaultdict[int | None, set[Model]] = defaultdict(set)
        self._server_builds, self._key_builds = KeyedSemaphore(1), KeyedSemaphore(1)
        self._turns = BuildTurns(limit)

    @contextmanager
    def lease(self) -> Iterator[Lease]:
        lease = Lease()
        try:
            yield lease
        finally:
            self.budget.release(lease)

    async def hold(self, lease: Lease, keys: Sequence[Key], asker: Asker | None) -> list[Model]:
        """The models for some keys, built if need be at the cost of whoever asks.

        None is held while it waits for a turn, since the build ahead may need the memory.
        Raises `AbandonedError` if their text is erased meanwhile.
        """

        async def in_turn(announce: Announce) -> list[Model]:
            try:
                for key in keys:
                    self._hold_ready(lease, keys)
                    if key not in self._ready:
                        self.install(await self._build(lease, key, asker, announce))
                if self._missing(keys):
                    raise AbandonedError
            except BaseException:
                self.budget.release(lease)
                raise
            return self._hold_ready(lease, keys)

        if missing := self._missing(keys):
            async with self._server_builds(asker and asker.group), self._key_builds(missing[0]):
                if self._missing(keys):
                    return await self._turns.run(in_turn)
        return self._hold_ready(lease, keys)

    async def warm(self, key: Key) -> None:
        with self.lease() as lease:
            (model,) = await self.hold(lease, [key], None)
        self.sort_ahead(model)
        if model.sorting:
            await asyncio.wait([model.sorting])

    async def build_successor(self, lease: Lease, key: Key, cause: Asker | None) -> Model:
        """A fresh model for a key, while the one in use carries on."""
        async with self._key_builds(key):
            return await self._turns.run(partial(self._build, lease, key, cause))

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

        def sort(pause: Callable[[], None]) -> None:
            # The index is looked up late, so that a queued sort does not keep it in memory.
            if index := model.content:
                index.prepare(fully=True, pause=pause)
                if model.to_save_at:
                    saved.save(index, model.to_save_at)

        def finished(sorting: asyncio.Future[None]) -> None:
            if not (sorting.cancelled() or sorting.exception()):
                model.sort_bytes = 0
                self._account(model)

        if model.sorting is None and (model.sort_bytes or model.to_save_at):
            model.sorting = self._workers.run_when_quiet(sort, wanted=lambda: not model.dropped)
            model.sorting.add_done_callback(finished)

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

    def close(self) -> None:
        for model in list(self._ready.values()):
            self.drop(model)

    def _missing(self, keys: Sequence[Key]) -> list[Key]:
        return [key for key in keys if key not in self._ready]

    def _hold_ready(self, lease: Lease, keys: Sequence[Key]) -> list[Model]:
        models = [self._ready[key] for key in keys if key in self._ready]
        for model in models:
            lease.hold(model)
        return models

    async def _build(
        self, lease: Lease, key: Key, asker: Asker | None, announce: Announce
    ) -> Model:
        model = Model(key, key.guild_id if isinstance(key, History | Uploaded) else None)
        lease.hold(model)
        self._by_guild[model.guild_id].add(model)
        started, waited = time.monotonic(), 0.0

        async def reserve(nbytes: int) -> None:
            nonlocal waited
            asked = time.monotonic()
            await announce(nbytes)
            if not self.budget.try_reserve(model, nbytes, lease):
                # Two builds that waited while holding memory could each need the other's.
                if lease.nbytes:
                    await announce(self.budget.limit)
                await self.budget.reserve(model, nbytes, lease)
            waited += time.monotonic() - asked

        try:
            model.content = await self._load(model, key, reserve, is_awaited=asker is not None)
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

    async def _load(self, model: Model, key: Key, reserve: Reserve, *, is_awaited: bool) -> Any:
        loader = Loader(model, reserve, self._workers)
        match key:
            case History():
                most_bytes = int(self.budget.limit * _HISTORY_SHARE)
                return await loader.history(self._store, key, most_bytes)
            case Uploaded():
                return await loader.upload(self._store, key)
            case Shared():
                if path := self._saved_path(key):
                    if index := await loader.saved(path):
                        return index
                    model.to_save_at = path
                return await loader.shared(self._catalog, key)
        await reserve(key.peak_bytes + model.side_bytes)
        return await self._workers.build(key.load, gives_way=not is_awaited)

    def _saved_path(self, key: Shared) -> Path | None:
        if self._index_dir and self._catalog.is_bundled(key.name):
            return saved.path_of(key, self._index_dir)
        return None

    def _account(self, model: Model) -> None:
        if not model.dropped:
            self.budget.resize(model, model.content.nbytes + model.side_bytes + model.sort_bytes)


def _as_indexed(effect: Effect, hidden_ids: set[int]) -> Effect:
    if effect.id not in hidden_ids:
        return effect
    hidden_ids.remove(effect.id)
    return effect._replace(before="")
