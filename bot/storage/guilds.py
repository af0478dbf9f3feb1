"""Each server's settings: written to the database, and read from memory."""

import json
import sqlite3
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from bot.chat import NEWEST, Place
from bot.storage.database import Database, scalar
from bot.storage.events import Event, Events
from bot.storage.purges import Purges, has_purges

HISTORY = "channel"
"""The corpus name that stands for a channel's own history."""
SERVER_HISTORY = "/server"
"""How `server` is stored. No corpus can have this name, while an older one may be `server`."""


@dataclass(frozen=True)
class ChatterSettings:
    chance: float = 0
    """The percentage of messages that are answered unasked."""
    cooldown: int = 0
    mentions: bool = True
    """Whether mentions and replies are answered."""


@dataclass(frozen=True, kw_only=True)
class ChannelSettings:
    corpus: str | None = None
    k: int | None = None
    temperature: float | None = None
    own_chatter: ChatterSettings | None = None
    """`GuildSettings.chatter_in` gives the setting that applies."""
    learning: bool = False
    has_history: bool = False
    shared: bool = False
    """Whether the channel was told that its words may be used elsewhere in the server."""
    withdrawn: bool = False
    """Whether a manager ran `stop` or `reset` here, and no `learn` here since."""


@dataclass(frozen=True, kw_only=True)
class GuildSettings:
    channels: Mapping[int, ChannelSettings] = field(default_factory=dict)
    corpora: Mapping[str, bool] = field(default_factory=dict)
    """Uploaded corpora by name: True for messages, False for running text."""
    speaks_from_server: bool = False
    """Whether the server's history is the source of channels where none was chosen."""
    chatter: ChatterSettings = ChatterSettings()
    blocked_words: tuple[str, ...] = ()
    blocks_profanity: bool = False
    learn_after: Mapping[int, int] = field(default_factory=dict)
    """By member, the id up to which their messages are never stored."""
    kept_out: frozenset[int] = frozenset()
    """Members whom a manager keeps out, whatever their own choice."""
    mimic_allowed: frozenset[int] = frozenset()
    server_mimic_allowed: frozenset[int] = frozenset()
    joined_at: float | None = None
    """When the bot joined, in seconds since the epoch. None until that has been noted."""

    def channel(self, channel_id: int) -> ChannelSettings:
        return self.channels.get(channel_id) or ChannelSettings()

    def chatter_in(self, channel_id: int) -> ChatterSettings:
        return self.channel(channel_id).own_chatter or self.chatter

    def has_opted_out(self, member_id: int) -> bool:
        return self.learn_after.get(member_id) == NEWEST

    def may_store(self, author_id: int, message_id: int) -> bool:
        return message_id > self.learn_after.get(author_id, -1) and author_id not in self.kept_out

    def may_imitate(self, member_id: int, *, across_server: bool) -> bool:
        """Whether others may: from the channel where they ask, or from the server's history."""
        return member_id in (self.server_mimic_allowed if across_server else self.mimic_allowed)


_UNSET = GuildSettings()


class _PurgeInProgressError(Exception):
    pass


