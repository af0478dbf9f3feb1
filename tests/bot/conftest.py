import pytest

from bot.settings import Settings
from bot.storage.cipher import new_key
from tests.bot.harness import Channel
from tests.bot.simulated import simulation


@pytest.fixture(autouse=True)
def _away_from_any_env_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def _nothing_unexpected(caplog):
    """The bot survives its own bugs by logging them, which must not let a test pass."""
    yield
    logged = [record.getMessage() for record in caplog.get_records("call")]
    assert not [message for message in logged if message.startswith("Unexpected")]


@pytest.fixture(autouse=True)
def _no_timers_in_the_background(monkeypatch):
    """simcord waits for any timer that is under a minute away."""
    monkeypatch.setattr("bot.models.memory.updates.SECONDS_BEFORE_REBUILD", 100_000)
    monkeypatch.setattr("bot.models.memory.updates.SECONDS_BEFORE_DROP", 200_000)
    monkeypatch.setattr("bot.storage.database.SECONDS_BEFORE_SCRUB", 100_000)


@pytest.fixture
async def server(tmp_path):
    async with simulation(tmp_path / "data") as server:
        yield server


@pytest.fixture
async def learning(server):
    await server.admin("learn")
    return server


@pytest.fixture
def settings(tmp_path):
    return Settings(tmp_path / "data", secret_key=new_key())


@pytest.fixture
async def channel(settings):
    async with Channel().running(settings) as channel:
        yield channel
