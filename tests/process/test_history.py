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
