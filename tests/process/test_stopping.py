"""SIGTERM and Ctrl-C."""

import asyncio
import os
import signal

import pytest

from tests.process.stage import needs_posix
from tests.process.stored import stored, texts
from tests.standin import until

pytestmark = [needs_posix, pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])]


async def stop_cleanly(bot, how):
    assert await bot.stop(how) == 0
    with pytest.raises(ProcessLookupError):
        os.killpg(bot.pid, 0)


async def test_what_was_heard_is_saved_and_a_read_carries_on_afterwards(stage, how):
    discord, server = stage.discord, stage.server()
    bot = await stage.started(own_group=True)
    server.seed("apple", 150)
    await server.learn_held()
    said = [server.say(f"pear {number}") for number in range(300)]
    discord.delete(server.channel, said.pop())
    await discord.gateway.delivered()
    await stop_cleanly(bot, how)
    async with stored(bot) as store:
        assert list(await texts(store, server.channel)) == said

    await bot.start()
    await server.until_posted("Learned 449 messages")


async def test_in_the_middle_of_a_build_and_a_stream_of_commands(stage, how):
    server = stage.server()
    bot = await stage.started(own_group=True, MARKOV_CORPORA_DIR=None)

    async def keep_asking():
        while True:
            member = stage.discord.add_member(server.guild)
            server.ask("fix", by=member, text="~" * 4000, corpus="shakespeare")
            server.say(f"<@{stage.discord.bot.id}>", by=member)
            await asyncio.sleep(0.05)

    asking = asyncio.create_task(keep_asking())
    try:
        asked = stage.discord.interactions.values()
        await until(lambda: any(each.bodies and not each.text for each in asked), "a deferral")
        await stop_cleanly(bot, how)
    finally:
        asking.cancel()


async def test_before_discord_has_answered(stage, how):
    held = stage.discord.faults.hold("GET /users/@me")
    bot = await stage.bot(own_group=True)
    bot.launch()
    await until(lambda: held.hits, "a login")
    await stop_cleanly(bot, how)
