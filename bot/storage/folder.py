"""Opening the data folder, and refusing to where that could harm what is in it."""

import asyncio
import logging
import re
import shutil
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import filelock

from bot.errors import ExitCode, StartupError
from bot.settings import Settings, save_secret_key
from bot.storage.cipher import Cipher, UndecryptableError, new_key
from bot.storage.database import connect, scalar
from bot.storage.migrations import MIGRATIONS, migrate, schema_version
from bot.storage.store import Store
from bot.storage.uploads import discard_uploads

log = logging.getLogger(__name__)

DATABASE_NAME = "markov.sqlite3"
DRAFT_NAME = "markov.draft"
"""Where `restore` and `adopt` build a database."""
SET_ASIDE_PREFIX = "replaced-"
_DRAFTS = re.compile(r"markov\.(draft|restoring|adopting)(-wal|-shm|-journal)?")
_SET_ASIDE = re.compile(rf"{SET_ASIDE_PREFIX}\d+")
_OLDEST_SQLITE = (3, 34)
_NO_KEY_HELP = (
    "There is no MARKOV_SECRET_KEY, so nothing can be learned or uploaded; the bundled corpora "
    "work. Make a key with `python -m bot key`, set it in the environment or in .env, and keep "
    "a copy."
)
_WRONG_KEY_REMEDY = (
    "Set that key again, or point MARKOV_DATA_DIR at an empty folder to start afresh"
)
_DISK_FAULTS = tuple(f"SQLITE_{name}" for name in ("CANTOPEN", "READONLY", "FULL", "IOERR", "BUSY"))


