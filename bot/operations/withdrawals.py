"""Carrying into a restored backup all that was withdrawn or erased after it was taken.

Consent is the narrower of the two databases'. If the replaced database continues the backup,
whatever text it lacks was erased, and so stays erased.
"""

import secrets
import sqlite3
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path
from typing import Any

from bot.chat import Place
from bot.operations.inspecting import sealed_rows
from bot.storage.cipher import NONCE_BYTES
from bot.storage.database import scalar
from bot.storage.erasure import clear_channel
from bot.storage.folder import get_meta, set_meta
from bot.storage.guilds import set_channel, set_guild, set_member
from bot.storage.migrations import MIGRATIONS
from bot.storage.purges import Kind, request_purge

_Rows = Sequence[Mapping[str, Any]]
_CHATTER = ("chatter_chance", "chatter_cooldown", "chatter_mentions")


class Carried(Enum):
    EVERYTHING = auto()
    CONSENT = auto()
    """The replaced database is damaged, so it cannot tell which single messages were erased."""
    WHAT_WAS_FOUND = auto()
    """It is missing, unreadable or no continuation of the backup. Learning is paused."""


def carry_withdrawals(sql: sqlite3.Connection, replaced: Path) -> Carried:
    """`sql` is a draft of the restored database, at the current schema and in autocommit mode."""
    version = _attach(sql, replaced)
    uploads = "corpora" if version == 1 else "uploads"
    names = ["meta", "channels", "members", "blocked_words", uploads]
    tables = {name: _read(sql, name) for name in names + ["guilds", "purges"] * (version != 1)}
    found = {name: rows for name, rows in tables.items() if rows is not None}
    complete = 0 < version <= len(MIGRATIONS) and found.keys() == tables.keys()
    continues = complete and _continues(sql, {row["name"]: row["value"] for row in found["meta"]})
    sound = continues and _is_sound(sql)

    with sql:
        sql.execute("BEGIN")
        _narrow_members(sql, found.get("members", []), continues=continues)
        _narrow_channels(sql, found.get("channels", []), continues=continues)
        _narrow_guilds(sql, found.get("guilds", []), continues=continues)
        for row in found.get("blocked_words", []):
            sql.execute("INSERT OR IGNORE INTO blocked_words VALUES (:guild_id, :word)", row)
        for row in found.get("purges", []):
            if row["kind"] == Kind.THREAD:
                request_purge(sql, row["guild_id"], Kind.THREAD, row["subject_id"])
        if continues:
            kept = sealed_rows(sql, "newer").uploads
            sql.execute(f"DELETE FROM uploads WHERE (guild_id, name) NOT IN ({kept})")
        else:
            set_meta(sql, "lineage", secrets.randbits(63))
        if sound:
            _drop_erased_text(sql)
        set_meta(sql, "restored_at", time.time())
    if not continues:
        return Carried.WHAT_WAS_FOUND
    return Carried.EVERYTHING if sound else Carried.CONSENT


def _attach(sql: sqlite3.Connection, path: Path) -> int:
    """Gives its schema version; 0 if it cannot be read."""
    with suppress(sqlite3.Error):
        if path.exists():
            sql.execute("ATTACH ? AS newer", (str(path),))
            return int(scalar(sql, "PRAGMA newer.user_version"))
    return 0


def _read(sql: sqlite3.Connection, table: str) -> _Rows | None:
    try:
        cursor = sql.execute(f"SELECT * FROM newer.{table}")
        columns = [column for column, *_ in cursor.description]
        return [dict(zip(columns, row, strict=True)) for row in cursor]
    except sqlite3.Error:
        return None


def _is_sound(sql: sqlite3.Connection) -> bool:
    with suppress(sqlite3.Error):
        return bool(scalar(sql, "PRAGMA newer.quick_check(1)") == "ok")
    return False


def _continues(sql: sqlite3.Connection, newer: Mapping[str, Any]) -> bool:
    # A database that was itself restored never held what a later backup gained before that.
    taken_at = get_meta(sql, "backed_up_at") or 0
    skipped = newer.get("backed_up_at", 0) < taken_at < newer.get("restored_at", 0)
    return newer.get("lineage") == get_meta(sql, "lineage") and not skipped


