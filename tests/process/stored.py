"""What is in a data folder, read without the bot, which would first mend it from Discord."""

import shutil
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.chat import NEWEST
from bot.settings import Settings
from bot.storage.folder import open_store


@asynccontextmanager
async def stored(bot):
    """The store of a stopped bot. It opens a copy, so recovery from a kill is left to the bot."""
    assert not bot.running
    with TemporaryDirectory() as folder:
        copy = shutil.copytree(bot.data_dir, Path(folder) / "data")
        async with open_store(Settings(copy, secret_key=bot.env["MARKOV_SECRET_KEY"])) as store:
            yield store


async def texts(store, channel):
    """A channel's stored messages, by id."""
    batches = [({}, NEWEST)]
    while before := batches[-1][1]:
        await store.messages.load([channel.id], None, before, lambda *got: batches.append(got))
    return dict(sorted(item for batch, _ in batches for item in batch.items()))
