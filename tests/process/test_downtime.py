"""What a bot must put right after downtime, and what it must leave alone."""

from bisect import bisect_left
from dataclasses import replace

from discord import ChannelType

from bot.settings import Settings
from bot.storage.folder import open_store
from tests.standin.world import new_id


def requests_to(discord, channel):
    return [each for each in discord.requests if f"/channels/{channel.id}" in each.line]


async def test_a_kick_and_a_new_invitation_while_down_count_as_a_removal(stage):
    discord, server, other = stage.discord, stage.server(), stage.server()
    bot = await stage.started()
    for each in (server, other):
        each.seed("apple")
        await each.learn()
    await server.upload("lore", "lime").wait_for("Added")
    await bot.kill()
    discord.remove_bot(server.guild)
    server.say("pear")
    discord.add_bot(server.guild)

    await bot.start()
    await bot.wait_for_log(f"Erased the data of server {server.guild.id}")
    server.say("plum")
    await server.ask("privacy show").wait_for("hold 0 messages")
    assert await server.count("lime", corpus="lore") is None
    assert await other.count("apple") == 1

    await server.learn()
    await bot.restart()
    await bot.wait_for_log("is ready")
    assert await server.count("apple") == 1


async def test_without_a_time_of_joining_only_what_was_learned_before_it_is_erased(stage):
    discord, server = stage.discord, stage.server()
    bot = await stage.started()
    later = discord.add_channel(server.guild)
    server.seed("apple")
    server.seed("pear", where=later)
    await server.learn()
    joined = new_id()
    await server.learn(where=later)
    await bot.kill()
    async with open_store(Settings(bot.data_dir, secret_key=stage.key)) as store:
        await store.database.run(lambda sql: sql.execute("DELETE FROM guilds").close())
    server.guild.bot_joined_id = joined

    await bot.start()
    await server.until_count("apple", None)
    assert await server.count("pear", where=later) == 1


async def test_deletions_in_200_forum_posts_are_found_at_the_default_pace(stage):
    discord, server = stage.discord, stage.server()
    forum = discord.add_channel(server.guild, type=ChannelType.forum)
    posts = [discord.add_thread(forum, archived=number > 0) for number in range(200)]
    doomed = {}
    for number, post in enumerate(posts):
        server.seed(f"pear {number}", where=post)
        (doomed[post],) = server.seed(f"apple {number}", where=post)
    bot = await stage.started(MARKOV_RECHECK_SECONDS=None)
    await server.admin("learn", where=posts[0]).wait_for("Learned 400", seconds=60)
    await bot.kill()
    for post, message_id in doomed.items():
        discord.delete(post, message_id)

    await bot.start()
    await server.until_count("apple", 0, where=posts[0], seconds=60)
    assert await server.count("pear", where=posts[0]) == 200
    times = [each.arrived for each in discord.requests if each.line.startswith("GET /channels/")]
    assert max(bisect_left(times, start + 0.9) - n for n, start in enumerate(times)) <= 50


async def test_a_hidden_channel_is_asked_for_nothing_until_it_is_shown_again(stage):
    discord, server = stage.discord, stage.server()
    bot = await stage.started(MARKOV_RECHECK_SECONDS="1")
    hidden = discord.add_channel(server.guild)
    thread = discord.add_thread(hidden)
    server.seed("fig", where=thread)
    (deleted,) = server.seed("apple", where=hidden)
    server.seed("pear", 300, where=hidden)
    (clock,) = server.seed("apple")
    server.seed("pear", 300)
    await server.learn()
    await server.learn(where=hidden)
    await bot.kill()
    discord.set_overwrite(hidden, discord.bot, view_channel=False)
    discord.delete(hidden, deleted)
    discord.delete(server.channel, clock)
    discord.requests.clear()

    await bot.start()
    await server.until_count("apple", 0)  # Four rounds have gone by.
    assert not requests_to(discord, hidden) + requests_to(discord, thread)
    discord.set_overwrite(hidden, discord.bot, view_channel=True)
    await server.until_count("apple", 0, where=hidden)


async def test_a_failure_is_reported_once_and_the_read_goes_on_when_it_is_cured(stage):
    discord, server = stage.discord, stage.server()
    bot = await stage.started()
    server.seed("apple", 250)
    learn, held = await server.learn_held()
    discord.set_overwrite(server.channel, discord.bot, read_message_history=False)
    held.end()
    await learn.wait_for("could not finish")
    discord.delete_channel(discord.add_channel(server.guild))
    await server.ask("status").wait_for("cut short")
    await bot.restart()
    await bot.wait_for_log("is ready")
    assert len(discord.posts(server.channel)) == 1

    discord.set_overwrite(server.channel, discord.bot, read_message_history=True)
    await server.until_posted("Learned 250 messages")
    assert "could not finish" not in learn.text


async def test_a_read_that_was_stopped_is_not_taken_up_again(stage):
    server = stage.server()
    bot = await stage.started()
    server.seed("apple", 250)
    learn, held = await server.learn_held()
    await server.admin("stop").wait_for("stopped learning")
    held.end()
    await learn.wait_for("I was stopped")
    await bot.restart()
    await bot.wait_for_log("is ready")
    server.say("apple")
    await server.ask("privacy show").wait_for("hold 0 messages")


async def test_without_the_intent_a_pin_erases_nothing_and_an_edit_does(stage):
    discord, server = stage.discord, stage.server()
    bot = await stage.started()
    pinned, edited, missed = (server.seed(word)[0] for word in ("fig", "pear", "plum"))
    discord.edit(server.channel, pinned, "apple")
    await server.learn()
    discord.message_content = False
    await bot.restart()
    discord.pin(server.channel, pinned)
    discord.edit(server.channel, edited, "quince")
    assert [await server.count(word) for word in ("apple", "pear", "plum")] == [1, 0, 1]

    await bot.kill()
    discord.edit(server.channel, missed, "quince")
    await bot.start()
    await server.until_count("plum", 0)
    assert await server.count("apple") == 1


async def test_the_recheck_removes_a_stored_message_that_was_said_to_the_bot(stage):
    discord, server = stage.discord, stage.server()
    bot = await stage.started()
    (old,), _ = server.seed("apple"), server.seed("pear")
    await server.learn()
    await bot.kill()
    # As an earlier release stored it: cleaning leaves the same text.
    message = server.channel.history.get(old)
    server.channel.history.replace(
        replace(message, content=f"<@{discord.bot.id}> {message.content}")
    )
    await bot.start()
    await server.until_count("apple", 0)
    assert await server.count("pear") == 1


async def test_a_private_thread_that_the_bot_was_put_out_of_is_caught_up_on_when_it_is_back(stage):
    discord, server = stage.discord, stage.server()
    bot = await stage.started()
    members = [discord.bot, server.manager, server.member]
    thread = discord.add_thread(server.channel, private_to=members)
    deleted, _ = server.seed("apple", 2, where=thread)
    await server.learn(where=thread)
    await bot.kill()
    discord.remove_from_thread(thread, discord.bot)
    await bot.start()
    await bot.wait_for_log("Could not catch up")
    discord.delete(thread, deleted)
    discord.add_to_thread(thread, discord.bot)
    await server.until_count("apple", 1, where=thread)
