"""`backup` and `restore`."""

import shutil
import sqlite3
import time
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from bot.errors import ExitCode, StartupError
from bot.operations.inspecting import holdings
from bot.operations.withdrawals import Carried, carry_withdrawals
from bot.settings import Settings
from bot.storage import folder
from bot.storage.database import connect
from bot.storage.migrations import migrate

_REPORTS = {
    Carried.EVERYTHING: "All that was erased, stopped or blocked since the backup stays so.",
    Carried.CONSENT: (
        "Opt-outs, stops, resets, removals and blocks made since the backup still hold. The old "
        "database is damaged, so messages deleted since then go when they are rechecked."
    ),
    Carried.WHAT_WAS_FOUND: (
        "No readable database tells all that happened since the backup, so learning is paused "
        "until a manager runs `/markov-admin learn`, and consent to be imitated must be given "
        "again. Opt-outs, erasures and blocks made since the backup may be lost: tell your servers."
    ),
}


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
        began_at = time.time()
        with closing(folder.open_copy(source)) as sql:
            sql.execute("VACUUM INTO ?", (str(draft),))
        with closing(sqlite3.connect(draft, isolation_level=None)) as sql:
            folder.set_meta(sql, "backed_up_at", began_at)
        draft.replace(target)
    except (OSError, sqlite3.Error) as error:
        with suppress(OSError):
            draft.unlink()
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
    draft = settings.data_dir / folder.DRAFT_NAME
    with folder.locked(settings.data_dir), folder.explaining_faults(settings.data_dir):
        folder.delete_drafts(settings.data_dir)
        try:
            shutil.copyfile(backup, draft)
            with closing(connect(draft)) as sql:
                migrate(sql)
                carried = carry_withdrawals(sql, current)
                report = f"Restored {backup}, with {holdings(sql)}. {_REPORTS[carried]}"
                # A failure must not pass unseen, as it would when closing.
                sql.execute("PRAGMA main.wal_checkpoint(TRUNCATE)").close()
            if aside := _set_aside(current):
                report += (
                    f" The old database is in {aside}. The bot deletes that when it next erases "
                    "anything, so move it elsewhere if you may need it."
                )
            draft.replace(current)
        finally:
            folder.delete_drafts(settings.data_dir)
    return report


def _set_aside(database: Path) -> Path | None:
    """Into a new folder, so that a second restore cannot destroy what the first replaced."""
    names = (database.with_name(f"{folder.SET_ASIDE_PREFIX}{number}") for number in count(1))
    aside = next(name for name in names if not name.exists())
    for suffix in ("-wal", "-shm", ""):
        if (old := Path(f"{database}{suffix}")).exists():
            aside.mkdir(exist_ok=True)
            old.replace(aside / old.name)
    return aside if aside.exists() else None


def _failed(message: str) -> StartupError:
    return StartupError(ExitCode.COMMAND_FAILED, message)
