"""Getting the default corpora ready before anyone asks."""

import logging
from random import Random

from bot.errors import RefusalError
from bot.features.app import App
from bot.features.choosing import DEFAULT_CORPUS, MODERN_ENGLISH
from bot.sources.keys import Shared
from corpora import CorpusError
from markov import Source, generate
from markov.compose import suitable_order

log = logging.getLogger(__name__)

_WALK_LENGTH = 30_000


async def warm_defaults(app: App) -> None:
    try:
        for walk in (False, True):
            for name in (DEFAULT_CORPUS, MODERN_ENGLISH):
                with app.models.using(Shared(name, app.catalog.version(name))) as model:
                    await app.models.build(model)
                    if walk:
                        await app.workers.run(lambda: _walk(model.index))
    except (CorpusError, RefusalError) as error:
        log.warning("The default corpora cannot be loaded: %s", error)
    else:
        log.info("The default corpora are warm.")


def _walk(source: Source) -> None:
    """An index sorts what it is asked about, and a walk asks about what is commonest."""
    generate(source, k=suitable_order(source), length=_WALK_LENGTH, rng=Random(0))
