import asyncio
import threading
from dataclasses import replace

import pytest

from bot.storage.erasure import forget_member
from bot.storage.errors import StorageError
from bot.storage.events import HistoryErased, MessagesChanged
from bot.storage.folder import open_store
from tests.bot.storage.helpers import (
    GUILD,
    damage,
    delete,
    edit,
    interleaved,
    learn,
    query,
    say,
    texts,
)


@pytest.mark.parametrize(("channels", "author"), [((1, 3), None), ((1, 2, 3), 4), ((), None)])
async def test_load_gives_the_wanted_messages_newest_first(store, channels, author):
    messages = interleaved(6000)
    await store.messages.record(GUILD, messages)
    assert list((await texts(store, *channels, author=author)).items()) == [
        (each.id, each.text)
        for each in reversed(messages)
        if each.place.channel_id in channels and author in (None, each.author_id)
    ]


@pytest.mark.parametrize("text", ["\0", "ends in nul\0", "\x80", "é👍🏽" * 900])
async def test_any_text_comes_back_as_it_was(store, text):
    await say(store, 1, text)
    assert await texts(store, 1) == {1: text}


async def test_a_failing_handler_costs_neither_the_transaction_nor_other_handlers(store, caplog):
    heard = []
    store.events.subscribe(lambda event: {}[event.effects[0].after])
    unsubscribe = store.events.subscribe(heard.append)
    await say(store, 1, "secret")
    assert heard == [MessagesChanged(((GUILD, 1, 1, 1, "", "secret", False),))]
    assert "Unexpected KeyError" in caplog.text
    unsubscribe()
    await say(store, 2, "more")
    assert len(heard) == 1
    assert "secret" not in caplog.text
    caplog.clear()


async def test_settled_waits_only_for_the_servers_own_changes(store):
    release = threading.Event()
    store.database.run(lambda _: release.wait(30))
    say(store, 1, "new")
    own = asyncio.create_task(store.messages.settled(GUILD))
    await asyncio.wait_for(store.messages.settled(2), 10)
    await asyncio.wait([own], timeout=0.05)
    assert not own.done()
    release.set()
    await own


async def test_a_failed_deletion_stops_only_its_own_server_and_rides_with_the_next_change(store):
    await say(store, 1, "secret")
    await store.database.run(lambda sql: sql.execute("PRAGMA query_only = ON").close())
    delete(store, 1)
    with pytest.raises(StorageError):
        await store.messages.settled(GUILD)
    await store.messages.settled(2)
    await store.database.run(lambda sql: sql.execute("PRAGMA query_only = OFF").close())
    await say(store, 2, "next")
    assert await texts(store, 1) == {2: "next"}


@pytest.mark.parametrize(
    ("change", "left"),
    [
        (lambda store: delete(store, 1), {}),
        (lambda store: forget_member(store.guilds, GUILD, 1), {}),
        (lambda store: edit(store, 1, "mended"), {1: "mended"}),
    ],
)
async def test_a_damaged_row_costs_only_itself(store, settings, events, caplog, change, left):
    await say(store, 1, "damaged")
    await say(store, 2, "sound", author=2)
    damage(settings, "messages", "id = 1")
    assert await texts(store, 1) == {2: "sound"}
    assert "message 1 is damaged" in caplog.text
    await change(store)
    assert HistoryErased(GUILD, 1) in events
    assert await texts(store, 1) == {2: "sound", **left}
    assert await store.messages.count(1) == 1 + len(left)


async def test_a_row_whose_slot_is_missing_can_be_read_past_and_deleted(store, settings):
    await say(store, 1, "lost")
    await say(store, 2, "sound")
    query(settings, "DELETE FROM slots WHERE id = 1")
    assert await texts(store, 1) == {2: "sound"}
    await delete(store, 1)
    assert await store.messages.count(1) == 1


async def test_a_lowered_cap_is_reached_in_short_steps_oldest_first(settings):
    async with open_store(settings) as store:
        await learn(store, 3)
        await store.messages.record(GUILD, interleaved(3000))
        held = list(await texts(store, 3))
    async with open_store(replace(settings, max_messages=10)) as store:
        await say(store, 4000, "new", channel=3)
        assert 10 < await store.messages.count(3) < len(held)
        for _ in range(10):
            await store.database.run(lambda _: None)
        assert list(await texts(store, 3)) == [4000, *held[:9]]


async def test_a_failed_deletion_is_not_taken_for_done_when_an_earlier_edit_commits(store):
    await say(store, 1, "first")
    edit(store, 1, "second")
    store.database.run(lambda sql: sql.execute("PRAGMA query_only = ON").close())
    delete(store, 1)
    with pytest.raises(StorageError):
        await store.messages.settled(GUILD)
