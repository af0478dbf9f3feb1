"""`adopt`: fill a new data folder from the folders of an earlier split into shards."""

import math
import sqlite3
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from bot.errors import ExitCode, StartupError
from bot.settings import Settings, Split
from bot.storage import folder
from bot.storage.database import connect, scalar
from bot.storage.migrations import migrate


def adopt(settings: Settings, old_folders: Sequence[Path]) -> str:
    """The old folders keep their data, as other processes may adopt from them too."""
    target = settings.data_dir / folder.DATABASE_NAME
    if target.exists():
        raise _refused(f"{settings.data_dir} has a database already. Set a new MARKOV_DATA_DIR.")
    draft = settings.data_dir / folder.DRAFT_NAME
    with ExitStack() as stack:
        stack.enter_context(folder.locked(settings.data_dir))
        splits = [_inspect(stack, old, settings) for old in old_folders]
        _check_covered(settings.split, splits)
        with folder.explaining_faults(settings.data_dir):
            folder.delete_drafts(settings.data_dir)
            stack.callback(folder.delete_drafts, settings.data_dir)
            with closing(connect(draft)) as sql:
                migrate(sql)
                sql.create_function("is_served", 1, settings.split.serves, deterministic=True)
                for old in old_folders:
                    sql.execute("ATTACH ? AS old", (str(old / folder.DATABASE_NAME),))
                    _copy_served(sql)
                    sql.execute("DETACH old")
                sql.execute(
                    """UPDATE channels SET message_count =
                    (SELECT count(*) FROM messages WHERE channel_id = channels.id)"""
                )
                folder.set_meta(sql, "split", str(settings.split))
                sql.execute("PRAGMA wal_checkpoint(TRUNCATE)").close()
            draft.replace(target)
    return (
        f"{settings.data_dir} now holds the servers of {settings.split}. Once every process has "
        "adopted its share, delete the old folders: nothing is erased from them any more."
    )


def _copy_served(sql: sqlite3.Connection) -> None:
    """Copy the served servers' rows from every table of `old`, and the slots that they own."""
    with sql:
        sql.execute("BEGIN")
        sql.execute("PRAGMA defer_foreign_keys = ON")
        sql.execute("INSERT OR REPLACE INTO meta SELECT * FROM old.meta WHERE name != 'lineage'")
        offset, owned = scalar(sql, "SELECT max(id) FROM slots") or 0, []
        tables = sql.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        for (table,) in tables:
            columns = [row[1] for row in sql.execute(f"PRAGMA table_info({table})")]
            if "guild_id" in columns:
                served = f"FROM old.{table} WHERE is_served(guild_id)"
                values = (f"slot + {offset}" if each == "slot" else each for each in columns)
                sql.execute(f"INSERT INTO {table} SELECT {', '.join(values)} {served}")
                owned += [f"SELECT slot {served}"] if "slot" in columns else []
        sql.execute(
            f"""INSERT INTO slots SELECT id + {offset}, padded FROM old.slots
            WHERE id IN ({" UNION ALL ".join(owned)}) ORDER BY id"""
        )


def _inspect(stack: ExitStack, old: Path, settings: Settings) -> Split:
    if not (old / folder.DATABASE_NAME).is_file():
        raise _refused(f"There is no database in {old}.")
    stack.enter_context(folder.locked(old))
    with folder.explaining_faults(old), closing(connect(old / folder.DATABASE_NAME)) as sql:
        if folder.check_sound(sql):
            folder.check_key(sql, settings.secret_key)
        migrate(sql)
        return Split.parse(folder.get_meta(sql, "split") or "")


def _check_covered(new: Split, old: Sequence[Split]) -> None:
    for number in range(math.lcm(new.count, *(split.count for split in old))):
        guild_id = number << 22
        if new.serves(guild_id) and sum(split.serves(guild_id) for split in old) != 1:
            raise _refused(
                f"The old folders ({'; '.join(map(str, old))}) do not hold each server of {new} "
                "exactly once, so opt-outs could be lost. Name every folder of the old split."
            )


def _refused(message: str) -> StartupError:
    return StartupError(ExitCode.DATA_MISMATCH, message)
