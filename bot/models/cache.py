"""Models in memory: built on demand, kept true to the database, least recently used out first."""

import asyncio
from collections import OrderedDict, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field

from bot.chat import NEWEST
from bot.errors import RefusalError
from bot.models.emoji import EmojiTable
from bot.models.keys import History, Key, Shared, Uploaded
from bot.models.workers import Workers
from bot.settings import MEGABYTE
from bot.storage.events import (
    Effect,
    Event,
    GuildErased,
    HistoryErased,
    MessagesChanged,
    UploadChanged,
)
from bot.storage.store import Store
from corpora import Catalog
from markov import MessageIndex, TextIndex

_BYTES_PER_CHARACTER = 8
# Large builds take turns, so that threads stay free for other channels' answers.
_LARGE = 1_000_000
_LARGE_BUILDS_AT_ONCE = 2
_TOLERATED_WASTE = 20_000
_BYTES_PER_MODEL = 2000


@dataclass(eq=False)
class Model:
    key: Key
    index: TextIndex | MessageIndex = field(default_factory=MessageIndex)
    loaded_from: int = NEWEST
    """Stored messages from this id up are in the index. 0 once loading is complete."""
    erasures: int = 0
    dropped: bool = False
    users: int = 0
    nbytes: int = 0
    building: asyncio.Lock = field(default_factory=asyncio.Lock)
    sorting: Future[None] | None = None


class ModelCache:
    """All of this runs on the event loop. Threads are handed indexes, which never change."""

    def __init__(self, store: Store, catalog: Catalog, workers: Workers, budget: int) -> None:
        self._store, self._catalog, self._workers, self._budget = store, catalog, workers, budget
        self._models: OrderedDict[Key, Model] = OrderedDict()
        self._large_builds = asyncio.Semaphore(_LARGE_BUILDS_AT_ONCE)
        self.nbytes = 0
        self.emoji: defaultdict[int, EmojiTable] = defaultdict(EmojiTable)
        store.events.subscribe(self._on_event)

    @contextmanager
    def using(self, key: Key) -> Iterator[Model]:
        """A model that will not be evicted meanwhile. `build` it before reading its index."""
        model = self._models.setdefault(key, Model(key))
        self._models.move_to_end(key)
        model.users += 1
        try:
            yield model
        finally:
            self._account(model)
            model.users -= 1
            self._evict()

    async def build(self, model: Model) -> None:
        async with model.building:
            fresh = model.loaded_from != 0
            try:
                while model.loaded_from != 0 and not model.dropped:
                    await self._load_more(model)
                    self._check_fits(len(model.index))
            except Exception:
                self._drop(model)
                raise
            async with self._large_builds if fresh and len(model.index) > _LARGE else nullcontext():
                if not model.dropped:
                    await self._workers.run(model.index.prepare)
            self._account(model)
            self._evict()

    def sort_ahead(self, model: Model) -> None:
        """A large index that is left to sort itself slows its first hundreds of answers."""
        idle = model.sorting is None or model.sorting.done()
        if idle and len(model.index) > _LARGE and not model.dropped:
            model.sorting = self._workers.run_when_quiet(
                lambda pause: model.index.prepare(fully=True, pause=pause)
            )

    async def _load_more(self, model: Model) -> None:
        key = model.key
        if isinstance(key, History):
            await self._store.messages.load(
                [key.channel_id],
                key.author_id,
                model.loaded_from,
                lambda texts, lowest: self._receive(model, key, texts, lowest),
            )
            return
        if isinstance(key, Shared):
            model.index = await self._workers.run(lambda: _running(self._catalog.read(key.name)))
        else:
            is_chat = self._store.guilds.get(key.guild_id).corpora.get(key.name)
            text = "".join(
                [part async for part in self._store.uploads.parts(key.guild_id, key.name)]
            )
            text = self.emoji[key.guild_id].encode(text)
            model.index = await self._workers.run(lambda: (_chat if is_chat else _running)(text))
        model.loaded_from = 0

    def _receive(self, model: Model, key: History, texts: Mapping[int, str], lowest: int) -> None:
        assert isinstance(model.index, MessageIndex)
        model.index = model.index.changed(
            added=map(self.emoji[key.guild_id].encode, texts.values())
        )
        model.loaded_from = lowest

    def _on_event(self, event: Event) -> None:
        match event:
            case MessagesChanged(effects):
                self._follow(effects)
            case HistoryErased(guild_id, channel_id):
                self._drop_within(guild_id, channel_id)
            case UploadChanged(guild_id, name):
                self._drop_within(guild_id, name)
            case GuildErased(guild_id):
                self._drop_within(guild_id, None)

    def _follow(self, effects: Sequence[Effect]) -> None:
        concerned: defaultdict[Model, list[Effect]] = defaultdict(list)
        for effect in effects:
            for author_id in (None, effect.author_id):
                model = self._models.get(History(effect.guild_id, effect.channel_id, author_id))
                if model and effect.id >= model.loaded_from:
                    concerned[model].append(effect)
        for model, own in concerned.items():
            assert isinstance(model.index, MessageIndex)
            encode = self.emoji[own[0].guild_id].encode
            model.index = model.index.changed(
                added=[encode(effect.after) for effect in own],
                removed=[encode(effect.before) for effect in own],
            )
            model.erasures += any(effect.erases for effect in own)
            self._account(model)
            if model.index.waste > _TOLERATED_WASTE + len(model.index) / 4:
                self._drop(model)
        self._evict()

    def _drop_within(self, guild_id: int, within: int | str | None) -> None:
        for key, model in list(self._models.items()):
            if isinstance(key, Shared) or key.guild_id != guild_id:
                continue
            if within in (None, key.name if isinstance(key, Uploaded) else key.channel_id):
                self._drop(model)

    def _drop(self, model: Model) -> None:
        if not model.dropped:
            model.dropped = True
            self.nbytes -= model.nbytes
            del self._models[model.key]
            if model.sorting:
                model.sorting.cancel()

    def _account(self, model: Model) -> None:
        if not model.dropped:
            nbytes = model.index.nbytes + _BYTES_PER_MODEL
            self.nbytes += nbytes - model.nbytes
            model.nbytes = nbytes

    def _evict(self) -> None:
        while self.nbytes > self._budget:
            idle = next((model for model in self._models.values() if not model.users), None)
            if idle is None:
                return
            self._drop(idle)

    def _check_fits(self, characters: int) -> None:
        if characters > largest_text(self._budget):
            raise RefusalError(
                "That source is too large for the {} MB that I may use. Whoever runs this bot "
                "can raise `MARKOV_MEMORY_MB`.",
                self._budget // MEGABYTE,
            )


def largest_text(budget: int) -> int:
    """About how many characters fit in so many bytes, once indexed."""
    return budget // _BYTES_PER_CHARACTER


def _running(text: str) -> TextIndex:
    # The index is circular: without a line break the last word would run into the first.
    return TextIndex(text if not text or text.endswith("\n") else text + "\n")


def _chat(lines: str) -> MessageIndex:
    return MessageIndex(lines.split("\n"))