@contextmanager
def explaining_faults(folder: Path) -> Iterator[None]:
    """Turn a fault of the disk or the database into a remedy."""
    try:
        yield
    except filelock.Timeout:
        raise StartupError(
            ExitCode.ALREADY_RUNNING,
            f"The bot is already running on {folder}. Stop it first, or give this one its own "
            "MARKOV_DATA_DIR.",
        ) from None
    except (OSError, sqlite3.DatabaseError) as error:
        code = getattr(error, "sqlite_errorname", "")
        if isinstance(error, OSError) or code.startswith(_DISK_FAULTS):
            message = (
                f"Cannot write to {folder} ({error}). Mend its permissions or free some space, "
                "or set MARKOV_DATA_DIR to another folder."
            )
        else:
            message = (
                f"{folder / DATABASE_NAME} is damaged ({error}). Restore a backup with "
                "`python -m bot restore FILE`, or move the file away to start afresh."
            )
        raise StartupError(ExitCode.DATA_UNUSABLE, message) from None


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold the folder for this process. The system frees the lock if the process dies."""
    check_sqlite()
    lock = filelock.FileLock(folder / "lock", timeout=0)
    with explaining_faults(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@asynccontextmanager
async def open_store(settings: Settings) -> AsyncIterator[Store]:
    with locked(settings.data_dir):
        with explaining_faults(settings.data_dir):
            sql = connect(settings.data_dir / DATABASE_NAME)
        with closing(sql):
            with explaining_faults(settings.data_dir):
                store = await _in_thread(sql, partial(_prepare, sql, settings))
            try:
                store.purges.resume()
                yield store
            finally:
                await store.close()


def check_sqlite() -> None:
    with closing(sqlite3.connect(":memory:")) as sql, suppress(sqlite3.OperationalError):
        if sqlite3.sqlite_version_info >= _OLDEST_SQLITE and scalar(sql, "SELECT json_array()"):
            return
    raise StartupError(
        ExitCode.DATA_UNUSABLE,
        f"The bot needs SQLite {'.'.join(map(str, _OLDEST_SQLITE))} or later, with its JSON "
        f"functions. This Python has {sqlite3.sqlite_version}: use a newer one, or Docker.",
    )


def delete_drafts(folder: Path) -> None:
    """A `restore` or `adopt` that was killed leaves a copy of the text. Hold the lock."""
    for path in folder.iterdir():
        if _DRAFTS.fullmatch(path.name):
            path.unlink()


def open_copy(path: Path) -> sqlite3.Connection:
    """Open a database or backup without the means to change it."""
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True, isolation_level=None)


def check_sound(sql: sqlite3.Connection) -> int:
    """Read the whole database for damage, and give its schema version."""
    if (verdict := scalar(sql, "PRAGMA quick_check(1)")) != "ok":
        raise sqlite3.DatabaseError(" ".join(verdict.split()))
    return schema_version(sql)


def check_key(sql: sqlite3.Connection, key: str, remedy: str = _WRONG_KEY_REMEDY) -> None:
    cipher = Cipher(key) if key else None
    uploads = "corpora" if schema_version(sql) == 1 else "uploads"
    in_use = f"SELECT 1 FROM channels WHERE learned_at IS NOT NULL UNION SELECT 1 FROM {uploads}"
    if not scalar(sql, in_use):
        return
    try:
        if cipher is None:
            raise UndecryptableError
        cipher.open(get_meta(sql, "key_check") or b"", 0)
    except UndecryptableError:
        raise StartupError(
            ExitCode.WRONG_KEY,
            f"MARKOV_SECRET_KEY is {'not the key' if key else 'not set, but there is a key'} "
            f"that the stored text was encrypted with. {remedy}. Nothing was changed.",
        ) from None


def check_split(sql: sqlite3.Connection, settings: Settings) -> None:
    stored, wanted = get_meta(sql, "split"), str(settings.split)
    if stored is None and settings.split.count > 1:
        log.warning(
            "This is a new data folder for %s. If these servers were served before, their "
            "opt-outs are not here: stop, and run `python -m bot adopt` on an empty folder.",
            wanted,
        )
    if stored not in (None, wanted):
        raise StartupError(
            ExitCode.DATA_MISMATCH,
            f"{settings.data_dir} holds the servers of {stored}, but the settings ask for "
            f"{wanted}. Put the settings back, or set a new MARKOV_DATA_DIR and run "
            "`python -m bot adopt OLD_FOLDER...` to carry data and opt-outs over.",
        )


def claim_for_application(sql: sqlite3.Connection, application_id: int) -> None:
    """Another bot would take every stored server for one that it had left, and erase it."""
    if get_meta(sql, "application") not in (None, application_id):
        raise StartupError(
            ExitCode.DATA_MISMATCH,
            "The data folder belongs to another Discord application than DISCORD_TOKEN does. "
            "Use that bot's token, or give this one its own MARKOV_DATA_DIR.",
        )
    set_meta(sql, "application", application_id)


def get_meta(sql: sqlite3.Connection, name: str) -> Any:
    return scalar(sql, "SELECT value FROM meta WHERE name = ?", name)


def set_meta(sql: sqlite3.Connection, name: str, value: object) -> None:
    sql.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (name, value))


async def _in_thread(sql: sqlite3.Connection, work: Callable[[], Store]) -> Store:
    """Checking and upgrading a large database takes long, and must not hold up a stop."""
    running = asyncio.get_running_loop().run_in_executor(None, work)
    try:
        return await asyncio.shield(running)
    finally:
        while not running.done():
            sql.interrupt()
            await asyncio.wait([running], timeout=0.05)
        running.exception()  # An interruption is no fault to be logged.


def _prepare(sql: sqlite3.Connection, settings: Settings) -> Store:
    if not (version := check_sound(sql)):
        migrate(sql)
    check_split(sql, settings)
    check_key(sql, settings.secret_key)
    # Only now, so that after a refusal the previous release can still read it.
    if 0 < version < len(MIGRATIONS):
        log.info("Upgrading the database. A large one takes a while.")
        migrate(sql)
    key = _settle(sql, settings)
    delete_drafts(settings.data_dir)
    with sql:
        sql.execute("BEGIN")
        discard_uploads(sql, "name IS NULL")
    # The last run may have been killed with erased text in its log.
    sql.execute("PRAGMA wal_checkpoint(TRUNCATE)").close()
    return Store(sql, key, settings, delete_copies=partial(_delete_set_aside, settings.data_dir))


def _delete_set_aside(folder: Path) -> None:
    """A database that `restore` replaced may be damaged, so text cannot be erased within it."""
    for aside in folder.iterdir():
        if _SET_ASIDE.fullmatch(aside.name) and aside.is_dir():
            try:
                shutil.rmtree(aside)
                log.info("Deleted %s, which may hold text that has since been erased.", aside)
            except OSError as error:
                log.error("Delete %s, which may hold erased text. I cannot: %s", aside, error)


def _settle(sql: sqlite3.Connection, settings: Settings) -> str:
    """Record the split and the key, making a key if `.env` can keep it. Gives the key."""
    key = settings.secret_key
    if not key and save_secret_key(fresh := new_key()):
        key = fresh
        log.info("Added MARKOV_SECRET_KEY to .env. Keep a copy: stored text needs it.")
    if key:
        set_meta(sql, "key_check", Cipher(key).seal("", 0))
    else:
        log.warning(_NO_KEY_HELP)
    set_meta(sql, "split", str(settings.split))
    return key
