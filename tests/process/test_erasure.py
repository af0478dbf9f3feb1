"""A large `forget` that the process does not live to finish."""

import signal

import pytest

from bot.settings import Settings
from bot.storage.folder import open_store
from tests.bot.storage.helpers import in_files, live_nonces, query, say
from tests.process.stage import needs_posix
from tests.standin import until

pytestmark = needs_posix


@pytest.mark.parametrize("how", ["stop", "kill"])
async def test_the_next_start_completes_it_before_any_answer(stage, how):
    server = stage.server()
    bot = await stage.started()
    # The newest pages are rechecked at each start, which must not reach the rows added below.
    server.seed("pear", 300, by=server.manager)
    await server.learn()
    await bot.stop(signal.SIGTERM)
    settings = Settings(bot.data_dir, secret_key=stage.key)
    async with open_store(settings) as store:
        kept = live_nonces(settings)
        for number in range(1, 20_000):
            saved = say(
                store, number, "apple", server.channel.id, server.member.id, guild=server.guild.id
            )
        await saved
    erased = live_nonces(settings) - kept

    await bot.start()
    assert await server.count("apple") == 19_999
    asked = await server.ask("privacy forget").answered()
    stage.discord.press(server.member, asked, "Forget me")
    await until(lambda: query(settings, "SELECT * FROM purges"), "the erasure to begin")
    await (bot.kill() if how == "kill" else bot.stop(signal.SIGTERM))
    assert erased & live_nonces(settings)

    await bot.start()
    assert (await server.count("apple"), await server.count("pear")) == (0, 300)
    assert await bot.stop(signal.SIGTERM) == 0
    assert not in_files(settings, erased)
