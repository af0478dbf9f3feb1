"""Running work on models, and making sure that its answer holds nothing erased or blocked."""

import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

from bot.models.blocklists import blocklist_of, blocklist_settings
from bot.models.emoji import Codec, EmojiTable
from bot.models.errors import SourceChangingError
from bot.models.keys import History, Key, Resource, SourceKey, Uploaded
from bot.models.memory.budget import Lease, Model
from bot.models.memory.cache import ModelCache
from bot.models.snapshot import Snapshot
from bot.models.workers import AbandonedError, Asker, Meter, Workers
from bot.storage.guilds import GuildSettings
from bot.storage.store import Store
from markov import Blocklist
from markov.checkpoints import checkpoint
from markov.text import words

_ATTEMPTS = 5
# The first answers from a large index mostly sort it, which is part of its build.
_SHARE_CHARGED_WHILE_SORTING = 0.2


@dataclass(eq=False)
class _NotLoadedError(Exception):
    key: Resource[Any]


class ModelRunner:
    def __init__(self, store: Store, cache: ModelCache, workers: Workers) -> None:
        self._store, self._cache, self._workers = store, cache, workers

    async def ask[T](
        self,
        asker: Asker,
        keys: Sequence[SourceKey],
        work: Callable[[Snapshot], T],
        *,
        quotes: Callable[[T], str] | None = None,
    ) -> T:
        """Run `work` in a thread, and again if a word was blocked or text erased meanwhile.

        `quotes` gives the text of an answer. With it, an erasure spoils only an answer that holds
        words which went with it.
        """
        needed: list[Key] = [*keys]
        meter, attempts, share = Meter(), 0, 1.0
        async with self._workers.turn(asker):
            try:
                while attempts < _ATTEMPTS:
                    try:
                        await self._settled(keys)
                        with self._cache.lease() as lease:
                            held = await self._cache.hold(lease, needed, asker)
                            models = held[: len(keys)]
                            if any(model.sort_bytes for model in models):
                                share = _SHARE_CHARGED_WHILE_SORTING
                            return await self._attempt(asker, lease, models, work, quotes, meter)
                    except _NotLoadedError as error:
                        needed.append(error.key)
                    except AbandonedError:
                        attempts += 1
            finally:
                # Working it out again is not the member's doing.
                self._workers.charge(asker, share * max(meter.runs, default=0))
        raise SourceChangingError

    @asynccontextmanager
    async def building(
        self, asker: Asker, nbytes: int
    ) -> AsyncIterator[Callable[[Callable[[], Any]], Awaitable[Any]]]:
        """A member's turn, with memory reserved, and a way to run heavy work at their cost."""

        async def run(work: Callable[[], Any]) -> Any:
            started = time.monotonic()
            try:
                return await self._workers.build(work)
            finally:
                self._workers.charge_build(asker, time.monotonic() - started)

        async with self._workers.turn(asker), self._cache.reserving(asker, nbytes):
            yield run

    async def _attempt[T](
        self,
        asker: Asker,
        lease: Lease,
        models: Sequence[Model],
        work: Callable[[Snapshot], T],
        quotes: Callable[[T], str] | None,
        meter: Meter,
    ) -> T:
        """Raises `AbandonedError` if the answer must be worked out again."""
        guild = self._guild(asker)
        blocklist = blocklist_of(guild)

        async def in_thread(job: Callable[[Snapshot], Any]) -> Any:
            lease.erased.clear()
            bound = partial(job, self._snapshot(lease, models, blocklist))
            return await self._workers.answer(asker, bound, wanted=lease.is_intact, meter=meter)

        await self._catch_up(lease)
        result: T = await in_thread(work)
        await self._catch_up(lease)
        for _ in range(_ATTEMPTS):
            if not (lease.erased and quotes):
                break
            check = partial(_holds_lost_words, answer=quotes(result), erased=list(lease.erased))
            if await in_thread(check):
                raise AbandonedError
            await self._catch_up(lease)
        if lease.erased or blocklist_settings(self._guild(asker)) != blocklist_settings(guild):
            raise AbandonedError
        for model in models:
            self._cache.sort_ahead(model)
        return result

    async def _settled(self, keys: Iterable[Key | None]) -> None:
        """Wait until every edit and deletion seen so far has reached the models."""
        for guild_id in {key.guild_id for key in keys if isinstance(key, History | Uploaded)}:
            await self._store.messages.settled(guild_id)

    async def _catch_up(self, lease: Lease) -> None:
        await self._settled(model.key for model in lease.models)
        if not lease.is_intact():
            raise AbandonedError

    def _guild(self, asker: Asker) -> GuildSettings:
        return GuildSettings() if asker.guild_id is None else self._store.guilds.get(asker.guild_id)

    def _snapshot(self, lease: Lease, models: Sequence[Model], blocklist: Blocklist) -> Snapshot:
        def held(key: Resource[Any]) -> Any:
            if model := self._cache.ready(key):
                lease.hold(model)
                if (content := model.content) is not None:
                    return content
            raise _NotLoadedError(key)

        tables = [model.emoji for model in models]
        codec = Codec(max(tables, key=lambda table: table.nbytes, default=EmojiTable()))
        sources = [codec.view(model.content, model.emoji) for model in models]
        is_whole = not any(isinstance(each.key, History) and each.oldest_id for each in models)
        return Snapshot(sources, codec, blocklist.with_spellings(codec.decode), is_whole, held)


def _holds_lost_words(snapshot: Snapshot, *, answer: str, erased: Iterable[str]) -> bool:
    """Whether the answer has a character, word or pair of words that only erased text had."""
    shown = _phrases(snapshot.codec.encode(answer).lower())
    histories = [source for source in snapshot.sources if source.boundary]
    for message in erased:
        checkpoint()
        for phrase in _phrases(snapshot.codec.encode(message)):
            if phrase.lower() in shown and not any(each.count(phrase) for each in histories):
                return True
    return False


def _phrases(text: str) -> set[str]:
    spans = [word.span() for word in words(text)]
    pairs = [(first[0], second[1]) for first, second in pairwise(spans)]
    return {text[start:end] for start, end in spans + pairs} | set(text)