def _narrow_members(sql: sqlite3.Connection, newer: _Rows, *, continues: bool) -> None:
    for column in ("allows_mimic", "allows_server_mimic"):
        still = {(row["guild_id"], row["id"]) for row in newer if continues and row.get(column)}
        for key in set(sql.execute(f"SELECT guild_id, id FROM members WHERE {column}")) - still:
            set_member(sql, *key, **{column: False})
    for row in newer:
        if not (row["learn_after"] or row.get("kept_out")):
            continue
        values = {"kept_out": False, **row}
        sql.execute(
            """INSERT INTO members (guild_id, id, learn_after, kept_out)
            VALUES (:guild_id, :id, :learn_after, :kept_out) ON CONFLICT (guild_id, id) DO UPDATE
            SET learn_after = max(learn_after, :learn_after), kept_out = kept_out OR :kept_out""",
            values,
        )
        sql.execute(
            """DELETE FROM messages WHERE author_id = :id AND (id <= :learn_after OR :kept_out)
            AND channel_id IN (SELECT id FROM channels WHERE guild_id = :guild_id)""",
            values,
        )
        sql.execute("DELETE FROM upload_parts WHERE guild_id = :guild_id AND author_id = :id", row)


def _narrow_channels(sql: sqlite3.Connection, newer: _Rows, *, continues: bool) -> None:
    by_id = {row["id"]: row for row in newer}
    query = "SELECT guild_id, id, learned_at FROM channels"
    for guild_id, channel_id, learned_at in sql.execute(query).fetchall():
        row = by_id.get(channel_id, {})
        emptied = not row or (learned_at is not None and row["learned_at"] is None)
        if emptied and (continues or row.get("withdrawn")):
            # Schema 1 kept no trace of a reset, so any channel that went may have had one.
            clear_channel(sql, Place(guild_id, channel_id, channel_id), withdrawn=True)
            sql.execute("DELETE FROM messages WHERE channel_id = ?", (channel_id,))
    for row in newer:
        place = Place(row["guild_id"], row["id"], row["id"])
        if row.get("withdrawn") or (row["learned_at"] is not None and not row["learning"]):
            set_channel(sql, place, learning=False, withdrawn=row.get("withdrawn", True))
        if not row.get("shared"):
            sql.execute("UPDATE channels SET shared = 0 WHERE id = :id", row)
        if continues:
            own = 1 if row["chatter_chance"] or row["chatter_cooldown"] else None  # In schema 1.
            set_channel(sql, place, **{column: row.get(column, own) for column in _CHATTER})
        if row["learned_at"] is not None:
            # Catching up must not reach back past a reset that was followed by a new `learn`.
            sql.execute(
                """UPDATE channels SET learned_at = :learned_at, gap_after = NULL
                WHERE id = :id AND learned_at < :learned_at""",
                row,
            )
    if not continues:
        sql.execute("UPDATE channels SET learning = 0, shared = 0")
    # A `learn` that was under way at the backup has since ended or been overruled.
    sql.execute("DELETE FROM reads")


def _narrow_guilds(sql: sqlite3.Connection, newer: _Rows, *, continues: bool) -> None:
    for row in newer:
        if row["blocks_profanity"]:
            set_guild(sql, row["guild_id"], blocks_profanity=True)
        if continues:
            set_guild(
                sql, row["guild_id"], **{name: row[name] for name in ("joined_at", *_CHATTER)}
            )


def _drop_erased_text(sql: sqlite3.Connection) -> None:
    """The nonce tells an edited or replaced text from one that is merely damaged."""
    own, newer = sealed_rows(sql), sealed_rows(sql, "newer")
    nonce = f"substr(padded, 1, {NONCE_BYTES})"
    sql.execute(
        f"""DELETE FROM messages WHERE id IN (SELECT id FROM ({own.messages}) AS own
        WHERE {nonce} IS NOT (SELECT {nonce} FROM ({newer.messages}) WHERE id = own.id))"""
    )
    sql.execute(
        f"""DELETE FROM upload_parts WHERE (SELECT {nonce} FROM slots WHERE id = slot)
        NOT IN (SELECT {nonce} FROM ({newer.parts}) WHERE padded IS NOT NULL)"""
    )
    sql.execute("DELETE FROM uploads WHERE id NOT IN (SELECT upload_id FROM upload_parts)")
