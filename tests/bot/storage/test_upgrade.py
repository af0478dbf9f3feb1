"""`schema1` holds a data folder, an earlier backup of it and some replies, as released code wrote
them from model-written text. After the backup, channel 2 was stopped, channel 3 reset, `notes`
removed, `wumpus` blocked and member 4 forgotten.
"""

import json
import shutil
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from bot.chat import NEWEST
from bot.errors import StartupError
from bot.operations.adopt import adopt
from bot.operations.backup import restore
from bot.operations.check import check
from bot.storage.cipher import Cipher, new_key
from bot.storage.database import connect
from bot.storage.folder import DATABASE_NAME, open_store
from bot.storage.guilds import ChannelSettings, ChatterSettings, GuildSettings
from bot.storage.migrations import MIGRATIONS, migrate
from tests.bot.harness import Channel
from tests.bot.storage.helpers import GUILD, in_files, interleaved, query, texts, upload_text

RELEASED = Path(__file__).with_name("schema1")
REPLIES = json.loads((RELEASED / "replies.json").read_text("utf-8"))
SETTINGS = GuildSettings(
    channels={
        1: ChannelSettings(learning=True, has_history=True, own_chatter=ChatterSettings(5, 30)),
        2: ChannelSettings(has_history=True, withdrawn=True),
        4: ChannelSettings(corpus="lore"),
    },
    corpora={"lore": False, "old-chat": True},
    blocked_words=("grue", "wumpus"),
    learn_after={3: NEWEST, 4: NEWEST},
    mimic_allowed=frozenset([2]),
)


@pytest.fixture
def released(settings):
    settings.data_dir.mkdir()
    shutil.copy(RELEASED / DATABASE_NAME, settings.data_dir)
    return replace(settings, secret_key="0123456789abcdef" * 4)


async def assert_holds_the_released_text(store):
    held = await texts(store, 1, 2, 3)
    assert held.keys() == {*range(1, 122), 1002}
    assert held[1] == "the heron painted a kettle today"
    assert held[121] == "café naïve 日本語 <:wave:123456789012345678>"
    assert await store.messages.count(1) == 121
    assert len(await upload_text(store, "lore")) == await store.uploads.size(GUILD, "lore") == 1431
    assert await upload_text(store, "old-chat") == "plums are ripe\n"


async def test_a_released_folder_opens_whole_and_no_consent_widens(released):
    async with open_store(released) as store:
        assert store.guilds.get(GUILD) == SETTINGS
        assert SETTINGS.may_imitate(2, across_server=False)
        assert not SETTINGS.may_imitate(2, across_server=True)
        await assert_holds_the_released_text(store)


async def test_a_check_or_a_refused_start_does_not_upgrade(released):
    lines = check(replace(released, token=".".join(["x" * 24] * 3)))
    assert "122 learned messages and 2 uploads" in "".join(lines)
    with pytest.raises(StartupError, match="not the key"):
        async with open_store(replace(released, secret_key=new_key())):
            pass
    assert query(released, "PRAGMA user_version") == [(1,)]


async def test_a_released_folder_can_be_adopted(released, tmp_path):
    new = replace(released, data_dir=tmp_path / "new")
    adopt(new, [released.data_dir])
    async with open_store(new) as store:
        assert store.guilds.get(GUILD) == SETTINGS
        await assert_holds_the_released_text(store)


async def test_a_released_backup_opens_whole(released):
    (released.data_dir / DATABASE_NAME).unlink()
    assert "124 learned messages and 3 uploads" in restore(released, RELEASED / "backup.sqlite3")
    async with open_store(released) as store:
        assert len(await texts(store, 1, 2, 3)) == 124
        assert await upload_text(store, "old-chat") == "plums are ripe\ndamsons are not\n"


@pytest.mark.parametrize("upgraded", [False, True])
async def test_what_was_withdrawn_under_the_released_code_survives_a_restore(released, upgraded):
    if upgraded:
        async with open_store(released):
            pass
    restore(released, RELEASED / "backup.sqlite3")
    async with open_store(released) as store:
        channels = {**SETTINGS.channels, 3: ChannelSettings(withdrawn=True)}
        assert store.guilds.get(GUILD) == replace(SETTINGS, channels=channels)
        await assert_holds_the_released_text(store)


@pytest.mark.parametrize("reply", REPLIES, ids=lambda reply: "-".join(reply["options"]))
async def test_buttons_on_released_replies_still_work(released, reply):
    async with Channel().running(released) as channel:
        for action in ("again", "continue"):
            answer = await channel.press(action, 1, reply["buttons"][action], reply["text"])
            assert not answer.private
            assert {"again", "continue"} <= {button.action for button in answer.buttons}
        assert await channel.press("remove", 1, reply["buttons"]["remove"], reply["text"]) is None


async def test_the_upgrade_clears_rows_that_were_erased_before_it(settings):
    settings.data_dir.mkdir()
    cipher = Cipher(settings.secret_key)
    rows = [
        (each.id, each.author_id, cipher.seal(each.text, each.id)) for each in interleaved(20_000)
    ]
    with closing(connect(settings.data_dir / DATABASE_NAME)) as sql, sql:
        migrate(sql, MIGRATIONS[:1])
        sql.execute("BEGIN")
        sql.execute("INSERT INTO channels (id, guild_id) VALUES (1, 1)")
        sql.execute("INSERT INTO places (id, guild_id, channel_id) VALUES (1, 1, 1)")
        sql.executemany("INSERT INTO messages VALUES (?, 1, 1, 1, ?, ?)", rows[::-1])
        for author in range(1, 10):
            sql.execute("DELETE FROM messages WHERE author_id = ?", (author,))
    erased = {sealed[:12] for _, author, sealed in rows if author < 10}
    if not in_files(settings, erased):
        pytest.skip("this SQLite left no stale rows")
    async with open_store(settings) as store:
        assert not in_files(settings, erased)
        assert len(await texts(store, 1)) == len(rows) - len(erased)
