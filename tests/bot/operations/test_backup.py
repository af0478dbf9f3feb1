import shutil
from dataclasses import replace

import pytest

from bot.errors import StartupError
from bot.operations.backup import back_up, restore
from bot.storage.erasure import (
    erase_guild,
    erase_thread,
    forget_member,
    keep_member_out,
    reset_channel,
)
from bot.storage.folder import DATABASE_NAME, open_store
from bot.storage.guilds import ChannelSettings, ChatterSettings
from bot.storage.uploads import Upload
from tests.bot.storage.helpers import (
    GUILD,
    damage,
    delete,
    edit,
    in_files,
    learn,
    live_nonces,
    place,
    query,
    say,
    stop,
    texts,
    upload_text,
)

CHANNELS = (1, 2, 3, 4)
LEARNING = ChannelSettings(learning=True, has_history=True, shared=True)


@pytest.fixture
async def backup(settings, tmp_path):
    """Taken while the bot runs. Message 23 is in channel 2, by member 3, and so on."""
    async with open_store(settings) as store:
        await learn(store, *CHANNELS, shared=True)
        for channel in CHANNELS:
            for author in (1, 2, 3):
                say(store, 10 * channel + author, "words", channel, author)
        for name in ("kept", "removed", "replaced"):
            await store.uploads.save(GUILD, name, Upload({1: "a\n", 2: "b\n", 3: "c\n"}, True))
        for member in (1, 9):
            await store.guilds.allow_mimic(GUILD, member, True)
        await store.guilds.set_chatter(place(1), ChatterSettings(50, 0))
        await store.guilds.set_server_chatter(GUILD, ChatterSettings(50, 0))
        back_up(settings, tmp_path / "backup")
        with pytest.raises(StartupError, match="already running"):
            restore(settings, tmp_path / "backup")
    return tmp_path / "backup"


async def withdraw_much(settings):
    async with open_store(settings) as store:
        await stop(store, 2)
        await reset_channel(store.guilds, GUILD, 3)
        await reset_channel(store.guilds, GUILD, 5)
        await forget_member(store.guilds, GUILD, 2)
        await keep_member_out(store.guilds, GUILD, 3)
        await store.uploads.remove(GUILD, "removed")
        await store.guilds.allow_mimic(GUILD, 9, False)
        await store.guilds.block(GUILD, "grue")
        await store.guilds.set_blocks_profanity(GUILD, True)
        await store.guilds.set_chatter(place(1), ChatterSettings(mentions=False))
        await store.guilds.set_server_chatter(GUILD, ChatterSettings())
        await store.guilds.set_joined_at(GUILD, 5.0)
        await say(store, 99, "later")
        return store.guilds.get(GUILD)


def damage_page_of(settings, table):
    ((page,),) = query(settings, "SELECT rootpage FROM sqlite_master WHERE name = ?", table)
    ((size,),) = query(settings, "PRAGMA page_size")
    with (settings.data_dir / DATABASE_NAME).open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)


@pytest.mark.parametrize(("damaged", "times"), [(None, 1), (None, 2), ("messages", 1)])
async def test_every_withdrawal_since_the_backup_holds(settings, backup, damaged, times):
    nonces = live_nonces(settings)
    withdrawn = await withdraw_much(settings)
    erased = nonces - live_nonces(settings)
    if damaged:
        damage_page_of(settings, damaged)
    for _ in range(times):
        assert ("is damaged" if damaged else "stays so") in restore(settings, backup)
    assert not in_files(settings, erased)
    async with open_store(settings) as store:
        assert store.guilds.get(GUILD) == withdrawn
        assert (await texts(store, *CHANNELS)).keys() == {11, 21, 41}
        assert await upload_text(store, "kept") == "a\n"


async def test_text_that_was_deleted_edited_or_replaced_stays_erased(settings, backup):
    async with open_store(settings) as store:
        await delete(store, 11)
        await edit(store, 12, "edited")
        await reset_channel(store.guilds, GUILD, 2)
        await learn(store, 2, at=500)
        await store.uploads.save(GUILD, "replaced", Upload({None: "new"}, is_chat=False))
    restore(settings, backup)
    async with open_store(settings) as store:
        assert await texts(store, 1, 2) == {13: "words"}
        assert store.guilds.get(GUILD).corpora.keys() == {"kept", "removed"}
        assert store.guilds.get(GUILD).channel(2) == replace(LEARNING, shared=False)
        assert store.guilds.get(GUILD).channel(3) == LEARNING
    assert query(settings, "SELECT learned_at FROM channels WHERE id = 2") == [(500,)]


async def test_an_erasure_that_was_cut_short_holds(settings, backup):
    query(settings, "INSERT INTO purges VALUES (?, 'thread', 4)", GUILD)
    restore(settings, backup)
    async with open_store(settings) as store:
        await store.messages.settled(GUILD)
        assert not await texts(store, 4)


async def test_a_removal_from_the_server_holds(settings, backup):
    async with open_store(settings) as store:
        await erase_guild(store.guilds, GUILD)
    assert "0 learned messages and 0 uploads" in restore(settings, backup)
    async with open_store(settings) as store:
        guild = store.guilds.get(GUILD)
        assert not guild.mimic_allowed
        assert not any(each.learning for each in guild.channels.values())


