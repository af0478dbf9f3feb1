"""Every way in which history is erased in bulk. Each returns once no file holds the text."""

import sqlite3

from bot.chat import NEWEST, Place
from bot.storage.database import scalar
from bot.storage.events import GuildErased, HistoryErased
from bot.storage.guilds import ChannelSettings, GuildStore, set_channel, set_guild, set_member
from bot.storage.purges import Kind, request_purge
from bot.storage.rows import BY_MEMBER
from bot.storage.uploads import discard_uploads


async def forget_member(guilds: GuildStore, guild_id: int, member_id: int) -> tuple[int, int]:
    """A member's own opt-out. Gives the numbers of messages and of uploads affected."""
    return await _erase_member(guilds, guild_id, member_id, learn_after=NEWEST)


async def keep_member_out(guilds: GuildStore, guild_id: int, member_id: int) -> tuple[int, int]:
    """As `forget_member`, by a manager's choice."""
    return await _erase_member(guilds, guild_id, member_id, kept_out=True)


async def reset_channel(guilds: GuildStore, guild_id: int, channel_id: int) -> int:
    """Erase a channel's history and settings, and mark it withdrawn. Gives how many messages."""
    return await _erase_channel(guilds, Place(guild_id, channel_id, channel_id), withdrawn=True)


async def erase_channel(guilds: GuildStore, guild_id: int, channel_id: int) -> None:
    """Erase all about a channel that was deleted."""
    await _erase_channel(guilds, Place(guild_id, channel_id, channel_id), withdrawn=False)


async def erase_thread(guilds: GuildStore, guild_id: int, channel_id: int, thread_id: int) -> None:
    """Erase what a public thread gave to its channel."""

    def work(sql: sqlite3.Connection) -> None:
        query = "SELECT 1 FROM places WHERE id = ? AND channel_id = ?"
        if scalar(sql, query, thread_id, channel_id):
            request_purge(sql, guild_id, Kind.THREAD, thread_id)

    await guilds.erase(guild_id, work)


async def erase_guild(guilds: GuildStore, guild_id: int) -> None:
    """Erase all but opt-outs, blocks and withdrawals, which hold if the bot is invited back."""

    def work(sql: sqlite3.Connection) -> None:
        for channel_id, channel in guilds.get(guild_id).channels.items():
            if channel != ChannelSettings(withdrawn=True):
                clear_channel(sql, Place(guild_id, channel_id, channel_id))
        discard_uploads(sql, "guild_id = ?", guild_id)
        blocks = scalar(sql, "SELECT blocks_profanity FROM guilds WHERE guild_id = ?", guild_id)
        for statement in (
            "DELETE FROM members WHERE guild_id = ? AND NOT (learn_after OR kept_out)",
            "UPDATE members SET allows_mimic = 0, allows_server_mimic = 0 WHERE guild_id = ?",
            "DELETE FROM guilds WHERE guild_id = ?",
        ):
            sql.execute(statement, (guild_id,))
        if blocks:
            set_guild(sql, guild_id, blocks_profanity=True)

    await guilds.erase(guild_id, work, events=[GuildErased(guild_id)])


def clear_channel(sql: sqlite3.Connection, place: Place, **columns: object) -> None:
    """End all use of a channel's history at once, and request its purge."""
    unset = dict.fromkeys(("corpus", "k", "temperature", "chatter_mentions", "learned_at"))
    set_channel(sql, place, learning=False, shared=False, **unset, **columns)
    sql.execute("DELETE FROM reads WHERE channel_id = ?", (place.channel_id,))
    request_purge(sql, place.guild_id, Kind.CHANNEL, place.channel_id)


async def _erase_channel(guilds: GuildStore, place: Place, *, withdrawn: bool) -> int:
    def work(sql: sqlite3.Connection) -> int:
        clear_channel(sql, place, withdrawn=withdrawn)
        return int(scalar(sql, "SELECT message_count FROM channels WHERE id = ?", place.channel_id))

    erased = HistoryErased(place.guild_id, place.channel_id)
    return await guilds.erase(place.guild_id, work, events=[erased])


async def _erase_member(
    guilds: GuildStore, guild_id: int, member_id: int, **columns: object
) -> tuple[int, int]:
    def work(sql: sqlite3.Connection) -> tuple[int, int]:
        set_member(sql, guild_id, member_id, allows_mimic=0, allows_server_mimic=0, **columns)
        request_purge(sql, guild_id, Kind.MEMBER, member_id)
        messages = f"SELECT count(*) FROM messages WHERE {BY_MEMBER}"
        uploads = """SELECT count(DISTINCT upload_id) FROM upload_parts
            WHERE guild_id = ? AND author_id = ?"""
        return scalar(sql, messages, guild_id, member_id), scalar(sql, uploads, guild_id, member_id)

    return await guilds.erase(guild_id, work)
