"""The schema, as numbered SQL files. Add a file; never change a released one."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path

from bot.errors import ExitCode, StartupError
from bot.storage.slots import pad

MIGRATIONS = tuple(path.read_text("utf-8") for path in sorted(Path(__file__).parent.glob("*.sql")))


def schema_version(sql: sqlite3.Connection, steps: Sequence[str] = MIGRATIONS) -> int:
    """How many steps have run. Refuses a schema that this program does not know."""
    version: int = sql.execute("PRAGMA user_version").fetchone()[0]
    if version > len(steps):
        raise StartupError(
            ExitCode.DATA_UNUSABLE,
            f"The database has schema {version}, from a newer version of the bot; this one "
            f"knows {len(steps)}. Upgrade the bot, or restore a backup. Nothing was changed.",
        )
    return version


def migrate(sql: sqlite3.Connection, steps: Sequence[str] = MIGRATIONS) -> None:
    done = schema_version(sql, steps)
    sql.create_function("pad", 1, pad, deterministic=True)
    # Dropping a table journals all of it, which must not be done in memory.
    sql.execute("PRAGMA temp_store = FILE")
    for number, step in enumerate(steps[done:], done + 1):
        with sql:  # Rolls back a failed step: `executescript` alone would leave it half done.
            sql.executescript(f"BEGIN IMMEDIATE; {step}; PRAGMA user_version = {number}; COMMIT;")
    sql.execute("PRAGMA temp_store = MEMORY")
