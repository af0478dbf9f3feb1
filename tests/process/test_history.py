"""Reading history when Discord fails, or the server changes, under the read."""

import pytest
from discord import ChannelType

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_a_read_outlasts_rate_limits_and_server_errors(server):
    server.seed("apple", 250)
    learn, held = await server.learn_held()
    fail = server.discord.faults.fail
    faults = [fail(server.history_route, status=status) for status in (429, 502, 503)]
    held.end()
    await learn.wait_for("Learned 250 messages")
    assert all(fault.hits for fault in faults)
    assert await server.count("apple") == 250


@pytest.mark.parametrize("permission", ["read_message_history", "view_channel"])
async def test_a_permission_withdrawn_in_mid_read_is_named_and_erases_nothing(server, permission):
    discord = server.discord
    server.seed("apple", 250)
    await server.learn()
    learn, held = await server.learn_held()
    discord.set_overwrite(server.channel, discord.bot, **{permission: False})
    held.end()
    await learn.wait_for("could not finish. I need View Channel and Read Message History")
    await server.ask("status").wait_for("250 messages stored")


async def test_a_read_that_outlasts_its_interaction_reports_in_the_channel(server):
    server.seed("apple", 150)
    learn, held = await server.learn_held()
    learn.expired = True
    fault = server.discord.faults.fail("POST /channels/", status=503)
    held.end()
    await server.until_posted("Learned 150 messages")
    assert fault.hits
    assert "Learned 150" in learn.text and "Reading history" not in learn.text


async def test_of_two_learns_at_once_one_is_refused_and_the_other_ends(server):
    server.seed("apple", 150)
    first, second = server.admin("learn"), server.admin("learn")
    assert (await second.wait_for("already reading")).private
    await first.wait_for("Learned 150")
    assert len(server.discord.posts(server.channel)) == 1


async def test_learn_in_a_thread_is_announced_in_its_channel_or_refused(server):
    discord = server.discord
    thread = discord.add_thread(server.channel)
    server.seed("apple")
    discord.set_overwrite(server.channel, discord.bot, send_messages=False)
    refusal = await server.admin("learn", where=thread).wait_for("could not announce")
    assert refusal.private
    assert await server.count("apple") is None

    discord.set_overwrite(server.channel, discord.bot, send_messages=True)
    await server.learn(where=thread)
    await server.until_posted("I am learning from this channel")
    assert await server.count("apple") == 1


async def test_learn_in_a_forum_post_gives_the_forum_a_post(server):
    discord = server.discord
    forum = discord.add_channel(server.guild, type=ChannelType.forum)
    first = discord.add_thread(forum)
    await server.learn(where=first)
    await server.learn(where=first)
    _, post = [each for each in discord.channels.values() if each.parent is forum]
    assert "I am learning" in discord.posts(post)[0].content


async def test_what_is_said_to_the_bot_is_never_learned(server):
    discord, channel, member = server.discord, server.channel, server.member
    role = discord.add_role(server.guild)
    server.guild.bot_roles[role] = discord.bot
    discord.set_role(server.guild, role)
    own = discord.send(discord.bot, channel, "hello")

    def address():
        server.say(f"<@{discord.bot.id}> apple")
        discord.send(member, channel, f"<@&{role}> apple", mention_roles=[str(role)])
        discord.reply(member, channel, "apple", own)
        discord.reply(member, channel, "pear", discord.send(member, channel, "hello"))

    address()
    assert "3 said to me" in (await server.learn()).text
    address()
    discord.edit(channel, server.say("apple"), f"<@{discord.bot.id}> apple")
    assert (await server.count("apple"), await server.count("pear")) == (0, 2)


async def test_what_changes_while_a_page_is_on_its_way_is_not_learned_as_it_was(server):
    (deleted,), (edited,) = server.seed("apple"), server.seed("pear")
    learn, held = await server.learn_held()
    server.discord.delete(server.channel, deleted)
    server.discord.edit(server.channel, edited, "plum")
    await server.discord.gateway.delivered()
    held.end()
    await learn.wait_for("Learned")
    assert [await server.count(word) for word in ("apple", "pear", "plum")] == [0, 0, 1]


async def test_archived_threads_are_read_and_private_ones_are_not(server):
    discord = server.discord
    # More than one page of the list.
    threads = [discord.add_thread(server.channel, archived=True) for _ in range(101)]
    for number, thread in enumerate(threads):
        server.seed(f"apple {number}", where=thread)
    for archived in (False, True):
        members = [discord.bot, server.member]
        private = discord.add_thread(server.channel, private_to=members, archived=archived)
        server.seed("pear", where=private)
    await server.learn()
    assert (await server.count("apple"), await server.count("pear")) == (101, 0)

    discord.delete_channel(threads[0])
    assert await server.count("apple") == 100


async def test_a_voice_channel_needs_connect(server):
    voice = server.discord.add_channel(server.guild, type=ChannelType.voice)
    await server.admin("learn", where=voice).wait_for("I need: Connect")


async def test_what_was_deleted_while_a_channel_was_hidden_is_forgotten(server):
    discord = server.discord
    deleted, _ = server.seed("apple", 2)
    await server.learn()
    discord.set_overwrite(server.channel, discord.bot, view_channel=False)
    assert await server.count("apple") is None
    discord.delete(server.channel, deleted)
    discord.set_overwrite(server.channel, discord.bot, view_channel=True)
    await server.until_count("apple", 1)


async def test_a_private_thread_is_not_spoken_from_while_the_bot_is_out_of_it(server):
    discord = server.discord
    members = [discord.bot, server.manager, server.member]
    thread = discord.add_thread(server.channel, private_to=members)
    deleted, _ = server.seed("apple", 2, where=thread)
    await server.learn(where=thread)
    discord.remove_from_thread(thread, discord.bot)
    discord.delete(thread, deleted)
    assert await server.count("apple", where=thread) is None
    discord.add_to_thread(thread, discord.bot)
    await server.until_count("apple", 1, where=thread)
