"""The parts of storage, put together."""

import sqlite3
from collections.abc import Callable

from bot.settings import Settings
from bot.storage.cipher import Cipher, new_key
from bot.storage.database import Database, connect
from bot.storage.events import Events
from bot.storage.guilds import GuildStore
from bot.storage.messages import MessageStore
from bot.storage.migrations import migrate
from bot.storage.purges import Purges
from bot.storage.reads import ReadStore
from bot.storage.uploads import UploadStore


class Store:
    def __init__(
        self,
        sql: sqlite3.Connection,
        key: str,
        settings: Settings,
        *,
        delete_copies: Callable[[], None] = lambda: None,
    ) -> None:
        self.holds_text = bool(key)
        """False without a key. Nothing may then start learning or take an upload."""
        cipher = Cipher(key or new_key())
        self.database = Database(sql, delete_copies=delete_copies)
        self.events = Events()
        self.purges = Purges(self.database, sql, cipher, self.events)
        self.guilds = GuildStore(self.database, sql, self.events, self.purges)
        self.messages = MessageStore(
            self.database, self.guilds, cipher, self.events, settings.max_messages
        )
        self.reads = ReadStore(self.database, self.guilds, self.messages)
        self.uploads = UploadStore(self.database, self.guilds, cipher, settings.max_corpora)

    async def close(self) -> None:
        self.purges.close()
        await self.database.close()

    @classmethod
    def in_memory(cls, settings: Settings) -> Store:
        sql = connect(":memory:")
        migrate(sql)
        return cls(sql, new_key(), settings)
