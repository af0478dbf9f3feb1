"""Servers split over processes."""

from bot.errors import ExitCode


async def test_two_processes_adopt_their_shares_and_leave_each_others_alone(stage):
    servers = [stage.server(), stage.server()]
    whole = await stage.started()
    for server in servers:
        server.seed("apple", 2)
        server.seed("pear", by=server.manager)
        await server.learn()
        await server.forget(server.manager)
    await whole.kill()

    whole.env |= {"MARKOV_SHARD_COUNT": "2", "MARKOV_SHARD_IDS": "0"}
    whole.launch()
    assert await whole.exit_code() == ExitCode.DATA_MISMATCH

    halves = []
    for shard in (0, 1):
        half = await stage.bot(
            shard_ids=[shard], MARKOV_SHARD_COUNT="2", MARKOV_SHARD_IDS=str(shard)
        )
        half.launch("adopt", str(whole.data_dir))
        assert await half.exit_code() == 0
        await half.start()
        halves.append(half)
    for shard, half in enumerate(halves):
        await half.wait_for_log(f"Shard {shard} is ready")

    for server in servers:
        server.say("apple")
        server.say("pear", by=server.manager)
        assert (await server.count("apple"), await server.count("pear")) == (3, 0)

    await halves[0].kill()
    (survivor,) = filter(lambda each: stage.discord.gateway.sessions[1].serves(each.guild), servers)
    assert await survivor.count("apple") == 3


async def test_a_shard_that_is_ready_does_not_erase_the_servers_of_one_still_to_come(stage):
    servers = [stage.server(), stage.server()]
    bot = await stage.started()
    for server in servers:
        await server.upload("lore", "apple").wait_for("Added")
    await bot.kill()

    # discord.py connects a shard every five seconds, and calls one ready after two.
    stage.discord.shards = 2
    await bot.start()
    await bot.wait_for_log("Shard 0 is ready")
    assert [await server.count("apple", corpus="lore") for server in servers] == [1, 1]