async def test_a_restore_mends_damaged_text(settings, backup):
    damage(settings, "messages", "id = 11")
    damage(settings, "upload_parts", "true")
    restore(settings, backup)
    async with open_store(settings) as store:
        assert len(await texts(store, *CHANNELS)) == 12
        assert await upload_text(store, "kept") == "a\nb\nc\n"


@pytest.mark.parametrize("fate", ["lost", "garbled", "begun afresh", "too new", "members damaged"])
async def test_without_the_newer_database_all_is_restored_but_learning_is_paused(
    settings, backup, fate
):
    if fate == "garbled":
        (settings.data_dir / DATABASE_NAME).write_bytes(b"damaged" * 999)
    elif fate == "too new":
        query(settings, "PRAGMA user_version = 99")
    elif fate == "members damaged":
        damage_page_of(settings, "members")
    else:
        shutil.rmtree(settings.data_dir)
    if fate == "begun afresh":
        async with open_store(settings) as store:
            await forget_member(store.guilds, GUILD, 8)
    for _ in range(2):
        assert "learning is paused" in restore(settings, backup)
    async with open_store(settings) as store:
        await say(store, 99, "unheard")
        assert len(await texts(store, *CHANNELS)) == 12
        guild = store.guilds.get(GUILD)
        assert len(guild.corpora) == 3
        assert guild.channel(2) == ChannelSettings(has_history=True)
        assert not guild.mimic_allowed | guild.server_mimic_allowed
        assert guild.has_opted_out(8) == (fate == "begun afresh")


async def test_restoring_too_old_a_backup_does_not_spoil_a_later_one(settings, backup, tmp_path):
    async with open_store(settings) as store:
        await say(store, 99, "later")
        await store.uploads.save(GUILD, "later", Upload({None: "later"}, is_chat=False))
        back_up(settings, tmp_path / "later")
        await reset_channel(store.guilds, GUILD, 3)
        await forget_member(store.guilds, GUILD, 2)
    restore(settings, backup)
    restore(settings, tmp_path / "later")
    async with open_store(settings) as store:
        assert (await texts(store, 1, 3)).keys() == {11, 13, 99}
        assert await upload_text(store, "later") == "later"


async def test_a_second_restore_keeps_what_the_first_replaced(settings, backup):
    await withdraw_much(settings)
    for _ in range(2):
        restore(settings, backup)
    async with open_store(replace(settings, data_dir=settings.data_dir / "replaced-1")) as store:
        assert 99 in await texts(store, 1)


@pytest.mark.parametrize("how", ["forget", "delete"])
async def test_erasure_reaches_what_was_set_aside_or_left_over(settings, backup, how):
    before = live_nonces(settings)
    async with open_store(settings) as store:
        await say(store, 99, "only in the newer database", author=7)
    nonces = live_nonces(settings) - before
    restore(settings, backup)
    aside = settings.data_dir / "replaced-1" / DATABASE_NAME
    for leftover in ("markov.draft", "markov.restoring", "markov.adopting-wal"):
        shutil.copy(aside, settings.data_dir / leftover)
    async with open_store(settings) as store:
        await say(store, 100, "erases nothing")
        await erase_thread(store.guilds, GUILD, 1, 77)
        assert aside.exists()
        await (forget_member(store.guilds, GUILD, 7) if how == "forget" else delete(store, 99))
        await store.database.scrubbed()
        assert not in_files(settings, nonces)


async def test_a_bad_backup_changes_nothing(settings, backup, tmp_path):
    (tmp_path / "notes").write_text("not a database, but long enough to be taken for one")
    with pytest.raises(StartupError, match="exists already"):
        back_up(settings, tmp_path / "notes")
    for name, complaint in ("notes", "not a usable backup"), ("missing", "no file"):
        with pytest.raises(StartupError, match=complaint):
            restore(settings, tmp_path / name)
    assert len(live_nonces(settings)) == 21


async def test_a_restore_takes_the_narrower_choice_of_each_member(settings, backup, tmp_path):
    async with open_store(settings) as store:
        await keep_member_out(store.guilds, GUILD, 7)
        for member in (8, 9):
            await forget_member(store.guilds, GUILD, member)
        await store.guilds.opt_in(GUILD, 9, 100)
        await say(store, 101, "after resuming", author=9)
        back_up(settings, tmp_path / "later")
        await store.guilds.readmit(GUILD, 7, 200)
        await store.guilds.opt_in(GUILD, 8, 200)
    restore(settings, tmp_path / "later")
    async with open_store(settings) as store:
        assert store.guilds.get(GUILD).kept_out == {7}
        assert store.guilds.get(GUILD).has_opted_out(8)
        assert await texts(store, 1, author=9) == {101: "after resuming"}


async def test_a_restore_resumes_no_reading_from_before_a_reset(settings, backup, tmp_path):
    query(settings, "UPDATE channels SET gap_after = 5")
    query(
        settings,
        "INSERT INTO reads (channel_id, guild_id, report_to, message_limit) VALUES (1, 1, 1, 999)",
    )
    back_up(settings, tmp_path / "reading")
    async with open_store(settings) as store:
        await reset_channel(store.guilds, GUILD, 1)
        await learn(store, 1, at=500)
    restore(settings, tmp_path / "reading")
    assert query(settings, "SELECT gap_after FROM channels WHERE id <= 2") == [(None,), (5,)]
    assert not query(settings, "SELECT * FROM reads")
