"""A server's own corpora."""

import logging
import secrets
import sqlite3
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from bot.storage import slots
from bot.storage.cipher import Cipher
from bot.storage.database import Database, insert_rows, scalar
from bot.storage.errors import DamagedUploadError, StorageError, TooManyCorporaError
from bot.storage.events import UploadChanged
from bot.storage.guilds import GuildStore
from bot.storage.purges import Kind, request_purge
from bot.storage.rows import BYTES_PER_STEP, ROWS_PER_STEP, SLOT_IN_HEX, next_parts, numbered

log = logging.getLogger(__name__)

_PART_LENGTH = 65_000


@dataclass(frozen=True)
class Upload:
    """Running text under the author None, or each author's messages, one a line."""

    by_author: Mapping[int | None, str]
    is_chat: bool


class _Part(NamedTuple):
    number: int
    author_id: int | None
    text: str


class UploadStore:
    def __init__(self, database: Database, guilds: GuildStore, cipher: Cipher, cap: int) -> None:
        self._database, self._guilds, self._cipher, self._cap = database, guilds, cipher, cap

    def check_room(self, guild_id: int, name: str) -> None:
        names = self._guilds.get(guild_id).corpora
        if name not in names and len(names) >= self._cap:
            raise TooManyCorporaError(self._cap)

    async def save(self, guild_id: int, name: str, upload: Upload) -> None:
        """Add or replace a corpus, all or nothing: it gets its name once every part is written."""
        upload_id = secrets.randbits(63)

        def begin(sql: sqlite3.Connection) -> None:
            self.check_room(guild_id, name)
            insert_rows(sql, "uploads", [(upload_id, guild_id, None, upload.is_chat)])

        def complete(sql: sqlite3.Connection) -> None:
            self.check_room(guild_id, name)
            _check_not_erased(sql, guild_id, upload_id)
            discard_uploads(sql, "guild_id = ? AND name = ?", guild_id, name)
            sql.execute("UPDATE uploads SET name = ? WHERE id = ?", (name, upload_id))

        def abandon(sql: sqlite3.Connection) -> None:
            discard_uploads(sql, "id = ? AND name IS NULL", upload_id)

        try:
            await self._guilds.change(guild_id, begin)
            for parts in _batches(upload):
                await self._database.run(partial(self._write, guild_id, upload_id, parts))
            await self._guilds.erase(guild_id, complete, events=[UploadChanged(guild_id, name)])
        except BaseException:
            with suppress(StorageError):  # Then the next start discards it.
                await self._guilds.commit(guild_id, abandon)
            raise

    async def remove(self, guild_id: int, name: str) -> None:
        def work(sql: sqlite3.Connection) -> None:
            discard_uploads(sql, "guild_id = ? AND name = ?", guild_id, name)
            query = "UPDATE channels SET corpus = NULL WHERE guild_id = ? AND corpus = ?"
            sql.execute(query, (guild_id, name))

        await self._guilds.erase(guild_id, work, events=[UploadChanged(guild_id, name)])

    async def size(self, guild_id: int, name: str) -> int:
        """In UTF-8 bytes."""
        query = """SELECT total(size) FROM upload_parts
            WHERE upload_id = (SELECT id FROM uploads WHERE guild_id = ? AND name = ?)"""
        return int(await self._database.run(lambda sql: scalar(sql, query, guild_id, name)))

    async def parts(self, guild_id: int, name: str) -> AsyncIterator[str]:
        """Pieces of the text, in order, cut anywhere. An `UploadChanged` meanwhile voids them."""
        query = "SELECT id FROM uploads WHERE guild_id = ? AND name = ?"
        upload_id = await self._database.run(lambda sql: scalar(sql, query, guild_id, name))
        some = next_parts("upload_id = ? AND number > ?")
        batch = f"SELECT group_concat(number || ':' || {SLOT_IN_HEX}, ':') FROM ({some})"

        def read(after: int, sql: sqlite3.Connection) -> dict[int, str]:
            texts = {}
            for number, padded in numbered(scalar(sql, batch, upload_id, after)):
                if (text := slots.read(self._cipher, bytes.fromhex(padded), guild_id)) is None:
                    log.error("An upload of server %d is damaged. Run `--check`.", guild_id)
                    raise DamagedUploadError(name)
                texts[number] = text
            return texts

        after = -1
        while texts := await self._database.run(partial(read, after)):
            yield "".join(texts.values())
            after = max(texts)

    def _write(
        self, guild_id: int, upload_id: int, parts: Sequence[_Part], sql: sqlite3.Connection
    ) -> None:
        _check_not_erased(sql, guild_id, upload_id)
        guild = self._guilds.get(guild_id)
        # An export's messages have no ids, so a member who was ever out stays out.
        kept = [each for each in parts if not each.author_id or guild.may_store(each.author_id, 0)]
        slot_ids = slots.write(sql, [self._cipher.seal(part.text, guild_id) for part in kept])
        rows = [
            (upload_id, part.number, guild_id, part.author_id, len(part.text.encode()), slot)
            for part, slot in zip(kept, slot_ids, strict=True)
        ]
        insert_rows(sql, "upload_parts", rows)


def discard_uploads(sql: sqlite3.Connection, condition: str, *values: object) -> None:
    """Take uploads out of use at once, and request their purge."""
    query = f"SELECT guild_id, id FROM uploads WHERE {condition}"
    for guild_id, upload_id in sql.execute(query, values).fetchall():
        sql.execute("UPDATE uploads SET name = NULL WHERE id = ?", (upload_id,))
        request_purge(sql, guild_id, Kind.UPLOAD, upload_id)


def _check_not_erased(sql: sqlite3.Connection, guild_id: int, upload_id: int) -> None:
    query = """SELECT id FROM uploads WHERE id = ?
        EXCEPT SELECT subject_id FROM purges WHERE guild_id = ? AND kind = ?"""
    if scalar(sql, query, upload_id, guild_id, Kind.UPLOAD.value) is None:
        raise StorageError("the server's data was erased meanwhile")


def _batches(upload: Upload) -> Iterator[list[_Part]]:
    pieces = (
        (author_id, text[start : start + _PART_LENGTH])
        for author_id, text in upload.by_author.items()
        for start in range(0, len(text), _PART_LENGTH)
    )
    batch, size = [], 0
    for number, (author_id, text) in enumerate(pieces):
        batch.append(_Part(number, author_id, text))
        size += len(text.encode())
        if size >= BYTES_PER_STEP or len(batch) == ROWS_PER_STEP:
            yield batch
            batch, size = [], 0
    yield batch
