"""Where sealed text is kept, so that erasing it leaves no copy in the file.

When SQLite rebalances pages it leaves stale copies of the rows that it moved, even with
`secure_delete`. It never moves a row of a table that is only appended to and overwritten at the
same size. So text is padded to one of a few sizes and kept in such a table. When the row that
owns a slot goes, a trigger zeroes the slot and lists it for reuse.
"""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Sequence

from bot.storage.cipher import Cipher, UndecryptableError
from bot.storage.database import insert_rows, scalar


def pad(sealed: bytes) -> bytes:
    """ISO 7816-4 padding, to one of eight sizes in each doubling."""
    step = max(16, 1 << len(sealed).bit_length() >> 4)
    return sealed + b"\x80" + bytes(-(len(sealed) + 1) % step)


def read(cipher: Cipher, padded: bytes, owner_id: int) -> str | None:
    """The text in a slot; None if it is damaged."""
    try:
        return cipher.open(padded.rstrip(b"\0")[:-1], owner_id)
    except UndecryptableError:
        return None


def write(sql: sqlite3.Connection, sealed: Sequence[bytes]) -> list[int]:
    """Put each value in a slot, and give the slots' ids."""
    if not sealed:
        return []
    values = list(map(pad, sealed))
    free = _take_free(sql, Counter(map(len, values)))
    last, ids = scalar(sql, "SELECT max(id) FROM slots") or 0, []
    for value in values:
        reusable = free[len(value)]
        ids.append(reusable.pop() if reusable else (last := last + 1))
    overwrite = "ON CONFLICT (id) DO UPDATE SET padded = excluded.padded"
    insert_rows(sql, "slots", list(zip(ids, values, strict=True)), on_conflict=overwrite)
    return ids


def _take_free(sql: sqlite3.Connection, wanted: Counter[int]) -> defaultdict[int, list[int]]:
    some = " UNION ALL ".join(
        f"SELECT * FROM (SELECT * FROM free_slots WHERE size = {size} ORDER BY id LIMIT {count})"
        for size, count in wanted.items()
    )
    free = defaultdict(list)
    for size, slot in json.loads(
        scalar(sql, f"SELECT json_group_array(json_array(size, id)) FROM ({some})")
    ):
        free[size].append(slot)
    if free:
        taken = (f"size = {size} AND id <= {max(ids)}" for size, ids in free.items())
        sql.execute(f"DELETE FROM free_slots WHERE {' OR '.join(taken)}")
    return free
