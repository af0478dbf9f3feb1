import asyncio
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from bot.storage import database
from bot.storage.erasure import (
    erase_channel,
    erase_guild,
    erase_thread,
    forget_member,
    keep_member_out,
    reset_channel,
)
from bot.storage.errors import StorageError
from bot.storage.events import (
    Effect,
    GuildErased,
    HistoryErased,
    MemberForgotten,
    MessagesChanged,
    UploadChanged,
)
from bot.storage.folder import DATABASE_NAME, open_store
from bot.storage.guilds import ChannelSettings, ChatterSettings, GuildSettings
from bot.storage.messages import Change
from bot.storage.uploads import Upload
from tests.bot.storage.helpers import (
    GUILD,
    delete,
    edit,
    in_files,
    interleaved,
    learn,
    live_nonces,
    place,
    query,
    say,
    stop,
    texts,
    upload_text,
)


async def test_no_erased_row_is_left_among_tens_of_thousands(store, settings):
    # History is read newest first, which makes SQLite rebalance pages the most.
    messages = interleaved(36_000)[::-1]
    for start in range(0, len(messages), 1000):
        await store.messages.record(GUILD, messages[start : start + 1000])
    for name in ("kept", "removed", "replaced"):
        by_author = {author: f"{name} {author}\n" * 40 * author for author in range(1, 40)}
        await store.uploads.save(GUILD, name, Upload(by_author, is_chat=True))

    async def change_some():
        await delete(store, *range(1, 36_000, 41))
        await store.messages.record(GUILD, [Change(n, "y" * 70) for n in range(2, 36_000, 43)])
        await store.database.scrubbed()

    live = live_nonces(settings)
    assert in_files(settings, live) == live
    for erase in (
        change_some,
        lambda: forget_member(store.guilds, GUILD, 1),
        lambda: forget_member(store.guilds, GUILD, 2),
        lambda: keep_member_out(store.guilds, GUILD, 3),
        lambda: erase_thread(store.guilds, GUILD, 3, 31),
        lambda: reset_channel(store.guilds, GUILD, 1),
        lambda: store.uploads.remove(GUILD, "removed"),
        lambda: store.uploads.save(GUILD, "replaced", Upload({None: "new"}, is_chat=False)),
        lambda: erase_guild(store.guilds, GUILD),
    ):
        await erase()
        before, live = live, live_nonces(settings)
        assert before - live
        assert not in_files(settings, before - live)
    assert not live


async def test_erased_slots_are_used_again(store, settings):
    sizes = []
    for first_id in (1, 1001, 2001):
        await store.messages.record(
            GUILD, [Change(first_id + n, "x" * n, place(1), 1) for n in range(1, 300)]
        )
        assert await texts(store, 1) == {first_id + n: "x" * n for n in range(1, 300)}
        await delete(store, *range(first_id, first_id + 300))
        sizes += query(settings, "SELECT count(*) FROM slots")
    assert sizes == [(299,)] * 3


async def test_a_deletion_leaves_the_files_by_itself_but_not_at_once(store, settings, monkeypatch):
    await say(store, 1, "secret")
    nonces = live_nonces(settings)
    monkeypatch.setattr(database, "SECONDS_BEFORE_SCRUB", 0.2)
    await delete(store, 1)
    assert in_files(settings, nonces)
    async with asyncio.timeout(30):
        while in_files(settings, nonces):  # noqa: ASYNC110
            await asyncio.sleep(0.05)


