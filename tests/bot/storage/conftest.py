import pytest

from bot.storage.folder import open_store
from tests.bot.storage.helpers import learn


@pytest.fixture
async def store(settings):
    """Learning in channels 1 to 3."""
    async with open_store(settings) as store:
        await learn(store, 1, 2, 3)
        yield store


@pytest.fixture
def events(store):
    heard = []
    store.events.subscribe(heard.append)
    return heard
