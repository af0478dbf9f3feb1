"""Getting the default corpora ready before anyone asks."""

import logging
from functools import partial

from bot.errors import RefusalError
from bot.features.app import App
from bot.features.choosing import DEFAULT_CORPUS, MODERN_ENGLISH
from bot.sources.keys import Shared
from corpora import CorpusError
from markov import TextIndex

log = logging.getLogger(__name__)


async def warm_defaults(app: App) -> None:
    try:
        # Both can answer before either is sorted to the end.
        for fully in (False, True):
            for name in (DEFAULT_CORPUS, MODERN_ENGLISH):
                with app.models.using(Shared(name, app.catalog.version(name))) as model:
                    await app.models.build(model)
                    assert isinstance(model.index, TextIndex)
                    await app.workers.run(partial(model.index.prepare, fully=fully))
    except (CorpusError, RefusalError) as error:
        log.warning("The default corpora cannot be loaded: %s", error)
    else:
        log.info("The default corpora are warm.")
