import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from bot.errors import ExitCode, StartupError
from bot.settings import load_settings
from bot.storage.cipher import Cipher, UndecryptableError, new_key
from bot.storage.database import connect, scalar
from bot.storage.folder import DATABASE_NAME, open_store
from bot.storage.migrations import MIGRATIONS, migrate
from tests.bot.harness import Channel


@pytest.fixture
async def stored(settings):
    async with Channel().running(settings) as channel:
        channel.send("precious")
        await channel.run("markov-admin learn")
    return settings


async def fault(settings):
    with pytest.raises(StartupError) as raised:
        async with open_store(settings):
            pass
    return raised.value.code


async def test_a_wrong_missing_or_malformed_key_destroys_nothing(stored):
    Path(".env").touch()
    assert await fault(replace(stored, secret_key=new_key())) is ExitCode.WRONG_KEY
    assert await fault(replace(stored, secret_key="")) is ExitCode.WRONG_KEY
    assert await fault(replace(stored, secret_key="abc")) is ExitCode.BAD_SETTING
    assert Path(".env").read_text() == ""
    async with Channel().running(stored) as channel:
        assert await channel.count("precious") == 1


async def test_a_first_start_adds_a_key_only_to_an_env_file_that_exists(settings):
    keyless = replace(settings, secret_key="")
    async with open_store(keyless) as store:
        assert not store.holds_text
    assert not Path(".env").exists()

    Path(".env").write_text("DISCORD_TOKEN=abc\r\nMARKOV_SECRET_KEY=", encoding="utf-16")
    async with open_store(keyless) as store:
        assert store.holds_text
    assert load_settings().token == "abc"
    assert len(load_settings().secret_key) == 64


async def test_a_second_instance_a_newer_schema_and_damage_are_refused(stored):
    path = stored.data_dir / DATABASE_NAME
    async with open_store(stored):
        assert await fault(stored) is ExitCode.ALREADY_RUNNING
    sound = path.read_bytes()
    with closing(sqlite3.connect(path)) as sql:
        sql.execute(f"PRAGMA user_version = {len(MIGRATIONS) + 1}")
    assert await fault(stored) is ExitCode.DATA_UNUSABLE
    for damaged in (b"not a database" * 99, sound[:20_000] + b"\xff" * 30_000 + sound[50_000:]):
        path.write_bytes(damaged)
        assert await fault(stored) is ExitCode.DATA_UNUSABLE
        assert path.read_bytes() == damaged


def test_a_failed_migration_leaves_the_last_good_schema():
    with closing(connect(":memory:")) as sql:
        with pytest.raises(sqlite3.OperationalError):
            migrate(sql, [*MIGRATIONS, "CREATE TABLE half (x); SELECT missing FROM half"])
        assert scalar(sql, "PRAGMA user_version") == len(MIGRATIONS)
        assert not scalar(sql, "SELECT 1 FROM sqlite_schema WHERE name = 'half'")


def test_sealed_text_opens_only_for_its_own_row():
    cipher = Cipher(new_key())
    sealed = cipher.seal("text", 7)
    assert cipher.open(sealed, 7) == "text"
    assert sealed != cipher.seal("text", 7)
    with pytest.raises(UndecryptableError):
        cipher.open(sealed, 8)
