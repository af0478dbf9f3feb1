import pytest
import pytest_asyncio

pytest.register_assert_rewrite("tests.process.stage", "tests.process.server")

from tests.process.stage import staged  # noqa: E402 - after its asserts are set to be explained


@pytest.fixture(scope="session")
def corpora_dir(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpora")
    for name in ("shakespeare", "state-of-the-union"):
        text = (
            "It was the best of times, it was the worst of times.\nThen the rain came.\n"
            "It was a long walk to the top of a hill.\nWe sat on the top of a wall until dusk.\n"
        )
        (folder / f"{name}.txt").write_text(text, encoding="utf-8")
    return folder


@pytest.fixture
async def stage(corpora_dir):
    """For a test that starts and stops processes of its own."""
    async with staged(corpora_dir) as stage:
        yield stage


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def shared(corpora_dir):
    """A stage and its running bot, for a whole module."""
    async with staged(corpora_dir) as stage:
        yield stage, await stage.started()


@pytest_asyncio.fixture(loop_scope="module")
async def server(shared):
    """A new server of the shared bot's."""
    stage, bot = shared
    yield stage.server()
    stage.discord.faults.clear()
    stage.check()
    assert bot.running
