"""Each server's settings: written to the database, and read from memory."""

import sqlite3
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from bot.chat import NEWEST, Place
from bot.storage.database import Database

T = TypeVar("T")

HISTORY = "channel"
"""The corpus name that stands for a channel's own history."""


@dataclass(frozen=True)
class ChannelSettings:
    corpus: str | None = None
    chatter_chance: float = 0
    chatter_cooldown: int = 0
    learning: bool = False
    has_history: bool = False


@dataclass(frozen=True)
class GuildSettings:
    channels: Mapping[int, ChannelSettings] = field(default_factory=dict)
    corpora: Mapping[str, bool] = field(default_factory=dict)
    """Uploaded corpora by name: True for messages, False for running text."""
    learn_after: Mapping[int, int] = field(default_factory=dict)
    mimic_allowed: frozenset[int] = frozenset()
    blocked_words: tuple[str, ...] = ()

    def channel(self, channel_id: int) -> ChannelSettings:
        return self.channels.get(channel_id) or ChannelSettings()

    def has_opted_out(self, member_id: int) -> bool:
        return self.learn_after.get(member_id) == NEWEST

    def may_store(self, author_id: int, message_id: int) -> bool:
        return message_id > self.learn_after.get(author_id, -1)


_UNSET = GuildSettings()


class GuildStore:
    def __init__(self, database: Database, sql: sqlite3.Connection) -> None:
        self._database = database
        rows = sql.execute(
            """SELECT guild_id FROM channels UNION SELECT guild_id FROM corpora
            UNION SELECT guild_id FROM members UNION SELECT guild_id FROM blocked_words"""
        )
        self._settings = {guild_id: _load(sql, guild_id) for (guild_id,) in rows.fetchall()}
        self.on_text_replaced: Callable[[int, int | str | None], None] = lambda *_: None
        """Called with a server and the channel id or corpus name (None: all) that changed."""

    def get(self, guild_id: int) -> GuildSettings:
        return self._settings.get(guild_id, _UNSET)

    def ids(self) -> Iterable[int]:
        return list(self._settings)

    async def change(
        self,
        guild_id: int,
        work: Callable[[sqlite3.Connection], T],
        *,
        erases: Callable[[T], bool] = lambda _: False,
        within: int | str | None = None,
    ) -> T:
        """Run a transaction that alters settings.

        `erases` tells from its result whether it erased text `within` a channel or corpus.
        """

        def transact(sql: sqlite3.Connection) -> tuple[T, GuildSettings, bool]:
            result = work(sql)
            return result, _load(sql, guild_id), erases(result)

        def adopt(outcome: tuple[T, GuildSettings, bool]) -> None:
            _, self._settings[guild_id], erased = outcome
            if erased:
                self.on_text_replaced(guild_id, within)

        done = await self._database.run(transact, then=adopt, erases=lambda outcome: outcome[2])
        return done[0]

    async def use_corpus(self, place: Place, corpus: str) -> None:
        await self.change(place.guild_id, lambda sql: set_channel(sql, place, corpus=corpus))

    async def set_chatter(self, place: Place, chance: float, cooldown: int) -> None:
        await self.change(
            place.guild_id,
            lambda sql: set_channel(sql, place, chatter_chance=chance, chatter_cooldown=cooldown),
        )

    async def allow_mimic(self, guild_id: int, member_id: int, allow: bool) -> None:
        await self._execute(
            """INSERT INTO members (guild_id, id, allows_mimic) VALUES (?, ?, ?)
            ON CONFLICT DO UPDATE SET allows_mimic = excluded.allows_mimic""",
            guild_id,
            member_id,
            allow,
        )

    async def opt_in(self, guild_id: int, member_id: int, now_id: int) -> bool:
        """Learn what the member says from now on. False if they had not opted out."""
        query = (
            "UPDATE members SET learn_after = ? WHERE guild_id = ? AND id = ? AND learn_after = ?"
        )
        values = (now_id, guild_id, member_id, NEWEST)
        return await self.change(guild_id, lambda sql: sql.execute(query, values).rowcount > 0)

    async def block(self, guild_id: int, word: str) -> None:
        await self._execute("INSERT OR IGNORE INTO blocked_words VALUES (?, ?)", guild_id, word)

    async def unblock(self, guild_id: int, word: str) -> None:
        await self._execute(
            "DELETE FROM blocked_words WHERE guild_id = ? AND word = ?", guild_id, word
        )

    async def _execute(self, statement: str, guild_id: int, *values: object) -> None:
        await self.change(
            guild_id, lambda sql: sql.execute(statement, (guild_id, *values)).rowcount
        )


def set_channel(sql: sqlite3.Connection, place: Place, **columns: object) -> None:
    sql.execute(
        "INSERT OR IGNORE INTO channels (id, guild_id) VALUES (?, ?)",
        (place.channel_id, place.guild_id),
    )
    assignments = ", ".join(f"{column} = ?" for column in columns)
    sql.execute(
        f"UPDATE channels SET {assignments} WHERE id = ?", (*columns.values(), place.channel_id)
    )


def _load(sql: sqlite3.Connection, guild_id: int) -> GuildSettings:
    def rows(columns: str, table: str) -> sqlite3.Cursor:
        return sql.execute(f"SELECT {columns} FROM {table} WHERE guild_id = ?", (guild_id,))

    channels = rows(
        "id, corpus, chatter_chance, chatter_cooldown, learning, learned_at", "channels"
    )
    members = rows("id, learn_after, allows_mimic", "members").fetchall()
    return GuildSettings(
        channels={
            channel_id: ChannelSettings(corpus, chance, cooldown, bool(learning), at is not None)
            for channel_id, corpus, chance, cooldown, learning, at in channels
        },
        corpora={name: bool(is_chat) for name, is_chat in rows("name, is_chat", "corpora")},
        learn_after={member_id: after for member_id, after, _ in members if after},
        mimic_allowed=frozenset(member_id for member_id, _, allows in members if allows),
        blocked_words=tuple(sorted(word for (word,) in rows("word", "blocked_words"))),
    )
