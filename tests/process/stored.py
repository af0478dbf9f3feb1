"""What is in a data folder, read without the bot, which would first mend it from Discord."""

import shutil
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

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
    found, size = {}, None
    while size != len(found):
        size = len(found)
        await store.messages.load(channel.id, None, max(found, default=0), found.update)
    return found