class GuildStore:
    def __init__(
        self, database: Database, sql: sqlite3.Connection, events: Events, purges: Purges
    ) -> None:
        self._database, self._events, self.purges = database, events, purges
        tables = ("guilds", "channels", "uploads", "members", "blocked_words")
        rows = sql.execute(" UNION ".join(f"SELECT guild_id FROM {table}" for table in tables))
        self._settings = {guild_id: _load(sql, guild_id) for (guild_id,) in rows.fetchall()}

    def get(self, guild_id: int) -> GuildSettings:
        return self._settings.get(guild_id, _UNSET)

    def ids(self) -> Iterable[int]:
        return list(self._settings)

    async def change[T](
        self,
        guild_id: int,
        work: Callable[[sqlite3.Connection], T],
    ) -> T:
        """Run a transaction that alters a channel or begins an upload.

        It waits for the server's purges, which would erase what a new `learn` stored. Later
        transactions pass it meanwhile, so members' consent and blocks do not go this way.
        """

        def unless_purging(sql: sqlite3.Connection) -> T:
            if has_purges(sql, guild_id):
                raise _PurgeInProgressError
            return work(sql)

        while True:
            try:
                return await self.commit(guild_id, unless_purging)
            except _PurgeInProgressError:
                self.purges.start(guild_id)
            await self.purges.finish(guild_id)

    async def erase[T](
        self,
        guild_id: int,
        work: Callable[[sqlite3.Connection], T],
        *,
        events: Sequence[Event] = (),
    ) -> T:
        """Run a transaction that requests purges, and wait until no file holds their text."""
        result = await self.commit(guild_id, work, events)
        await self.purges.finish(guild_id)
        await self._database.scrubbed()
        # A purged channel's row goes last.
        await self.commit(guild_id, lambda _: None)
        return result

    async def use_corpus(
        self,
        place: Place,
        corpus: str | None,
        *,
        k: int | None = None,
        temperature: float | None = None,
    ) -> None:
        await self.change(
            place.guild_id,
            lambda sql: set_channel(sql, place, corpus=corpus, k=k, temperature=temperature),
        )

    async def set_chatter(self, place: Place, chatter: ChatterSettings | None) -> None:
        """With None, the channel follows the server's setting."""
        columns = _chatter_columns(chatter)
        await self.change(place.guild_id, lambda sql: set_channel(sql, place, **columns))

    async def set_server_chatter(self, guild_id: int, chatter: ChatterSettings) -> None:
        await self._set(guild_id, **_chatter_columns(chatter))

    async def set_speaks_from_server(self, guild_id: int, speaks: bool) -> None:
        await self._set(guild_id, speaks_from_server=speaks)

    async def set_blocks_profanity(self, guild_id: int, blocks: bool) -> None:
        await self._set(guild_id, blocks_profanity=blocks)

    async def set_joined_at(self, guild_id: int, joined_at: float) -> None:
        await self._set(guild_id, joined_at=joined_at)

    async def allow_mimic(self, guild_id: int, member_id: int, allow: bool) -> None:
        """Give or withdraw consent at both widths."""
        await self.commit(
            guild_id,
            lambda sql: set_member(
                sql, guild_id, member_id, allows_mimic=allow, allows_server_mimic=allow
            ),
        )

    async def opt_in(self, guild_id: int, member_id: int, now_id: int) -> bool:
        """Learn what the member says from now on. False if they had not opted out."""
        query = (
            "UPDATE members SET learn_after = ? WHERE guild_id = ? AND id = ? AND learn_after = ?"
        )
        return await self._execute(guild_id, query, now_id, guild_id, member_id, NEWEST)

    async def readmit(self, guild_id: int, member_id: int, now_id: int) -> bool:
        """Stop keeping a member out, from now on. False if they were not. An opt-out stands."""
        query = """UPDATE members SET kept_out = 0, learn_after = max(learn_after, ?)
            WHERE guild_id = ? AND id = ? AND kept_out"""
        return await self._execute(guild_id, query, now_id, guild_id, member_id)

    async def block(self, guild_id: int, *words: str) -> None:
        query = "INSERT OR IGNORE INTO blocked_words SELECT ?, value FROM json_each(?)"
        await self._execute(guild_id, query, guild_id, json.dumps(words))

    async def unblock(self, guild_id: int, *words: str) -> None:
        query = """DELETE FROM blocked_words
            WHERE guild_id = ? AND word IN (SELECT value FROM json_each(?))"""
        await self._execute(guild_id, query, guild_id, json.dumps(words))

    async def _set(self, guild_id: int, **columns: object) -> None:
        await self.commit(guild_id, lambda sql: set_guild(sql, guild_id, **columns))

    async def _execute(self, guild_id: int, statement: str, *values: object) -> bool:
        return await self.commit(guild_id, lambda sql: sql.execute(statement, values).rowcount > 0)

    async def commit[T](
        self, guild_id: int, work: Callable[[sqlite3.Connection], T], events: Sequence[Event] = ()
    ) -> T:
        """As `change`, without waiting for purges, and publishing `events` if it commits."""

        def committed(outcome: tuple[T, GuildSettings, bool]) -> None:
            _, self._settings[guild_id], purging = outcome
            if purging:
                self.purges.start(guild_id)
            self._events.publish(events)

        done = self._database.run(
            lambda sql: (work(sql), _load(sql, guild_id), has_purges(sql, guild_id)), then=committed
        )
        self._database.mark_pending(guild_id)
        return (await done)[0]


