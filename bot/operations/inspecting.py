"""Reading a database of any known schema, without upgrading it."""

import sqlite3
from typing import NamedTuple

from bot.reply import counted
from bot.storage.database import scalar
from bot.storage.slots import pad


class SealedRows(NamedTuple):
    messages: str
    """Gives id, channel_id and padded."""
    uploads: str
    """Gives guild_id and name."""
    parts: str
    """Gives guild_id, name and padded."""


def sealed_rows(sql: sqlite3.Connection, database: str = "main") -> SealedRows:
    """`database` is the name that it is attached under."""
    if sql.execute(f"PRAGMA {database}.user_version").fetchone()[0] == 1:
        sql.create_function("pad", 1, pad, deterministic=True)
        padded = "pad(CAST(sealed AS BLOB)) AS padded"
        return SealedRows(
            f"SELECT id, channel_id, {padded} FROM {database}.messages",
            f"SELECT guild_id, name FROM {database}.corpora",
            f"SELECT guild_id, name, {padded} FROM {database}.corpus_parts",
        )
    padded = f"(SELECT CAST(padded AS BLOB) FROM {database}.slots WHERE id = slot) AS padded"
    return SealedRows(
        f"SELECT id, channel_id, {padded} FROM {database}.messages",
        f"SELECT guild_id, name FROM {database}.uploads WHERE name IS NOT NULL",
        f"""SELECT uploads.guild_id, name, {padded} FROM {database}.upload_parts
            JOIN {database}.uploads ON uploads.id = upload_id WHERE name IS NOT NULL""",
    )


def holdings(sql: sqlite3.Connection) -> str:
    messages = scalar(sql, "SELECT count(*) FROM messages")
    uploads = scalar(sql, f"SELECT count(*) FROM ({sealed_rows(sql).uploads})")
    return f"{counted(messages, 'learned message')} and {counted(uploads, 'upload')}"
