"""Keeping the models true to the database, by following its events."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from bot.errors import log_unexpected
from bot.jobs import Jobs
from bot.models.errors import ModelError
from bot.models.keys import History, Uploaded
from bot.models.memory.budget import Model
from bot.models.memory.cache import ModelCache
from bot.models.workers import AbandonedError, Asker
from bot.storage.events import (
    Effect,
    Event,
    GuildErased,
    HistoryErased,
    MemberForgotten,
    MessagesChanged,
    UploadChanged,
)

# The delay bounds what a member can cost by forgetting again and again.
SECONDS_BEFORE_REBUILD = 15.0
SECONDS_BEFORE_DROP = 55.0
_TOLERATED_WASTE = 20_000
_TOLERATED_GROWTH = 500_000
_LARGEST_SHARE = 0.8


class ModelUpdater:
    def __init__(self, cache: ModelCache, jobs: Jobs) -> None:
        self._cache, self._jobs = cache, jobs

    def follow(self, event: Event) -> None:
        if isinstance(event, MessagesChanged):
            self._apply(event.effects)
            return
        for model in self._cache.of_guild(event.guild_id):
            match event, model.key:
                case GuildErased(), _:
                    self._cache.drop(model)
                case HistoryErased(), History() as key if event.channel_id in key.channel_ids:
                    self._cache.drop(model)
                case UploadChanged(), Uploaded() as key if event.name == key.name:
                    self._cache.drop(model)
                case MemberForgotten(), History() if model.pending or _waste(model):
                    # Their messages no longer count, but are still in memory.
                    self._replace_soon(model, Asker(event.member_id, event.guild_id))

    def _apply(self, effects: Sequence[Effect]) -> None:
        by_guild: defaultdict[int, list[Effect]] = defaultdict(list)
        for effect in effects:
            by_guild[effect.guild_id].append(effect)
        for guild_id, in_guild in by_guild.items():
            for model in self._cache.of_guild(guild_id):
                if isinstance(key := model.key, History) and not model.dropped:
                    own = [
                        effect
                        for effect in in_guild
                        if effect.channel_id in key.channel_ids
                        and key.author_id in (None, effect.author_id)
                    ]
                    self._apply_to(model, own)

    def _apply_to(self, model: Model, effects: Sequence[Effect]) -> None:
        try:
            self._cache.apply(model, effects)
        except Exception as error:  # The model may still count what was erased.
            log_unexpected("updating a model", error)
            self._cache.drop(model)
        if model.content is not None and self._is_worn(model):
            self._replace_soon(model)

    def _is_worn(self, model: Model) -> bool:
        """Whether changes have made the index much larger or slower than a fresh one."""
        length = len(model.content)
        return bool(
            _waste(model) > _TOLERATED_WASTE + length / 4
            or length > _TOLERATED_GROWTH + 2 * model.built_length
            or model.nbytes > self._cache.budget.limit * _LARGEST_SHARE
        )

    def _replace_soon(self, model: Model, cause: Asker | None = None) -> None:
        if ("replace", model) not in self._jobs:
            self._jobs.start(("replace", model), self._replace(model, cause))

    async def _replace(self, model: Model, cause: Asker | None) -> None:
        """The model answers until its successor is ready, but not for longer than a minute."""
        assert model.key is not None
        loop = asyncio.get_running_loop()
        drop_at = loop.time() + SECONDS_BEFORE_DROP
        timer = loop.call_at(drop_at, self._cache.drop, model)
        try:
            await asyncio.sleep(SECONDS_BEFORE_REBUILD)
            if model.dropped:
                return
            with suppress(AbandonedError, ModelError), self._cache.lease() as lease:
                successor = await self._cache.build_successor(lease, model.key, cause)
                self._cache.sort_ahead(successor)
                while not (model.dropped or _is_sorted(successor)):  # noqa: ASYNC110
                    await asyncio.sleep(0.1)
                self._cache.install(successor)
        finally:
            timer.cancel()
            self._cache.drop(model)


def _waste(model: Model) -> int:
    return 0 if model.content is None else int(model.content.waste)


def _is_sorted(model: Model) -> bool:
    return model.sorting is None or model.sorting.done()
