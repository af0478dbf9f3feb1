def posts(server):
    history = server.general.history()
    return [each.content for each in history if each.author.bot and not each.interaction_metadata]


async def test_silent_by_default_but_answers_mentions_and_replies(server):
    await server.admin("use", corpus="hamlet")
    await server.member.send(server.general, "anyone here?")
    assert posts(server) == []
    await server.member.send(server.general, f"{server.guild.me.mention} what of the skull?")
    assert "skull" in posts(server)[0]
    await server.member.send(server.general, "and Denmark?", reply_to=server.general.last_message)
    assert "Denmark" in posts(server)[1]


async def test_chatter_keeps_its_cooldown_and_outlives_a_restart(server):
    await server.admin("use", corpus="hamlet")
    await server.admin("chatter", chance=100)
    await server.bot.restart()
    for _ in range(3):
        await server.member.send(server.general, "hello")
    assert len(posts(server)) == 1
    await server.admin("chatter", chance=100, cooldown=0)
    await server.member.send(server.general, "hello")
    await server.admin("chatter", chance=0)
    await server.member.send(server.general, "hello")
    assert len(posts(server)) == 2


async def test_bots_are_never_answered(server):
    await server.admin("chatter", chance=100, cooldown=0)
    robot = server.guild.add_member(server.env.create_user("robot", bot=True))
    await robot.send(server.general, f"{server.guild.me.mention} hello")
    assert [each.author.id for each in server.general.history()][-1] == robot.id


async def test_history_is_not_spoken_to_those_who_may_not_read_it(learning):
    await learning.seed("the password is swordfish", by=learning.other)
    await learning.deny(learning.member, read_message_history=True)
    await learning.member.send(learning.general, f"{learning.guild.me.mention} password")
    (post,) = posts(learning)
    assert "Read Message History" in post


async def answered(server, channel, text):
    await server.member.send(channel, text)
    return channel.last_message.author.bot


async def test_mentions_false_is_silence_until_it_is_undone(server):
    mention = f"{server.guild.me.mention} the skull"
    await server.admin("use", corpus="hamlet")
    await server.admin("chatter", chance=100, cooldown=0)
    await server.admin("chatter", mentions=False)
    assert not await answered(server, server.general, mention)
    assert not await answered(server, server.general, "hello")
    await server.admin("chatter", mentions=True)
    assert await answered(server, server.general, mention)


async def test_the_servers_setting_spares_a_silenced_channel_and_off_holds_everywhere(server):
    quiet, own = (server.guild.create_text_channel(name) for name in ("quiet", "own"))
    await server.admin("chatter", where=quiet, mentions=False)
    await server.admin("chatter", where=own, chance=100, cooldown=0)
    await server.admin("chatter", chance=100, cooldown=0, scope="server")
    later = server.guild.create_text_channel("later")
    channels = quiet, own, later
    assert [await answered(server, each, "hello") for each in channels] == [False, True, True]
    await server.admin("chatter", chance=0, scope="server")
    assert [await answered(server, each, "hello") for each in channels] == [False] * 3
    await server.admin("chatter", mentions=False, scope="server")
    assert not await answered(server, own, server.guild.me.mention)


async def test_chatter_leaves_other_bots_commands_alone(server):
    await server.admin("use", corpus="hamlet")
    await server.admin("chatter", chance=100, cooldown=0)
    assert not await answered(server, server.general, "!rank")
