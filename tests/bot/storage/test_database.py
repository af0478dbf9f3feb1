import asyncio
import sqlite3

import pytest

from bot.errors import StartupError
from bot.storage import database, folder
from bot.storage.errors import StorageError
from bot.storage.folder import open_store
from tests.bot.storage.helpers import delete, in_files, learn, live_nonces, say

ENDLESS = "WITH RECURSIVE n (i) AS (VALUES (1) UNION ALL SELECT i FROM n) SELECT count(*) FROM n"


async def test_a_stop_saves_what_is_queued_and_scrubs_the_files(settings):
    async with open_store(settings) as store:
        await learn(store, 1)
        await say(store, 1, "secret")
        nonces = live_nonces(settings)
        # SQLite empties the log by itself only when its last connection closes.
        other = sqlite3.connect(settings.data_dir / folder.DATABASE_NAME)
        other.execute("SELECT * FROM meta").fetchall()
        delete(store, 1)
    assert not in_files(settings, nonces)
    other.close()


async def test_a_stop_does_not_wait_for_a_queue_that_never_ends(settings, monkeypatch):
    monkeypatch.setattr(database, "_SECONDS_TO_DRAIN", 0.05)
    async with open_store(settings) as store:
        queued = [store.database.run(lambda sql: sql.execute(ENDLESS)) for _ in range(3)]
    first, *rest = await asyncio.gather(*queued, return_exceptions=True)
    assert isinstance(first, StorageError)
    assert all(isinstance(each, asyncio.CancelledError) for each in rest)


async def test_a_stop_does_not_wait_for_the_checks_at_the_start(settings, monkeypatch):
    monkeypatch.setattr(folder, "check_sound", lambda sql: sql.execute(ENDLESS))
    with pytest.raises(TimeoutError):
        async with asyncio.timeout(0.1), open_store(settings):
            pass


async def test_too_old_an_sqlite_is_refused_at_the_start(settings, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(StartupError, match=r"SQLite 3\.34"):
        async with open_store(settings):
            pass
