"""`import`: load a file too large for an upload as one of a server's corpora."""

from pathlib import Path
from typing import BinaryIO, cast

from tqdm import tqdm

from bot.commands.admin.upload import new_corpus_name
from bot.errors import ExitCode, StartupError
from bot.learning.importing import import_file
from bot.models.sizes import largest_text
from bot.settings import MEGABYTE, Settings
from bot.storage.folder import open_store
from corpora import Catalog


async def import_corpus(settings: Settings, path: Path, guild_id: int, typed_name: str) -> str:
    name = new_corpus_name(typed_name, Catalog(settings.corpora_dir).names())
    if not 0 < guild_id < 2**63:
        raise StartupError(ExitCode.COMMAND_FAILED, f"{guild_id} is not the id of a server.")
    if not settings.split.serves(guild_id):
        raise StartupError(
            ExitCode.COMMAND_FAILED, f"{guild_id} is not the id of a server in {settings.split}."
        )
    async with open_store(settings) as store:
        if not store.holds_text:
            raise StartupError(ExitCode.WRONG_KEY, "Nothing was imported: that needs the key.")
        store.uploads.check_room(guild_id, name)
        guild, room = store.guilds.get(guild_id), largest_text(settings.memory_mb * MEGABYTE)
        with _opened(path) as file:
            size = path.stat().st_size  # noqa: ASYNC240 - nothing else is running
            with tqdm.wrapattr(file, "read", total=size, disable=None, leave=False) as stream:
                imported = import_file(cast(BinaryIO, stream), path.name, guild, room)
        await store.uploads.save(guild_id, name, imported.upload)
    verb = "Replaced" if name in guild.corpora else "Imported"
    return f"{verb} {name} for server {guild_id}: {imported.summary}."


def _opened(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:
        raise StartupError(
            ExitCode.COMMAND_FAILED, f"Cannot read {path}: {error.strerror}."
        ) from None