async def test_a_confirmation_waits_for_a_backup_that_keeps_the_text_in_the_files(store, settings):
    await say(store, 1, "secret")
    nonces = live_nonces(settings)
    with closing(sqlite3.connect(settings.data_dir / DATABASE_NAME)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM messages").fetchall()
        forgetting = asyncio.create_task(forget_member(store.guilds, GUILD, 1))
        await asyncio.wait([forgetting], timeout=0.4)
        assert not forgetting.done()
    assert await forgetting == (1, 0)
    assert not in_files(settings, nonces)


async def test_a_forget_reports_the_members_own_text_and_then_the_member(store, events):
    await learn(store, 9, guild=2)
    await say(store, 1, "mine", author=7)
    await say(store, 2, "theirs", author=8)
    await say(store, 3, "mine elsewhere", channel=9, author=7, guild=2)
    for guild, name, author in (GUILD, "mine", 7), (GUILD, "theirs", 8), (2, "mine", 7):
        await store.uploads.save(guild, name, Upload({author: "a\n", 9: "b\n"}, is_chat=True))
    await store.guilds.allow_mimic(GUILD, 7, True)
    events.clear()

    assert await forget_member(store.guilds, GUILD, 7) == (1, 1)
    assert events == [
        MessagesChanged(((GUILD, 1, 7, 1, "mine", "", False),)),
        UploadChanged(GUILD, "mine"),
        MemberForgotten(GUILD, 7),
    ]
    assert await texts(store, 1, 9) == {2: "theirs", 3: "mine elsewhere"}
    assert await upload_text(store, "mine") == "b\n"
    assert await upload_text(store, "mine", guild=2) == "a\nb\n"
    for width in (False, True):
        assert not store.guilds.get(GUILD).may_imitate(7, across_server=width)


async def test_a_large_erasure_holds_up_its_own_server_and_no_other(store):
    await store.messages.record(GUILD, interleaved(8000))
    await learn(store, 9, guild=2)
    resetting = asyncio.create_task(reset_channel(store.guilds, GUILD, 3))
    await asyncio.sleep(0)
    say(store, 9000, "elsewhere", channel=9, guild=2)
    await store.messages.settled(2)
    assert await texts(store, 9) == {9000: "elsewhere"}
    assert await store.messages.count(3) > 0
    await store.messages.settled(GUILD)
    assert await store.messages.count(3) == 0
    assert await resetting > 3000


async def test_a_learn_straight_after_a_reset_loses_nothing_and_keeps_nothing(store):
    await store.messages.record(GUILD, interleaved(4000))
    resetting = asyncio.create_task(reset_channel(store.guilds, GUILD, 3))
    await asyncio.sleep(0)
    await learn(store, 3)
    await say(store, 5000, "new", channel=3)
    await resetting
    assert await texts(store, 3) == {5000: "new"}
    assert store.guilds.get(GUILD).channel(3) == ChannelSettings(learning=True, has_history=True)


@pytest.mark.parametrize(
    "erase",
    [
        lambda store: reset_channel(store.guilds, GUILD, 3),
        lambda store: erase_thread(store.guilds, GUILD, 3, 31),
        lambda store: forget_member(store.guilds, GUILD, 1),
        lambda store: erase_guild(store.guilds, GUILD),
    ],
)
async def test_an_erasure_that_is_killed_is_completed_at_the_next_start(
    store, settings, tmp_path, erase
):
    await store.messages.record(GUILD, [each._replace(author_id=1) for each in interleaved(3000)])
    nonces, killed = live_nonces(settings), replace(settings, data_dir=tmp_path / "killed")

    def copy_as_a_kill_would_leave_it(_):
        unsubscribe()
        shutil.copytree(settings.data_dir, killed.data_dir, ignore=shutil.ignore_patterns("*-shm"))

    unsubscribe = store.events.subscribe(copy_as_a_kill_would_leave_it)
    await erase(store)
    erased = nonces - live_nonces(settings)
    async with open_store(killed) as restarted:
        assert erased & live_nonces(killed)
        await restarted.messages.settled(GUILD)
        assert await texts(restarted, 1, 2, 3) == await texts(store, 1, 2, 3)
    assert not in_files(killed, erased)


async def test_an_erasure_that_fails_midway_stops_answers_until_it_is_done(store):
    await store.messages.record(GUILD, [each._replace(author_id=1) for each in interleaved(2000)])

    def fail_from_now_on(_):
        unsubscribe()
        store.database.run(lambda sql: sql.execute("PRAGMA query_only = ON").close())

    unsubscribe = store.events.subscribe(fail_from_now_on)
    with pytest.raises(StorageError):
        await forget_member(store.guilds, GUILD, 1)
    with pytest.raises(StorageError):
        await store.messages.settled(GUILD)
    await store.messages.settled(2)
    await store.database.run(lambda sql: sql.execute("PRAGMA query_only = OFF").close())
    await store.messages.settled(GUILD)
    assert not await texts(store, 1, 2, 3)


async def test_a_reset_is_remembered_but_a_deleted_channel_is_not(store, events):
    await learn(store, 1, shared=True)
    await store.guilds.use_corpus(place(1), "hamlet", k=3, temperature=2)
    await store.guilds.set_chatter(place(1), ChatterSettings(5, 60))
    await stop(store, 2)
    await say(store, 1, "in a thread", channel=3, thread=31)
    events.clear()
    await reset_channel(store.guilds, GUILD, 1)
    await erase_channel(store.guilds, GUILD, 2)
    await erase_thread(store.guilds, GUILD, 3, 31)
    thread = MessagesChanged((Effect(GUILD, 3, 1, 1, "in a thread", ""),))
    assert events == [HistoryErased(GUILD, 1), HistoryErased(GUILD, 2), thread]
    assert store.guilds.get(GUILD).channels == {
        1: ChannelSettings(withdrawn=True),
        3: ChannelSettings(learning=True, has_history=True),
    }


async def test_a_reset_takes_effect_before_its_rows_are_gone(store, settings):
    await learn(store, 1, shared=True)
    await store.guilds.use_corpus(place(1), "hamlet", k=3, temperature=2)
    query(
        settings,
        "INSERT INTO reads (channel_id, guild_id, report_to, message_limit) VALUES (1, 1, 1, 9)",
    )
    seen = []
    store.events.subscribe(lambda _: seen.append(store.guilds.get(GUILD).channel(1)))
    store.events.subscribe(lambda _: seen.extend(query(settings, "SELECT * FROM reads")))
    await reset_channel(store.guilds, GUILD, 1)
    assert seen == [ChannelSettings(withdrawn=True)]


async def test_removal_from_a_server_keeps_only_what_narrows(store, events, settings):
    guilds = store.guilds
    await say(store, 1, "words")
    await store.uploads.save(GUILD, "lore", Upload({None: "lore"}, is_chat=False))
    await stop(store, 2)
    await forget_member(guilds, GUILD, 7)
    await keep_member_out(guilds, GUILD, 8)
    for member in (7, 9):
        await guilds.allow_mimic(GUILD, member, True)
    await guilds.block(GUILD, "grue", "wumpus")
    await guilds.set_blocks_profanity(GUILD, True)
    await guilds.set_speaks_from_server(GUILD, True)
    await guilds.set_server_chatter(GUILD, ChatterSettings(5, 60))
    await guilds.set_joined_at(GUILD, 1.5)
    await erase_guild(guilds, GUILD)
    assert GuildErased(GUILD) in events
    assert guilds.get(GUILD) == GuildSettings(
        channels={2: ChannelSettings(withdrawn=True)},
        blocked_words=("grue", "wumpus"),
        blocks_profanity=True,
        learn_after={7: 2**63 - 1},
        kept_out=frozenset([8]),
    )
    assert query(settings, "SELECT id FROM members") == [(7,), (8,)]


async def test_keeping_out_and_opting_out_do_not_undo_each_other(store):
    guilds = store.guilds
    for member in (7, 8, 9):
        await keep_member_out(guilds, GUILD, member)
    for member in (7, 8):
        await forget_member(guilds, GUILD, member)
    assert await guilds.readmit(GUILD, 7, 100)
    assert await guilds.opt_in(GUILD, 8, 100)
    assert await guilds.readmit(GUILD, 9, 100)
    assert not await guilds.readmit(GUILD, 9, 200)
    for member in (7, 8, 9):
        await say(store, member, "before", author=member)
        await say(store, 100 + member, "after", author=member)
    assert await texts(store, 1) == {109: "after"}


async def test_an_edit_after_a_stop_erases_the_old_text_and_stores_none(store):
    await say(store, 1, "old")
    await say(store, 2, "pinned")
    await stop(store, 1)
    await edit(store, 1, "new")
    await edit(store, 2, "pinned")
    await say(store, 3, "unheard")
    assert await texts(store, 1) == {2: "pinned"}


@pytest.mark.parametrize("new_text", ["", "edited"])
async def test_a_message_that_arrives_after_its_own_change_is_not_learned(store, new_text):
    edit(store, 1, new_text)
    await say(store, 1, "in the same transaction")
    await edit(store, 2, new_text)
    await say(store, 2, "in the next")
    assert not await texts(store, 1)


async def test_resuming_counts_from_its_own_moment_and_only_after_an_opt_out(store):
    await forget_member(store.guilds, GUILD, 7)
    assert await store.guilds.opt_in(GUILD, 7, 100)
    assert not await store.guilds.opt_in(GUILD, 7, 50)
    for message_id in (99, 100, 101):
        await say(store, message_id, "words", author=7)
    assert (await texts(store, 1)).keys() == {101}


async def test_settled_waits_for_a_forget_that_is_still_queued(store, events):
    await say(store, 1, "secret")
    forgetting = asyncio.create_task(forget_member(store.guilds, GUILD, 1))
    await asyncio.sleep(0)
    await store.messages.settled(GUILD)
    assert MemberForgotten(GUILD, 1) in events
    await forgetting


async def test_a_deletion_that_the_recheck_finds_is_scrubbed_too(store, settings):
    await say(store, 1, "secret")
    nonces = live_nonces(settings)
    await store.messages.transact(lambda _: [Change(1, "")])
    await store.database.scrubbed()
    assert not in_files(settings, nonces)


async def test_an_unfinished_erasure_goes_on_after_a_start_unasked(settings):
    async with open_store(settings) as store:
        await learn(store, 1)
        await say(store, 1, "secret")
    query(settings, "INSERT INTO purges VALUES (?, 'member', 1)", GUILD)
    async with open_store(settings) as store:
        forgotten = asyncio.Event()
        store.events.subscribe(lambda _: forgotten.set())
        await asyncio.wait_for(forgotten.wait(), 5)
        assert not live_nonces(settings)


async def test_consent_given_during_an_erasure_does_not_outlast_a_later_forget(store):
    await store.messages.record(GUILD, [each._replace(author_id=1) for each in interleaved(3000)])
    await asyncio.gather(
        forget_member(store.guilds, GUILD, 1),
        store.guilds.opt_in(GUILD, 1, 5000),
        store.guilds.allow_mimic(GUILD, 1, True),
        forget_member(store.guilds, GUILD, 1),
    )
    guild = store.guilds.get(GUILD)
    assert (guild.has_opted_out(1), guild.mimic_allowed) == (True, set())


@pytest.mark.parametrize(
    ("erase", "undo"), [(forget_member, "opt_in"), (keep_member_out, "readmit")]
)
async def test_a_member_let_in_during_their_erasure_keeps_only_new_messages(store, erase, undo):
    await store.messages.record(GUILD, [each._replace(author_id=1) for each in interleaved(3000)])
    erasing = asyncio.create_task(erase(store.guilds, GUILD, 1))
    await asyncio.sleep(0)
    await getattr(store.guilds, undo)(GUILD, 1, 5000)
    await say(store, 5001, "new")
    await erasing
    assert await texts(store, 1, 2, 3) == {5001: "new"}