def set_guild(sql: sqlite3.Connection, guild_id: int, **columns: object) -> None:
    _upsert(sql, "guilds", ["guild_id"], {"guild_id": guild_id, **columns})


def set_channel(sql: sqlite3.Connection, place: Place, **columns: object) -> None:
    row = {"id": place.channel_id, "guild_id": place.guild_id, **columns}
    _upsert(sql, "channels", ["id"], row)


def set_member(sql: sqlite3.Connection, guild_id: int, member_id: int, **columns: object) -> None:
    _upsert(sql, "members", ["guild_id", "id"], {"guild_id": guild_id, "id": member_id, **columns})


def _upsert(
    sql: sqlite3.Connection, table: str, key: Collection[str], row: Mapping[str, object]
) -> None:
    updates = ", ".join(f"{column} = excluded.{column}" for column in row if column not in key)
    sql.execute(
        f"""INSERT INTO {table} ({", ".join(row)}) VALUES ({", ".join("?" * len(row))})
        ON CONFLICT ({", ".join(key)}) DO UPDATE SET {updates}""",
        tuple(row.values()),
    )


def _chatter_columns(chatter: ChatterSettings | None) -> dict[str, object]:
    return {
        "chatter_chance": chatter.chance if chatter else 0,
        "chatter_cooldown": chatter.cooldown if chatter else 0,
        "chatter_mentions": chatter and chatter.mentions,
    }


def _load(sql: sqlite3.Connection, guild_id: int) -> GuildSettings:
    def rows(table: str, columns: str) -> list[dict[str, Any]]:
        fields = ", ".join(f"'{column}', {column}" for column in columns.split())
        query = f"SELECT json_group_array(json_object({fields})) FROM {table} WHERE guild_id = ?"
        return list(json.loads(scalar(sql, query, guild_id)))

    def members_with(column: str) -> frozenset[int]:
        return frozenset(member["id"] for member in members if member[column])

    chatter = "chatter_chance chatter_cooldown chatter_mentions"
    own = "id corpus k temperature learning learned_at shared withdrawn"
    members = rows("members", "id learn_after kept_out allows_mimic allows_server_mimic")
    (guild,) = rows("guilds", f"speaks_from_server blocks_profanity {chatter}") or [{}]
    uploads = rows("uploads", "name is_chat")
    return GuildSettings(
        channels={row["id"]: _channel(row) for row in rows("channels", f"{own} {chatter}")},
        corpora={row["name"]: bool(row["is_chat"]) for row in uploads if row["name"]},
        speaks_from_server=bool(guild.get("speaks_from_server")),
        chatter=_chatter(guild) or ChatterSettings(),
        blocked_words=tuple(sorted(row["word"] for row in rows("blocked_words", "word"))),
        blocks_profanity=bool(guild.get("blocks_profanity")),
        learn_after={row["id"]: row["learn_after"] for row in members if row["learn_after"]},
        kept_out=members_with("kept_out"),
        mimic_allowed=members_with("allows_mimic"),
        server_mimic_allowed=members_with("allows_server_mimic"),
        # JSON would round it to 15 digits.
        joined_at=scalar(sql, "SELECT joined_at FROM guilds WHERE guild_id = ?", guild_id),
    )


def _channel(row: Mapping[str, Any]) -> ChannelSettings:
    return ChannelSettings(
        corpus=row["corpus"],
        k=row["k"],
        temperature=row["temperature"],
        own_chatter=_chatter(row),
        learning=bool(row["learning"]),
        has_history=row["learned_at"] is not None,
        shared=bool(row["shared"]),
        withdrawn=bool(row["withdrawn"]),
    )


def _chatter(row: Mapping[str, Any]) -> ChatterSettings | None:
    if (mentions := row.get("chatter_mentions")) is None:
        return None
    return ChatterSettings(row["chatter_chance"], row["chatter_cooldown"], bool(mentions))
