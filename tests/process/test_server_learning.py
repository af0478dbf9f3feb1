"""`/markov-admin learn scope:server`."""

import re
import signal
import sqlite3
from contextlib import closing

import pytest
from discord import ChannelType, MessageFlags

from bot.storage.folder import DATABASE_NAME
from tests.process.stored import stored
from tests.standin import until
from tests.standin.interactions import is_private

on_shared_bot = pytest.mark.asyncio(loop_scope="module")
SHARED = "in any channel of this server"


def add(server, name, word=None, **options):
    channel = server.discord.add_channel(server.guild, name, **options)
    if word:
        server.seed(word, where=channel)
    return channel


def restrict(server, channel, *viewers):
    server.discord.set_overwrite(channel, server.guild, view_channel=False)
    for viewer in viewers:
        server.discord.set_overwrite(channel, viewer, view_channel=True)


def announcements(server, channel):
    return [each for each in server.discord.posts(channel) if "I am learning" in each.content]


async def learn_server(server, **options):
    """The public message, and the private summary."""
    learn = await server.admin("learn", scope="server", **options).wait_for("Learned:")
    public, private = learn.messages.values()
    assert is_private(private) and not is_private(public)
    return public.content, private.content


@on_shared_bot
async def test_it_learns_what_may_be_heard_here_and_says_what_it_left_out(server):
    discord, bot = server.discord, server.discord.bot
    server.seed("apple", 2)
    memes, forum = add(server, "memes", "pear"), add(server, "help", type=ChannelType.forum)
    forum.required_tag = 77
    discord.set_age_limit(forum, False)
    server.seed("plum", where=discord.add_thread(forum))
    names = ("staff", "owners", "unseen", "adults", "rules", "stopped", "erased")
    out = {name: add(server, name, "fig") for name in names}
    out["voice"] = add(server, "voice", "fig", type=ChannelType.voice)
    restrict(server, out["staff"], *server.guild.member_roles[server.manager], bot)
    restrict(server, out["owners"], bot)
    restrict(server, out["unseen"], server.manager)
    discord.set_age_limit(out["adults"], True)
    discord.set_overwrite(out["rules"], server.guild, send_messages=False)
    await server.admin("stop", where=out["stopped"]).answered()
    question = await server.admin("reset", where=out["erased"]).answered()
    await discord.press(server.manager, question, "Erase").wait_for("Erased")

    public, private = await learn_server(server)
    assert public.startswith("Learned 4 messages from 3 channels") and "#" not in public
    learned, unheard, unpostable, stopped, _ = private.splitlines()
    assert learned == "Learned: #general (2), #memes (1), #help (1)"
    assert unheard.endswith("may read them: #staff, #adults")
    assert unpostable.endswith("I need Send Messages there: #rules")
    assert re.search("stop.*reset.*: #stopped, #erased$", stopped)
    assert not re.search("owners|unseen|hidden|#voice", private)

    (post,) = [each for each in discord.channels.values() if each.parent is forum][1:]
    for channel in (server.channel, memes, post):
        (said,) = announcements(server, channel)
        assert SHARED in said.content
        assert said.extra["flags"] & MessageFlags.suppress_notifications.flag
    for channel in out.values():
        assert not announcements(server, channel)
        assert not [each for each in discord.requests if f"/channels/{channel.id}/" in each.line]
    words = ("apple", "pear", "plum", "fig")
    assert [await server.count(word, corpus="server") for word in words] == [2, 1, 1, 0]
    await server.ask("freq", kgram="pear", where=add(server, "new")).wait_for("occurs 1 time")


@on_shared_bot
async def test_a_changed_overwrite_role_or_age_limit_holds_for_the_next_answer(server):
    discord, memes = server.discord, add(server, "memes", "pear")
    role = discord.add_role(server.guild)
    server.seed("apple")
    await learn_server(server)
    counts = []
    for change in (
        lambda: discord.set_age_limit(memes, True),
        lambda: discord.set_age_limit(memes, False),
        lambda: discord.set_overwrite(memes, role, read_message_history=False),
        lambda: discord.set_role(server.guild, role, administrator=True),
        lambda: discord.set_role(server.guild, role, administrator=False),
        lambda: discord.set_overwrite(server.channel, role, view_channel=False),
        lambda: discord.set_overwrite(memes, discord.bot, view_channel=False),
    ):
        change()
        counts.append(await server.count("pear", corpus="server"))
    assert counts == [0, 1, 0, 1, 0, 1, 0]


@on_shared_bot
async def test_a_second_run_learns_a_later_channel_and_repeats_nothing(server):
    server.seed("apple", 150)
    await learn_server(server)
    later, server.discord.requests = add(server, "later", "pear"), []
    _, private = await learn_server(server)
    assert "#general (150), #later (1)" in private
    assert len(announcements(server, server.channel)) == len(announcements(server, later)) == 1
    assert not [
        each for each in server.discord.requests if re.match(server.history_route, each.line)
    ]


