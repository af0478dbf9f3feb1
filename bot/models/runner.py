"""Asking models a question, and making sure that the answer holds nothing erased."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import TypeVar

from bot.errors import RefusalError
from bot.models.cache import ModelCache
from bot.models.emoji import Codec, EmojiTable
from bot.models.keys import Key, Shared
from bot.models.workers import Workers
from bot.storage.store import Store
from markov import Blocklist, Source

T = TypeVar("T")

_ATTEMPTS = 5

_compiled = lru_cache(maxsize=1024)(Blocklist)


@dataclass(frozen=True)
class Snapshot:
    """What a worker thread has to hand. Text must pass through `codec` on its way in and out."""

    sources: Sequence[Source]
    codec: Codec
    blocklist: Blocklist


class ModelRunner:
    def __init__(self, store: Store, models: ModelCache, workers: Workers) -> None:
        self._store, self._models, self._workers = store, models, workers

    async def ask(
        self,
        member_id: int,
        guild_id: int | None,
        keys: Sequence[Key],
        work: Callable[[Snapshot], T],
    ) -> T:
        """Run `work` in a thread, and again if text was erased or a word blocked meanwhile."""
        async with self._workers.turn(member_id):
            for _ in range(_ATTEMPTS):
                with ExitStack() as stack:
                    models = [stack.enter_context(self._models.using(key)) for key in keys]
                    for model in models:
                        await self._models.build(model)
                    await self._settled(keys)
                    if any(model.dropped for model in models):
                        continue
                    erasures, blocked = [each.erasures for each in models], self._blocked(guild_id)
                    private = guild_id is not None and not _all_shared(keys)
                    table = self._models.emoji[guild_id] if guild_id and private else EmojiTable()
                    job = partial(_at_desk, work, [each.index for each in models], table, blocked)
                    result = await self._workers.run(job, charged_to=member_id)
                    await self._settled(keys)
                    now = [None if each.dropped else each.erasures for each in models]
                    if now == erasures and self._blocked(guild_id) == blocked:
                        for model in models:
                            self._models.sort_ahead(model)
                        return result
        raise RefusalError("Messages here are being changed faster than I can answer. Try again.")

    def _blocked(self, guild_id: int | None) -> tuple[str, ...]:
        return () if guild_id is None else self._store.guilds.get(guild_id).blocked_words

    async def _settled(self, keys: Sequence[Key]) -> None:
        for guild_id in {key.guild_id for key in keys if not isinstance(key, Shared)}:
            await self._store.messages.settled(guild_id)


def _all_shared(keys: Sequence[Key]) -> bool:
    return all(isinstance(key, Shared) for key in keys)


def _at_desk(
    work: Callable[[Snapshot], T],
    sources: Sequence[Source],
    table: EmojiTable,
    blocked: Sequence[str],
) -> T:
    codec = Codec(table)
    return work(Snapshot(sources, codec, _compiled(tuple(map(codec.encode, blocked)))))
