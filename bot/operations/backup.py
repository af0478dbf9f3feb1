"""`backup` and `restore`."""

import shutil
import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path

from bot.errors import ExitCode, StartupError
from bot.settings import Settings
from bot.storage import folder
from bot.storage.database import connect
from bot.storage.guilds import set_member
from bot.storage.migrations import migrate


def back_up(settings: Settings, target: Path) -> str:
    """Safe while the bot runs: the copy is of one moment, and holds nothing erased before it."""
    source = settings.data_dir / folder.DATABASE_NAME
    if not source.exists():
        raise _failed(f"There is no database in {settings.data_dir}. Check MARKOV_DATA_DIR.")
    if target.exists():
        raise _failed(f"{target} exists already. Name a new file.")
    if not target.parent.is_dir():
        raise _failed(f"There is no folder {target.parent}. Make it first.")
    draft = target.with_name(target.name + ".partial")
    try:
        draft.unlink(missing_ok=True)
        draft.touch(mode=0o600)
        with closing(folder.open_copy(source)) as sql:
            sql.execute("VACUUM INTO ?", (str(draft),))
        draft.replace(target)
    except (OSError, sqlite3.Error) as error:
        raise _failed(f"Could not back up to {target}: {error}.") from None
    return f"Backed up to {target}. It opens only with this MARKOV_SECRET_KEY, so keep that too."


def restore(settings: Settings, backup: Path) -> str:
    if not backup.is_file():
        raise _failed(f"There is no file {backup}. Nothing was changed.")
    try:
        with closing(folder.open_copy(backup)) as sql:
            if not folder.check_sound(sql):
                raise sqlite3.DatabaseError("it holds no data of this bot")
            folder.check_split(sql, settings)
            folder.check_key(sql, settings.secret_key, "Set the key that the backup was made with")
    except sqlite3.Error as error:
        raise _failed(f"{backup} is not a usable backup: {error}. Nothing was changed.") from None
    current = settings.data_dir / folder.DATABASE_NAME
    draft = current.with_suffix(".restoring")
    with folder.locked(settings.data_dir), folder.explaining_faults(settings.data_dir):
        members = _members(current)
        shutil.copyfile(backup, draft)
        with closing(connect(draft)) as sql, sql:
            migrate(sql)
            sql.execute("BEGIN")
            for guild_id, member_id, learn_after, allows in members or []:
                set_member(sql, guild_id, member_id, learn_after=learn_after, allows_mimic=allows)
                if learn_after:
                    own = "guild_id = ? AND author_id = ?"
                    query = f"DELETE FROM messages WHERE {own} AND id <= ?"
                    sql.execute(query, (guild_id, member_id, learn_after))
                    sql.execute(f"DELETE FROM upload_parts WHERE {own}", (guild_id, member_id))
        report = f"Restored {backup}."
        if current.exists():
            report += (
                f" The old database is in {_set_aside(current)}: delete that once all is well."
            )
        draft.replace(current)
    if members is None:
        return report + " Opt-outs made since the backup are lost: tell your servers."
    return report + " Opt-outs made since the backup still hold."


def _set_aside(database: Path) -> Path:
    """Into a new folder, so that a second restore cannot destroy what the first replaced."""
    names = (database.with_name(f"replaced-{number}") for number in count(1))
    aside = next(name for name in names if not name.exists())
    aside.mkdir()
    for suffix in ("-wal", "-shm", ""):
        if (old := Path(f"{database}{suffix}")).exists():
            old.replace(aside / old.name)
    return aside


def _members(path: Path) -> list[tuple[int, int, int, int]] | None:
    try:
        with closing(folder.open_copy(path)) as sql:
            query = "SELECT guild_id, id, learn_after, allows_mimic FROM members"
            return sql.execute(query).fetchall()
    except sqlite3.Error:
        return None


def _failed(message: str) -> StartupError:
    return StartupError(ExitCode.COMMAND_FAILED, message)
