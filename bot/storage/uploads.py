"""A server's own corpora."""

import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass

from bot.errors import RefusalError
from bot.storage.cipher import Cipher
from bot.storage.database import Database
from bot.storage.guilds import GuildStore

# Short enough that sealing or opening one part never holds up the event loop.
_PART_LENGTH = 1_000_000


@dataclass(frozen=True)
class Upload:
    """Running text under the author None, or each author's messages, one a line."""

    by_author: Mapping[int | None, str]
    is_chat: bool


class UploadStore:
    def __init__(self, database: Database, guilds: GuildStore, cipher: Cipher, cap: int) -> None:
        self._database, self._guilds, self._cipher, self._cap = database, guilds, cipher, cap

    def check_room(self, guild_id: int, name: str) -> None:
        names = self._guilds.get(guild_id).corpora
        if name not in names and len(names) >= self._cap:
            raise RefusalError(
                "This server has {} corpora, which is the limit. Make room with "
                "`/markov-admin remove`.",
                len(names),
            )

    async def save(self, guild_id: int, name: str, upload: Upload) -> None:
        """Add or replace a corpus, all or nothing."""

        def work(sql: sqlite3.Connection) -> None:
            self.check_room(guild_id, name)
            excluded = self._guilds.get(guild_id).learn_after
            parts = (
                (author_id, self._cipher.seal(text[start : start + _PART_LENGTH], guild_id))
                for author_id, text in upload.by_author.items()
                if author_id not in excluded
                for start in range(0, len(text), _PART_LENGTH)
            )
            sql.execute("DELETE FROM corpora WHERE guild_id = ? AND name = ?", (guild_id, name))
            sql.execute("INSERT INTO corpora VALUES (?, ?, ?)", (guild_id, name, upload.is_chat))
            sql.executemany(
                "INSERT INTO corpus_parts VALUES (?, ?, ?, ?, ?)",
                ((guild_id, name, number, *part) for number, part in enumerate(parts)),
            )

        await self._guilds.change(guild_id, work, erases=lambda _: True, within=name)

    async def remove(self, guild_id: int, name: str) -> None:
        def work(sql: sqlite3.Connection) -> None:
            key = (guild_id, name)
            sql.execute("DELETE FROM corpora WHERE guild_id = ? AND name = ?", key)
            sql.execute("UPDATE channels SET corpus = NULL WHERE guild_id = ? AND corpus = ?", key)

        await self._guilds.change(guild_id, work, erases=lambda _: True, within=name)

    async def load(self, guild_id: int, name: str) -> str:
        def work(sql: sqlite3.Connection) -> str:
            query = (
                "SELECT sealed FROM corpus_parts WHERE guild_id = ? AND name = ? ORDER BY number"
            )
            parts = sql.execute(query, (guild_id, name))
            return "".join(self._cipher.open(sealed, guild_id) for (sealed,) in parts)

        return await self._database.run(work)