@on_shared_bot
async def test_a_channel_that_could_not_be_told_is_neither_learned_nor_shared(server):
    old, new = add(server, "old", "pear"), add(server, "new", "plum")
    server.seed("apple")
    await server.learn(where=old)
    server.discord.faults.automod(f"POST /channels/({old.id}|{new.id})/", times=2)
    _, private = await learn_server(server)
    assert "could not post my announcement there: #old, #new" in private
    assert await server.count("pear", corpus="server") == 0
    assert await server.count("plum", where=new) is None

    await learn_server(server)
    assert await server.count("pear", corpus="server") == 1


@on_shared_bot
async def test_a_stop_beats_an_announcement_that_is_on_its_way(server):
    memes = add(server, "memes", "pear")
    server.seed("apple")
    held = server.discord.faults.hold(f"POST /channels/{memes.id}/messages")
    learn = server.admin("learn", scope="server")
    await until(lambda: held.hits, "the announcement")
    await server.admin("learn", scope="server").wait_for("already reading this server")
    await server.admin("stop", where=memes).answered()
    held.end()
    await learn.wait_for("Stopped meanwhile: #memes")
    assert await server.count("pear", where=memes) is None


@on_shared_bot
async def test_a_plain_learn_neither_widens_nor_undoes(server):
    chosen, memes = add(server, "chosen"), add(server, "memes", "pear")
    await server.learn()
    await server.learn(where=chosen)
    await server.admin("use", corpus="channel", where=chosen).answered()
    await learn_server(server)
    later = add(server, "later", "plum")

    assert SHARED in (await server.learn()).text
    assert SHARED in (await server.learn(where=memes)).text
    assert "only here" in (await server.learn(where=later)).text
    await server.learn(where=chosen)
    await server.admin("use", corpus="shakespeare", where=memes).answered()
    await server.learn(where=memes)
    await server.ask("freq", kgram="rain", where=memes).wait_for("1 time in shakespeare")
    assert await server.count("plum", corpus="server") == 0
    await server.ask("freq", kgram="pear").wait_for("occurs 1 time")
    await server.ask("freq", kgram="pear", where=later).wait_for("occurs 1 time")
    await server.ask("freq", kgram="pear", where=chosen).wait_for("occurs 0 times|no messages")


@on_shared_bot
async def test_it_takes_over_a_channel_that_is_being_read(server):
    server.seed("apple", 150)
    first, _ = await server.learn_held()
    _, private = await learn_server(server)
    assert "#general (150)" in private
    await first.wait_for("Reading goes on under a later")


@on_shared_bot
async def test_with_nothing_to_learn_it_says_why_in_private(server):
    server.discord.set_overwrite(server.channel, server.discord.bot, send_messages=False)
    refusal = await server.admin("learn", scope="server").wait_for("(?s)no channel.*Send Messages")
    assert refusal.private
    server.discord.set_overwrite(server.channel, server.discord.bot, view_channel=False)
    await server.admin("learn", scope="server").wait_for("I need View Channel")


@on_shared_bot
@pytest.mark.parametrize("scope", ["channel", "server"])
async def test_a_manager_who_may_not_read_history_cannot_have_it_read(server, scope):
    server.discord.set_overwrite(server.channel, server.manager, read_message_history=False)
    await server.admin("learn", scope=scope).wait_for("You need Read Message History")


async def test_it_carries_on_after_a_kill_as_far_as_it_still_may(stage):
    discord, server = stage.discord, stage.server()
    bot = await stage.started()
    server.seed("apple", 250)
    # Three announcements at a time are on their way, and the other two wait.
    slow = [add(server, f"slow{n}", "pear") for n in range(3)]
    waiting, closed = add(server, "waiting", "plum"), add(server, "closed", "fig")
    routes = "|".join(str(each.id) for each in slow)
    held = discord.faults.hold(f"POST /channels/({routes})/", times=3)
    learn = server.admin("learn", scope="server")
    await until(lambda: held.hits == 3, "the announcements")
    with closing(sqlite3.connect(bot.data_dir / DATABASE_NAME)) as sql:
        query = "SELECT id FROM channels WHERE shared"
        await until(lambda: sql.execute(query).fetchall(), "the command's own channel")
    await bot.stop(signal.SIGKILL)
    async with stored(bot) as store:
        channels = store.guilds.get(server.guild.id).channels
        assert [each for each in channels if channels[each].shared] == [server.channel.id]
    restrict(server, closed, discord.bot)

    await bot.start()
    await server.until_posted("Learned 254 messages from 5 channels")
    assert "Reading history" not in learn.text
    assert len(announcements(server, server.channel)) == len(announcements(server, waiting)) == 1
    assert not announcements(server, closed)
