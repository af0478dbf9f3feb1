import asyncio

from bot.models.memory.turns import BuildTurns


async def test_large_builds_run_one_at_a_time_and_small_ones_pass_them():
    turns, release, log = BuildTurns(800), asyncio.Event(), []

    async def build(name, nbytes):
        async def work(announce):
            await announce(nbytes)
            log.append(name)
            if nbytes > 100:
                await release.wait()

        await turns.run(work)

    large = [asyncio.create_task(build(f"large {number}", 500)) for number in range(4)]
    await asyncio.sleep(0)
    await build("small", 10)
    assert log == ["large 0", "small"]
    release.set()
    await asyncio.gather(*large)
    assert len(log) == 5
