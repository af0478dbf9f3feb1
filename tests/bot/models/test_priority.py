import asyncio

from bot.models.priority import Priority


async def test_answers_begin_one_at_a_time_and_long_work_waits_for_them(monkeypatch):
    monkeypatch.setattr("bot.models.priority._HEAD_START_SECONDS", 1000)
    monkeypatch.setattr("bot.models.priority._LONGEST_PAUSE_SECONDS", 30)
    priority, release, begun = Priority(), asyncio.Event(), []

    async def answer(name):
        async with priority.new_answer():
            begun.append(name)
            await release.wait()

    first, cancelled, last = (asyncio.create_task(answer(name)) for name in "abc")
    await asyncio.sleep(0)
    long_work = asyncio.create_task(asyncio.to_thread(priority.give_way))
    await asyncio.wait([long_work], timeout=0.05)
    assert (begun, long_work.done()) == (["a"], False)
    cancelled.cancel()
    release.set()
    async with asyncio.timeout(10):
        await asyncio.gather(first, last, long_work)
    assert begun == ["a", "c"]


async def test_a_slow_answer_holds_the_next_back_only_for_a_moment():
    priority = Priority()
    begun = []
    async with asyncio.timeout(10), priority.new_answer():
        begun.append("slow")
        async with priority.new_answer():
            begun.append("next")
    assert begun == ["slow", "next"]
