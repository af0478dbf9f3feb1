"""Erasures that overtake a history read, a build or an answer."""

import asyncio
import contextvars
import threading
from dataclasses import replace

import pytest

from bot.framework.request import Attachment
from bot.learning.supervisor import Joined
from bot.storage.errors import StorageError
from bot.storage.reads import Read
from tests.bot.harness import HERE, Channel, file_of
from tests.standin import until


async def test_events_that_overtake_a_page_win(settings):
    async with Channel().running(settings) as channel:
        deleted, edited = channel.send("deleted"), channel.send("unedited")
        channel.send("forgotten", author=2)

        async def overtake():
            channel.delete(deleted)
            channel.edit(edited, "rewritten")
            channel.send("fresh")
            await channel.press("forget", member=2)

        channel.during_fetch = overtake
        await channel.run("markov-admin learn")
    async with channel.running(settings):
        words = ("deleted", "unedited", "forgotten", "rewritten", "fresh")
        assert [await channel.count(word) for word in words] == [0, 0, 0, 1, 1]


async def test_a_reset_during_a_read_leaves_nothing(channel):
    channel.send("words")
    channel.during_fetch = lambda: channel.press("reset")
    assert "stopped" in await channel.run("markov-admin learn")
    assert await channel.count("words") == 0


async def test_a_read_cut_short_resumes_where_it_was_and_reports_in_the_channel(settings):
    channel, second_page = Channel(), asyncio.Event()
    for number in range(350):
        channel.send(f"line {number}")

    async def hang():
        second_page.set()
        await asyncio.Future()

    async def hang_next_time():
        channel.during_fetch = hang

    async with channel.running(settings):
        channel.during_fetch = hang_next_time
        command = asyncio.create_task(channel.run("markov-admin learn"))
        await second_page.wait()
        assert "100 read so far" in await channel.run("markov status")
    command.cancel()
    async with channel.running(settings):
        channel.posts.clear()
        await channel.app.learning.server_available(1)
        while not channel.posts:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        assert channel.posts[0].spans[0].text == "Learned 350 messages. "
        assert await channel.count("line") == 350


@pytest.mark.parametrize("steps", [0, 1, 3, 6, 12])
async def test_deletions_during_a_build_are_honoured(channel, steps):
    await channel.run("markov-admin learn")
    messages = [channel.send(f"line {number};") for number in range(9000)]
    building = asyncio.create_task(channel.count("line"))
    for _ in range(steps):
        await channel.app.store.database.run(lambda sql: None)
    for message in (messages[0], messages[4500], messages[-1]):
        channel.delete(message)
    await building
    assert await channel.count("line") == 8997


async def test_an_answer_overtaken_by_a_deletion_is_worked_out_again(channel):
    await channel.run("markov-admin learn")
    message, loop = channel.send("secret"), asyncio.get_running_loop()
    outside_the_work, deleted = contextvars.copy_context(), threading.Event()

    def work(source):
        if source.count("secret"):
            loop.call_soon_threadsafe(channel.delete, message, context=outside_the_work)
            loop.call_soon_threadsafe(deleted.set, context=outside_the_work)
            assert deleted.wait(10)
        return source.count("secret")

    assert await channel.consult(work) == 0


async def test_a_deletion_that_cannot_be_stored_stops_answers_until_it_is(channel):
    await channel.run("markov-admin learn")
    message, database = channel.send("secret"), channel.app.store.database
    assert await channel.count("secret") == 1
    await database.run(lambda sql: sql.execute("PRAGMA query_only = ON").close())
    channel.delete(message)
    with pytest.raises(StorageError):
        await channel.count("secret")
    assert "storage failed" in await channel.run("markov freq", kgram="secret")
    await database.run(lambda sql: sql.execute("PRAGMA query_only = OFF").close())
    assert await channel.count("secret") == 0


async def test_a_full_disk_is_named_and_leaves_a_corpus_whole(channel):
    await channel.run("markov-admin upload", name="own", file=file_of("first"))
    await channel.app.store.database.run(lambda s: s.execute("PRAGMA max_page_count = 1").close())
    assert "full" in await channel.run(
        "markov-admin upload", name="own", file=file_of("word " * 9999)
    )
    assert "occurs 1 time" in await channel.run("markov freq", kgram="first", corpus="own")


async def test_a_message_that_arrives_after_its_deletion_or_edit_does_not_enter_a_page(channel):
    deleted, edited = channel.send("deleted"), channel.send("unedited")

    async def overtake():
        channel.delete(deleted)
        channel.edit(edited, "rewritten")
        for late in (deleted, edited):
            channel.app.learning.listener.said(HERE, late)

    channel.during_fetch = overtake
    await channel.run("markov-admin learn")
    assert [await channel.count(each) for each in ("deleted", "unedited", "rewritten")] == [0, 0, 1]


async def test_a_deletion_wins_over_a_page_that_is_half_judged(channel, monkeypatch):
    monkeypatch.setattr("bot.learning.reader._SECONDS_BETWEEN_YIELDS", -1)
    *_, newest = [channel.send(f"line {number};") for number in range(50)]

    async def delete_soon():
        for _ in range(10):
            await asyncio.sleep(0)
        channel.delete(newest)

    async def overtake():
        channel.app.jobs.start("delete", delete_soon())

    channel.during_fetch = overtake
    await channel.run("markov-admin learn")
    assert (await channel.count("line"), await channel.count("line 49")) == (49, 0)


async def test_an_edit_missed_after_stop_erases_the_old_text_and_stores_none(channel):
    message, _ = channel.send("unedited"), channel.send("kept")
    await channel.run("markov-admin learn")
    await channel.run("markov-admin stop")
    channel.messages[0] = replace(message, text="rewritten")
    await channel.app.learning.events_missed([HERE.guild_id])
    await asyncio.gather(*await channel.app.learning.rechecker.start_round())
    assert [await channel.count(each) for each in ("unedited", "rewritten", "kept")] == [0, 0, 1]


async def test_a_server_wide_read_recorded_just_after_a_stop_is_dropped_on_resuming(channel):
    store = channel.app.store
    channel.send("words")
    await channel.run("markov-admin stop")
    read = Read(channel_id=HERE.id, request_id=9, report_to=HERE, limit=9, server_wide=True)
    await store.reads.plan(HERE.guild_id, [read])
    await channel.app.learning.server_available(HERE.guild_id)
    await until(lambda: channel.posts)
    assert not store.guilds.get(HERE.guild_id).channel(HERE.id).has_history
    assert not await store.reads.unfinished(HERE.guild_id)


async def test_a_removal_while_an_upload_is_fetched_leaves_nothing(channel):
    async def read():
        await channel.app.learning.server_removed(HERE.guild_id)
        return b"some lore"

    await channel.app.learning.server_available(HERE.guild_id, Joined(1.0, 0))
    await channel.run("markov-admin upload", name="own", file=Attachment("lore.txt", 9, read))
    assert not channel.app.store.guilds.get(HERE.guild_id).corpora


async def test_a_time_of_joining_that_is_rounded_up_is_no_removal(channel):
    await channel.app.learning.server_available(HERE.guild_id, Joined(1.9996, 0))
    await channel.run("markov-admin learn")
    channel.send("kept")
    await channel.app.learning.server_available(HERE.guild_id, Joined(2.0, 0))
    assert await channel.count("kept") == 1
