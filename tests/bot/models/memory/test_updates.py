import asyncio
import gc
import weakref
from dataclasses import replace

import pytest

from bot.chat import Message
from markov import MessageIndex
from tests.bot.harness import HERE, Channel, file_of
from tests.standin import until


@pytest.fixture
async def chatting(channel):
    await channel.run("markov-admin learn")
    for number in range(400):
        channel.send(f"apple {number}", author=1)
        channel.send(f"pear {number}", author=2)
    return channel


@pytest.fixture
def no_collector():
    gc.disable()
    yield
    gc.enable()


async def watched(channel):
    """A weak reference to the part of the channel's index that holds its text."""
    return await channel.consult(lambda source: weakref.ref(source._added[0]))


async def test_the_answer_after_a_forget_needs_no_rebuild(chatting, monkeypatch):
    assert await chatting.count("pear") == 400
    monkeypatch.delattr(type(chatting.app.store.messages), "load")
    await chatting.press("forget", member=2)
    assert (await chatting.count("pear"), await chatting.count("apple")) == (0, 400)


@pytest.mark.parametrize("soon", ["SECONDS_BEFORE_REBUILD", "SECONDS_BEFORE_DROP"])
async def test_forgotten_text_leaves_memory(chatting, monkeypatch, no_collector, soon):
    monkeypatch.setattr(f"bot.models.memory.updates.{soon}", 0.01)
    index = await watched(chatting)
    await chatting.press("forget", member=2)
    chatting.send("apple meanwhile")
    await until(lambda: index() is None)
    assert await chatting.consult(lambda source: (source.waste, source.count("apple"))) == (0, 401)


async def test_a_dropped_model_is_freed_at_once_even_with_a_sort_queued_and_an_error_kept(
    chatting, monkeypatch, no_collector
):
    monkeypatch.setattr("bot.models.memory.loading._SORTED_AHEAD_FROM", 0)
    async with chatting.app.workers.turn(chatting.request(9).asker):  # Sorts wait for members.
        await chatting.run("markov freq", kgram="a", corpus="hamlet")
        index = await watched(chatting)
        for path, values in ("generate", {}), ("fix", {"text": "app~e"}):
            await chatting.run(f"markov {path}", **values)
        await chatting.run("markov freq", kgram="a", next="too long")
        await chatting.press("reset")
        await until(lambda: index() is None, seconds=5)


async def test_a_model_that_fails_to_follow_a_deletion_is_dropped(chatting, monkeypatch, caplog):
    secret = chatting.send("secret")
    assert await chatting.count("secret") == 1

    def fail(*_, **__):
        raise MemoryError

    with monkeypatch.context() as patch:
        patch.setattr(MessageIndex, "changed", fail)
        chatting.delete(secret)
        await chatting.app.store.messages.settled(1)
    assert await chatting.count("secret") == 0
    assert "Unexpected MemoryError while updating a model" in caplog.text
    caplog.clear()


async def test_an_upload_replaced_during_its_build_is_not_answered_from(channel):
    await channel.run("markov-admin upload", name="own", file=file_of("old words " * 300_000))
    for model in channel.app.models.of_guild(1):
        channel.app.models.drop(model)
    asking = asyncio.create_task(channel.run("markov freq", 2, kgram="old", corpus="own"))
    await until(lambda: channel.app.models.of_guild(1))
    await channel.run("markov-admin remove", name="own")
    assert "300,000" not in await asking
    assert channel.app.models.budget.nbytes < 100_000


async def test_the_answer_after_a_threads_deletion_needs_no_rebuild(chatting, monkeypatch):
    thread, learning = replace(HERE, id=2), chatting.app.learning
    learning.listener.said(thread, Message(next(chatting.ids), 2, "plum"))
    assert await chatting.count("plum") == 1
    monkeypatch.delattr(type(chatting.app.store.messages), "load")
    await learning.place_deleted(HERE.guild_id, thread.id, HERE.id)
    assert (await chatting.count("plum"), await chatting.count("apple")) == (0, 400)


async def test_every_forget_clears_memory_at_that_members_cost(chatting, monkeypatch):
    monkeypatch.setattr("bot.models.memory.updates.SECONDS_BEFORE_REBUILD", 0)
    await chatting.count("pear")
    charged = []
    monkeypatch.setattr(chatting.app.workers, "charge_build", lambda who, _: charged.append(who))
    for _ in range(2):
        (model,) = chatting.app.models.of_guild(1)
        await chatting.press("forget", member=2)
        await until(lambda model=model: model.dropped)
        await chatting.run("markov privacy resume", 2)
        chatting.send("plum", author=2)
        assert await chatting.count("plum") == 1
    assert charged == [chatting.request(2).asker] * 2


async def test_a_closed_app_holds_no_model(settings, no_collector):
    """A reconnection makes a new app, whose budget does not count the old one's models."""
    async with Channel().running(settings) as channel:
        await channel.run("markov-admin learn")
        channel.send("apple")
        index = await watched(channel)
    await until(lambda: index() is None, seconds=2)


async def test_a_failed_rebuild_logs_no_text(chatting, monkeypatch, caplog):
    monkeypatch.setattr("bot.models.memory.updates.SECONDS_BEFORE_REBUILD", 0)
    await chatting.count("pear")
    monkeypatch.delattr(type(chatting.app.store.messages), "load")
    (model,) = chatting.app.models.of_guild(1)
    with chatting.app.models.lease() as lease:
        lease.hold(model)
        await chatting.press("forget", member=2)
        await until(lambda: "Unexpected AttributeError" in caplog.text)
    assert "pear" not in caplog.text
    caplog.clear()
