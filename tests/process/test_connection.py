"""Dropped connections, lost sessions and outages."""

from tests.process.stored import stored, texts
from tests.standin import until


async def test_a_dropped_connection_is_resumed_with_what_happened_meanwhile(stage):
    gateway, server = stage.discord.gateway, stage.server()
    await stage.started()
    (deleted,) = server.seed("apple")
    await server.learn()
    await gateway.drop()
    server.say("pear")
    stage.discord.delete(server.channel, deleted)
    await until(lambda: gateway.resumes, "a resume")
    assert (await server.count("apple"), await server.count("pear")) == (0, 1)
    assert gateway.identifies == 1


async def test_a_lost_session_is_caught_up_on(stage):
    discord, kept, left, away = stage.discord, stage.server(), stage.server(), stage.server()
    bot = await stage.started()
    thread = discord.add_thread(kept.channel)
    kept.seed("fig", where=thread)
    (deleted,), (edited,) = kept.seed("apple"), kept.seed("pear")
    for server in (kept, left, away):
        server.seed("lime")
        await server.learn()
    await left.upload("lore", "lime").wait_for("Added")
    await bot.wait_for_log("is ready")

    discord.gateway.turn_away = 1
    await discord.gateway.drop(resumable=False)
    kept.seed("plum", 150)
    discord.delete(kept.channel, deleted)
    discord.edit(kept.channel, edited, "quince")
    discord.delete_channel(thread)
    discord.remove_bot(left.guild)
    discord.begin_outage(away.guild)
    await bot.wait_for_log("(?s)is ready.*is ready")

    for word, count in {"plum": 150, "apple": 0, "pear": 0, "quince": 1, "fig": 0}.items():
        await kept.until_count(word, count)
    # A member's own install of the app still reaches the server that the bot has left.
    await left.ask("privacy mimic", allow=True).wait_for("only in a server that has added me")
    assert f"Erased the data of server {left.guild.id}" in bot.log
    await bot.kill()
    async with stored(bot) as store:
        assert not await texts(store, left.channel)
        assert not store.guilds.get(left.guild.id).corpora
        assert len(await texts(store, away.channel)) == 1


async def test_an_outage_erases_nothing_and_is_caught_up_on(stage):
    discord, server = stage.discord, stage.server()
    bot = await stage.started()
    deleted, *_ = server.seed("apple", 3)
    await server.learn()
    await server.upload("lore", "lime").wait_for("Added")

    discord.begin_outage(server.guild)
    discord.delete(server.channel, deleted)
    discord.end_outage(server.guild)
    await server.until_count("apple", 2)

    discord.begin_outage(server.guild)
    await bot.kill()
    await bot.start()
    await bot.wait_for_log("is ready")
    server.say("pear")
    discord.end_outage(server.guild)
    await server.until_count("pear", 1)
    assert (await server.count("apple"), await server.count("lime", corpus="lore")) == (2, 1)


async def test_an_old_message_deleted_during_downtime_is_found_by_the_slow_recheck(stage):
    server = stage.server()
    bot = await stage.started(MARKOV_RECHECK_SECONDS="1")
    # Below the three pages that are rechecked at once.
    (deleted,) = server.seed("apple")
    server.seed("pear", 300)
    await server.learn()
    await bot.kill()
    stage.discord.delete(server.channel, deleted)
    await bot.start()
    await server.until_count("apple", 0)
