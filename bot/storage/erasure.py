"""Every way in which text is erased in bulk."""

import sqlite3
from collections.abc import Sequence

from bot.chat import NEWEST
from bot.storage.guilds import GuildStore


async def forget_member(guilds: GuildStore, guild_id: int, member_id: int) -> tuple[int, int]:
    """Erase a member's text and keep it out. Gives the messages and the corpora affected."""

    def work(sql: sqlite3.Connection) -> tuple[int, int]:
        opt_out = (guild_id, member_id, NEWEST)
        sql.execute("INSERT OR REPLACE INTO members VALUES (?, ?, ?, 0)", opt_out)
        return _erase_member(sql, *opt_out)

    return await guilds.change(guild_id, work, erases=any)


async def erase_channel(guilds: GuildStore, guild_id: int, channel_id: int) -> int:
    """Erase a channel's history and settings. Gives the number of messages erased."""

    def work(sql: sqlite3.Connection) -> int:
        erased = sql.execute(
            "DELETE FROM channels WHERE id = ? RETURNING message_count", (channel_id,)
        )
        return sum(count for (count,) in erased)

    return await guilds.change(guild_id, work, erases=bool, within=channel_id)


async def erase_thread(guilds: GuildStore, guild_id: int, channel_id: int, thread_id: int) -> None:
    """Erase what a public thread gave to its channel."""
    await guilds.change(
        guild_id,
        lambda sql: sql.execute("DELETE FROM places WHERE id = ?", (thread_id,)).rowcount,
        erases=bool,
        within=channel_id,
    )


async def erase_guild(guilds: GuildStore, guild_id: int) -> None:
    """Erase all but the opt-outs, which must still hold if the bot is invited back."""

    def work(sql: sqlite3.Connection) -> None:
        for table in ("channels", "corpora", "blocked_words"):
            sql.execute(f"DELETE FROM {table} WHERE guild_id = ?", (guild_id,))
        sql.execute("DELETE FROM members WHERE guild_id = ? AND learn_after = 0", (guild_id,))
        sql.execute("UPDATE members SET allows_mimic = 0 WHERE guild_id = ?", (guild_id,))

    await guilds.change(guild_id, work, erases=lambda _: True)


def reapply_opt_outs(sql: sqlite3.Connection, members: Sequence[tuple[int, int, int, int]]) -> None:
    """Bring a backup into line with newer rows of the members table."""
    sql.executemany("INSERT OR REPLACE INTO members VALUES (?, ?, ?, ?)", members)
    for guild_id, member_id, learn_after, _ in members:
        if learn_after:
            _erase_member(sql, guild_id, member_id, learn_after)


def _erase_member(
    sql: sqlite3.Connection, guild_id: int, member_id: int, through: int
) -> tuple[int, int]:
    messages = sql.execute(
        """DELETE FROM messages WHERE channel_id IN (SELECT id FROM channels WHERE guild_id = ?)
        AND author_id = ? AND id <= ?""",
        (guild_id, member_id, through),
    ).rowcount
    corpora = sql.execute(
        "DELETE FROM corpus_parts WHERE guild_id = ? AND author_id = ? RETURNING name",
        (guild_id, member_id),
    )
    return messages, len(set(corpora))
