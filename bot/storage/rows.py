"""Reading and deleting rows that own text, a bounded number at a time."""

import json
import logging
import sqlite3
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.storage import slots
from bot.storage.cipher import Cipher
from bot.storage.database import scalar
from bot.storage.events import Effect, Event, HistoryErased, MessagesChanged

log = logging.getLogger(__name__)

# All servers share one queue of transactions, so none handles much more than this.
ROWS_PER_STEP = 500
BYTES_PER_STEP = 1_000_000

BY_MEMBER = "channel_id IN (SELECT id FROM channels WHERE guild_id = ?) AND author_id = ?"
SLOT_IN_HEX = "hex((SELECT padded FROM slots WHERE slots.id = slot))"


class Row(NamedTuple):
    guild_id: int
    channel_id: int
    author_id: int
    id: int
    text: str | None
    """None if it is damaged, and "" if it is not stored yet."""


def stored(sql: sqlite3.Connection, cipher: Cipher, ids: Sequence[int]) -> dict[int, Row]:
    rows = scalar(
        sql,
        f"""SELECT json_group_array(json_array(guild_id, channel_id, author_id, id, {SLOT_IN_HEX}))
        FROM messages WHERE id IN (SELECT value FROM json_each(?))""",
        json.dumps(ids),
    )
    return {
        each: Row(guild_id, channel_id, author_id, each, message_text(cipher, padded, each))
        for guild_id, channel_id, author_id, each, padded in json.loads(rows)
    }


def numbered(concatenated: str | None) -> list[tuple[int, str]]:
    """The pairs in `group_concat(number || ':' || text, ':')`, in order."""
    fields = concatenated.split(":") if concatenated else []
    return sorted(zip(map(int, fields[::2]), fields[1::2], strict=True))


def message_text(cipher: Cipher, slot_in_hex: str, message_id: int) -> str | None:
    text = slots.read(cipher, bytes.fromhex(slot_in_hex), message_id)
    if text is None:
        log.error("Stored message %d is damaged, and is left out. Run `--check`.", message_id)
    return text


def delete_messages(sql: sqlite3.Connection, ids: Sequence[int]) -> None:
    if ids:
        query = "DELETE FROM messages WHERE id IN (SELECT value FROM json_each(?))"
        sql.execute(query, (json.dumps(ids),))


def events_of(changed: Iterable[tuple[Row, str]], *, aged_out: bool = False) -> list[Event]:
    """Report rows with their new texts. A model may hold a text that was damaged only later."""
    effects, unreadable = [], set()
    for row, after in changed:
        if row.text is None:
            unreadable.add(HistoryErased(row.guild_id, row.channel_id))
        else:
            effects.append(Effect(*row[:4], row.text, after, aged_out))
    return [*unreadable, MessagesChanged(tuple(effects))] if effects else [*unreadable]


def next_parts(condition: str) -> str:
    """A query for one step's worth of the first parts of an upload that meet a condition."""
    return f"""SELECT * FROM (
            SELECT *, sum(size) OVER (ORDER BY number) - size AS bytes_before FROM (
                SELECT * FROM upload_parts WHERE {condition} ORDER BY number LIMIT {ROWS_PER_STEP}
            )
        ) WHERE bytes_before < {BYTES_PER_STEP}"""
