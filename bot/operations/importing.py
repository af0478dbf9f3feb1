"""`import`: load a file too large for an upload as one of a server's corpora."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from tqdm import tqdm

from bot.commands.admin.upload import new_corpus_name
from bot.errors import ExitCode, StartupError
from bot.learning.importing import import_file
from bot.models.memory.admission import Admission
from bot.settings import MEGABYTE, Settings
from bot.storage.folder import open_store
from corpora import Catalog
from markov.checkpoints import checking


async def import_corpus(
    settings: Settings, path: Path, guild_id: int, typed_name: str, *, raw: bool = False
) -> str:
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
        guild = store.guilds.get(guild_id)
        admission = Admission(path.name, settings.memory_mb * MEGABYTE)
        with _opened(path) as file, _progress(file):
            imported = import_file(file, path.name, guild, on_text=admission.add, raw=raw)
        await store.uploads.save(guild_id, name, imported.upload)
    verb = "Replaced" if name in guild.corpora else "Imported"
    return f"{verb} {name} for server {guild_id}. {imported.summary}"


@contextmanager
def _progress(file: BinaryIO) -> Iterator[None]:
    """A bar that shows where the file is being read, since some formats read it twice."""
    size = os.fstat(file.fileno()).st_size
    bar = tqdm(total=size, unit="B", unit_scale=True, disable=None, leave=False)
    with bar, checking(lambda: bar.disable or bar.update(file.tell() - bar.n)):
        yield


def _opened(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:
        raise StartupError(
            ExitCode.COMMAND_FAILED, f"Cannot read {path}: {error.strerror}."
        ) from None
