"""Getting the default corpora ready before anyone asks."""

import asyncio
import logging

from bot.app import App
from bot.errors import RefusalError
from bot.framework.sources import DEFAULT_CORPUS, MODERN_ENGLISH
from bot.models.keys import Shared
from corpora import CorpusError

log = logging.getLogger(__name__)


async def warm_defaults(app: App) -> None:
    try:
        models = []
        for name in (DEFAULT_CORPUS, MODERN_ENGLISH):
            with app.models.using(Shared(name, app.catalog.version(name))) as model:
                await app.models.build(model)
                models.append(model)
        # Both can answer before either is sorted to the end.
        for model in models:
            app.models.sort_ahead(model)
            if model.sorting:
                await asyncio.wait([asyncio.wrap_future(model.sorting)])
    except (CorpusError, RefusalError) as error:
        log.warning("The default corpora cannot be loaded: %s", error)
    else:
        log.info("The default corpora are warm.")
