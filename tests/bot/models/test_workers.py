import asyncio
import time
from threading import Event

import pytest

from bot.models.errors import BusyError, SlowDownError, TooSlowError
from bot.models.workers import MOST_WAITING_PER_SERVER, AbandonedError, Asker, Meter, Workers
from markov.checkpoints import checkpoint


def forever():
    while True:
        checkpoint()


def answer(workers, asker, work, *, wanted=lambda: True, meter=None):
    return workers.answer(asker, work, wanted=wanted, meter=meter or Meter())


async def test_endless_work_ends_at_the_deadline_which_its_attempts_share():
    workers, meter = Workers(answer_seconds=0.05), Meter()
    for _ in range(2):
        with pytest.raises(TooSlowError):
            await answer(workers, Asker(1, 1), forever, meter=meter)
    assert meter.runs[0] >= 0.05
    assert meter.runs[1] < meter.runs[0]


@pytest.mark.parametrize("how", ["unwanted", "cancelled", "closed"])
async def test_work_that_nobody_waits_for_ends(how):
    workers, began, ended = Workers(answer_seconds=1000), Event(), Event()

    def work():
        began.set()
        try:
            forever()
        except AbandonedError:
            ended.set()

    def wanted():
        return not (how == "unwanted" and began.is_set())

    task = asyncio.create_task(answer(workers, Asker(1, 1), work, wanted=wanted))
    await asyncio.to_thread(began.wait)
    if how != "unwanted":
        task.cancel() if how == "cancelled" else workers.close()
    assert await asyncio.to_thread(ended.wait, 30)


async def test_one_servers_members_cannot_hold_every_thread():
    workers, release = Workers(), Event()
    held = [asyncio.create_task(answer(workers, Asker(n, 1), release.wait)) for n in range(12)]
    await asyncio.sleep(0)
    try:
        async with asyncio.timeout(30):
            assert await answer(workers, Asker(99, 2), lambda: "answered") == "answered"
    finally:
        release.set()
        await asyncio.gather(*held)


async def test_one_server_cannot_fill_the_queue():
    workers, release = Workers(), asyncio.Event()

    async def wait(asker):
        async with workers.turn(asker):
            await release.wait()

    crowd = [asyncio.create_task(wait(Asker(n, 1))) for n in range(MOST_WAITING_PER_SERVER)]
    await asyncio.sleep(0)
    with pytest.raises(BusyError):
        await wait(Asker(999, 1))
    release.set()
    await asyncio.gather(wait(Asker(999, 2)), *crowd)
    await wait(Asker(999, 1))


async def test_one_build_is_forgiven_and_two_are_not_until_time_has_passed(monkeypatch):
    workers, asker = Workers(), Asker(1, 1)

    async def enter(who):
        async with workers.turn(who):
            return True

    workers.charge_build(asker, 100)
    assert await enter(asker)
    workers.charge_build(asker, 100)
    with pytest.raises(SlowDownError) as refusal:
        await enter(asker)
    assert await enter(Asker(2, 1))
    later = time.monotonic() + refusal.value.seconds_to_wait
    monkeypatch.setattr(time, "monotonic", lambda: later)
    assert await enter(asker)


@pytest.mark.parametrize("gives_way", [True, False])
async def test_a_build_that_gives_way_waits_for_a_new_answer(monkeypatch, gives_way):
    monkeypatch.setattr("bot.models.priority._HEAD_START_SECONDS", 1000)
    monkeypatch.setattr("bot.models.priority._LONGEST_PAUSE_SECONDS", 30)
    workers, release = Workers(), Event()
    answering = asyncio.create_task(answer(workers, Asker(1, 1), release.wait))
    await asyncio.sleep(0)
    building = asyncio.create_task(workers.build(checkpoint, gives_way=gives_way))
    await asyncio.wait([building], timeout=0.1 if gives_way else 10)
    was_done = building.done()
    release.set()
    await asyncio.gather(answering, building)
    assert was_done != gives_way
