"""`corpus:server`, and the settings that reach across channels."""

import re

import pytest

from tests.process.test_server_learning import add, learn_server, restrict

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_it_is_the_source_everywhere_but_where_a_manager_chose(server):
    server.seed("apple", 2)
    lore = add(server, "lore", "apple")
    await server.admin("use", where=lore, corpus="shakespeare").answered()
    await server.ask("freq", kgram="a", corpus="server").wait_for("learn.*scope:server")
    await learn_server(server)
    later = add(server, "later")
    await server.ask("freq", kgram="apple", where=later).wait_for("3 times in this server")
    await server.ask("freq", kgram="apple", where=lore).wait_for("in shakespeare")
    assert await server.count("apple") == 2
    await server.admin("use", corpus="channel").answered()
    await server.ask("freq", kgram="apple").wait_for("2 times in this channel")
    await server.admin("use", corpus="Server").wait_for("speak from this server")
    await server.ask("freq", kgram="apple").wait_for("3 times in this server")


async def test_changes_in_any_channel_count_at_once(server):
    discord, memes, other = server.discord, add(server, "memes", "fig"), add(server, "other", "fig")
    leaver = discord.add_member(server.guild)
    await learn_server(server)

    async def figs():
        return await server.count("fig", corpus="server")

    assert await figs() == 2
    said = server.say("fig", where=memes)
    server.say("fig too", by=leaver, where=memes)
    assert await figs() == 4
    discord.edit(memes, said, "plum")
    assert await figs() == 3
    await server.forget(leaver)
    assert await figs() == 2
    discord.delete_channel(other)
    assert await figs() == 1
    question = await server.admin("reset", where=memes).answered()
    await discord.press(server.manager, question, "Erase").wait_for("Erased")
    assert await figs() == 0


async def test_a_channel_learned_alone_is_heard_only_there(server):
    server.seed("apple")
    await learn_server(server)
    alone = add(server, "alone", "pear")
    await server.learn(where=alone)
    for where, pears in (server.channel, 0), (alone, 1):
        counts = [await server.count(w, corpus="server", where=where) for w in ("apple", "pear")]
        assert counts == [1, pears]


async def test_an_old_button_keeps_to_permissions_as_they_are_now(server):
    staff = add(server, "staff")
    staff.history.seed((server.member, text) for text in ("жук", "жужжит", "уж"))
    server.seed("apple")
    await learn_server(server)
    first = await server.ask("generate", k=1, length=300).answered()
    assert "ж" in first.text
    restrict(server, staff, server.manager, server.discord.bot)
    for label in "Again", "Continue":
        pressed = await server.discord.press(server.member, first, label).wait_for("this server")
        assert not re.search("[а-я]", pressed.text)


async def test_it_is_for_members_who_may_read_history(server):
    server.seed("apple")
    await learn_server(server)
    later = add(server, "later")
    server.discord.set_overwrite(later, server.member, read_message_history=False)
    await server.ask("freq", kgram="apple", where=later).wait_for("Read Message History")


async def test_imitation_spans_the_server_with_consent(server):
    memes, star = add(server, "memes"), server.discord.add_member(server.guild)
    memes.history.seed([(star, "жук")])
    server.seed("apple")
    await learn_server(server)
    await server.ask("generate", member=star, corpus="server").wait_for("has not agreed")
    await server.ask("privacy mimic", by=star, allow=True).answered()
    imitation = await server.ask("generate", member=star, k=1, length=20).answered()
    assert re.match(r"[жук\n]{20}\n-# Bot imitation of \S+ in this server", imitation.text)


async def test_status_shows_a_manager_each_channel_that_they_can_see(server):
    server.seed("apple", 2)
    memes, owners = add(server, "memes", "pear"), add(server, "owners", "fig")
    await learn_server(server)
    restrict(server, owners, server.discord.bot)
    add(server, "later")
    await server.admin("use", where=memes, corpus="shakespeare", k=2).answered()
    await server.admin("chatter", where=memes, mentions=False).answered()
    await server.admin("stop", where=memes).answered()
    shown = (await server.ask("status", by=server.manager).answered()).text
    assert "#general · learning on, 2 messages, shared\n" in shown
    assert (
        "#memes · learning paused, 1 message, shared · speaks from shakespeare, at k=2 · "
        "answers only commands\n"
    ) in shown
    assert "Not learned: #later\n" in shown
    assert "owners" not in shown
    assert "memes" not in (await server.ask("status").answered()).text
