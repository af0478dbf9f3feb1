"""The bot's services, put together for a front end."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from bot.chat import Chat, Member, Place
from bot.commands.replies import Replier
from bot.framework.command import Action, Command, Option, Services
from bot.framework.request import Request, Show, show_nowhere
from bot.framework.sources import DEFAULT_CORPUS, Sources
from bot.jobs import Jobs
from bot.learning.supervisor import Supervisor
from bot.models.errors import ModelError
from bot.models.memory.cache import ModelCache
from bot.models.memory.updates import ModelUpdater
from bot.models.runner import ModelRunner
from bot.models.tasks.languages import WARM_AT_START
from bot.models.tasks.write import WriteOptions, write
from bot.models.workers import Asker, Workers
from bot.reply import Reply
from bot.settings import MEGABYTE, Settings
from bot.storage.store import Store
from corpora import Catalog, CorpusError
from markov import CannotComposeError

log = logging.getLogger(__name__)

_NO_ONE = Asker(member_id=0, guild_id=None)


class App:
    def __init__(
        self,
        settings: Settings,
        store: Store,
        chat: Chat,
        workers: Workers,
        *,
        index_dir: Path | None = None,
    ) -> None:
        """The bundled corpora are kept in `index_dir` between runs."""
        self.settings, self.store, self.workers = settings, store, workers
        self._chat = chat
        self.jobs = Jobs()
        self.catalog = Catalog(settings.corpora_dir)
        self.models = ModelCache(
            store, self.catalog, workers, limit=settings.memory_mb * MEGABYTE, index_dir=index_dir
        )
        self._unsubscribe = store.events.subscribe(ModelUpdater(self.models, self.jobs).follow)
        self.runner = ModelRunner(store, self.models, workers)
        self.sources = Sources(self.catalog, chat, self.runner)
        self.replier = Replier(self.sources, chat, self.jobs)
        self.learning = Supervisor(settings, store, chat)
        on_offer = (
            *(settings, self.jobs, self.catalog, self.runner, self.sources, self.learning),
            *(store, store.guilds, store.messages, store.reads, store.uploads),
        )
        self._services = Services({Chat: chat} | {type(each): each for each in on_offer})

    def request(
        self,
        request_id: int,
        member: Member,
        place: Place | None,
        *,
        may_read_history: bool,
        may_moderate: bool = False,
        may_manage: bool = False,
        show: Show = show_nowhere,
    ) -> Request:
        if place:
            self.learning.rechecker.favour(place)
        return Request(
            id=request_id,
            member=member,
            place=place,
            settings_of=self.store.guilds.get,
            may_read_history=may_read_history,
            may_moderate=may_moderate,
            may_manage=may_manage,
            show=show,
            invite_url=self._chat.invite_url,
        )

    async def run(
        self, command: Command, request: Request, values: Mapping[str, Any]
    ) -> Reply | None:
        return await command.invoke(self._services, request, values)

    async def press(
        self, action: Action, request: Request, payload: str, text: str
    ) -> Reply | None:
        return await action.invoke(self._services, request, payload, text)

    def suggest(self, option: Option, request: Request, typed: str) -> list[str]:
        return option.suggestions(self._services, request, typed)

    async def warm_up(self) -> None:
        """Get the default corpora ready before anyone asks."""
        try:
            corpus = self.sources.shared(DEFAULT_CORPUS).key
            # It is ready in a moment if it was saved. One answer also loads what all others share.
            with suppress(CannotComposeError):
                await self.runner.ask(
                    _NO_ONE, [corpus], partial(write, options=WriteOptions(), seed=0)
                )
            for key in *WARM_AT_START, corpus:
                await self.models.warm(key)
        except (CorpusError, ModelError) as error:
            log.warning("The default corpora cannot be loaded: %r", error)
        else:
            log.info("The default corpora are warm.")

    async def close(self) -> None:
        self._unsubscribe()
        await self.jobs.close()
        await self.learning.close()
        self.workers.close()
        self.models.close()
