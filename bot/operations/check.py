"""`--check`: find, offline, what would stop the bot from starting."""

import re
import sqlite3
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing

from bot.errors import ExitCode, StartupError
from bot.framework.sources import DEFAULT_CORPUS
from bot.operations.inspecting import holdings, sealed_rows
from bot.reply import counted
from bot.settings import Settings
from bot.storage import folder, slots
from bot.storage.cipher import Cipher
from corpora import Catalog

_TOKEN_SHAPE = re.compile(r"[\w-]{20,}\.[\w-]{4,}\.[\w-]{20,}")


def check(settings: Settings) -> Iterator[str]:
    """A line for each thing that is sound. The first fault is raised as it would be at start-up."""
    yield "Settings: valid."
    folder.check_sqlite()
    catalog = Catalog(settings.corpora_dir)
    catalog.version(DEFAULT_CORPUS)
    yield f"Corpora: {len(catalog.names())} on offer."
    if settings.secret_key:
        Cipher(settings.secret_key)
    path = settings.data_dir / folder.DATABASE_NAME
    with folder.locked(settings.data_dir), folder.explaining_faults(settings.data_dir):
        tempfile.TemporaryFile(dir=settings.data_dir).close()
        held = "0 learned messages and 0 uploads"
        if path.exists():
            path.open("r+b").close()
            with closing(folder.open_copy(path)) as sql:
                if folder.check_sound(sql):
                    folder.check_split(sql, settings)
                    folder.check_key(sql, settings.secret_key)
                    if settings.secret_key:
                        _check_text(sql, Cipher(settings.secret_key))
                    held = holdings(sql)
    yield f"Data: {settings.data_dir} is writable and sound, with {held}."
    yield (
        "Key: set."
        if settings.secret_key
        else "Key: none yet. If there is a .env file, the first start adds a key to it."
    )
    if not _TOKEN_SHAPE.fullmatch(settings.token):
        fault = "is not three parts joined by dots" if settings.token else "is not set"
        raise StartupError(
            ExitCode.BAD_TOKEN,
            f"DISCORD_TOKEN {fault}. Under Bot in the Developer Portal, press Reset Token, and "
            "put the token in .env.",
        )
    yield "Token: well formed. Only Discord can say whether it, and the intent, are active."


def _check_text(sql: sqlite3.Connection, cipher: Cipher) -> None:
    rows = sealed_rows(sql)
    channels = Counter(
        channel_id
        for message_id, channel_id, padded in sql.execute(rows.messages)
        if slots.read(cipher, padded or b"", message_id) is None
    )
    uploads = {
        (guild_id, name)
        for guild_id, name, padded in sql.execute(rows.parts)
        if slots.read(cipher, padded or b"", guild_id) is None
    }
    faults = [f"{counted(count, 'message')} of channel {each}" for each, count in channels.items()]
    faults += [f"the upload {name} of server {guild_id}" for guild_id, name in sorted(uploads)]
    if faults:
        raise StartupError(
            ExitCode.DATA_UNUSABLE,
            f"Some stored text is damaged: {'; '.join(faults)}. The bot runs without it. The "
            "recheck mends messages, and a manager can upload a file again. Check the disk.",
        )
