import asyncio
import time
from dataclasses import replace

import pytest

from bot.models.keys import Shared
from bot.models.workers import MOST_WAITING_PER_MEMBER, BusyError, Workers
from bot.settings import MEGABYTE
from tests.bot.harness import Channel


async def test_models_stay_inside_the_budget_least_recently_used_out_first(settings):
    async with Channel().running(replace(settings, memory_mb=3)) as channel:
        await channel.run("markov-admin learn")
        channel.send("kept warm")
        first = await channel.consult(lambda source: source)
        for k, play in enumerate(("hamlet", "macbeth", "othello", "king-lear", "pericles") * 2, 1):
            assert f"k={k}" in await channel.run("markov generate", corpus=play, k=k)
            assert 0 < channel.app.models.nbytes <= 3 * MEGABYTE
            assert await channel.consult(lambda source: source) is first
        assert "MARKOV_MEMORY_MB" in await channel.run("markov generate", corpus="shakespeare")


async def test_a_new_message_needs_no_rebuild(channel, monkeypatch):
    await channel.run("markov-admin learn")
    assert await channel.count("line") == 0
    monkeypatch.delattr(type(channel.app.store.messages), "load")
    for number in range(1, 101):
        channel.send(f"line {number}")
        assert await channel.count("line") == number


async def test_a_changed_file_in_the_corpora_folder_counts_at_once(settings, tmp_path):
    (tmp_path / "Our Lore.txt").write_text("one")
    async with Channel().running(replace(settings, corpora_dir=tmp_path)) as channel:
        assert "1 time" in await channel.run("markov freq", kgram="one", corpus="our lore")
        (tmp_path / "Our Lore.txt").write_text("one one")
        assert "2 times" in await channel.run("markov freq", kgram="one", corpus="our lore")


async def test_a_flood_is_told_to_slow_down_and_others_are_answered(channel):
    def ask(member):
        return channel.run("markov freq", member, kgram="th", corpus="hamlet")

    *flood, bystander = await asyncio.gather(*[ask(1) for _ in range(50)], ask(2))
    assert sum("occurs" in reply for reply in flood) == MOST_WAITING_PER_MEMBER
    assert sum("slow down" in reply for reply in flood) == 50 - MOST_WAITING_PER_MEMBER
    assert "occurs" in bystander
    assert "occurs" in await ask(1)


async def test_costly_work_is_charged_to_its_member():
    workers = Workers(allowed_seconds=0.05)

    def burn():
        until = time.thread_time() + 0.25
        while time.thread_time() < until:
            pass

    async with workers.turn(1):
        await workers.run(burn, charged_to=1)
    with pytest.raises(BusyError):
        async with workers.turn(1):
            pass
    async with workers.turn(2):
        assert await workers.run(lambda: "done", charged_to=2) == "done"


async def test_a_large_model_is_sorted_after_its_first_answer(channel, monkeypatch):
    monkeypatch.setattr("bot.models.cache._LARGE", 100_000)
    await channel.run("markov freq", kgram="t", corpus="hamlet")
    with channel.app.models.using(Shared("hamlet", channel.app.catalog.version("hamlet"))) as model:
        await asyncio.wrap_future(model.sorting)
        ready = model.index.nbytes
        list(model.index.kgrams(6))
        assert model.index.nbytes == ready
