"""A new bot in a new server."""

import re
from urllib.parse import parse_qs, urlsplit

from discord import Permissions


async def test_a_token_is_all_it_takes_to_answer_on_the_bundled_corpora(stage):
    server = stage.server()
    bot = await stage.started(MARKOV_CORPORA_DIR=None, MARKOV_SECRET_KEY=None)

    generate = await server.ask("generate", k=3, length=300, corpus="shakespeare").answered()
    text, _, footnote = generate.text.rpartition("\n-# ")
    assert len(re.sub(r"\\(.)", r"\1", text)) == 300
    assert footnote.startswith("shakespeare · k=3 · seed ")

    noisy = "it w~s th~ bes~ of tim~s, i~ was ~he wo~st of~times."
    fix = await server.ask("fix", k=4, text=noisy).answered()
    assert "it was the best of times, it was the worst of times." in re.sub("[*_`]", "", fix.text)

    freq = await server.ask("freq", kgram="th").answered()
    assert re.match(r'"th" occurs \d{2,3},\d{3} times in shakespeare\n```\ne +█', freq.text)
    assert not (generate.private or fix.private or freq.private)

    synced = {command["name"] for command in stage.discord.commands}
    assert synced == {"markov", "markov-admin", "Fill in the gaps"}
    invite = parse_qs(urlsplit(re.search(r"https://\S+", bot.log)[0]).query)
    assert invite["client_id"] == [str(stage.discord.bot.id)]
    assert invite["scope"] == ["bot applications.commands"]
    granted = {name for name, on in Permissions(int(invite["permissions"][0])) if on}
    sending = {"send_messages", "send_messages_in_threads", "embed_links", "attach_files"}
    assert granted == {"read_messages", "read_message_history", *sending}


async def test_only_what_the_application_has_is_asked_for(stage):
    discord, server = stage.discord, stage.server()
    bot = await stage.bot(MARKOV_SECRET_KEY=None)
    (bot.cwd / ".env").touch()
    await bot.start()
    assert discord.gateway.sessions[0].intents.message_content
    assert [0, 1] in [command["integration_types"] for command in discord.commands]
    server.seed("apple")
    sticker = {"id": "1", "name": "wave", "format_type": 1}
    discord.send(server.member, server.channel, "apple and a sticker", sticker_items=[sticker])
    (deleted,) = server.seed("pear")
    await server.learn()

    await bot.kill()
    discord.message_content = discord.user_installs = False
    discord.delete(server.channel, deleted)
    await bot.start()
    assert not discord.gateway.sessions[0].intents.message_content
    assert all(command["integration_types"] == [0] for command in discord.commands)
    await server.admin("learn").wait_for("Message Content intent is off")
    # Text that now comes empty was not edited away.
    await server.until_count("pear", 0)
    assert await server.count("apple") == 2


async def test_commands_are_synced_for_servers_alone_if_more_is_refused(stage):
    stage.discord.faults.fail("PUT .*/commands", status=400, code=50035)
    await stage.started()
    assert all(command["integration_types"] == [0] for command in stage.discord.commands)


async def test_the_entry_point_command_of_an_activity_is_kept(stage):
    launch = {"id": "5", "type": 4, "name": "launch", "description": "Play", "handler": 2}
    stage.discord.commands = [launch]
    await stage.started()
    commands = {each["name"]: each for each in stage.discord.commands}
    assert launch.items() <= commands["launch"].items()
    assert commands["markov"]["integration_types"] == [0, 1]


async def test_any_other_refusal_of_the_commands_ends_with_its_cause(stage):
    stage.discord.faults.fail("PUT .*/commands", status=400, code=30034, times=9)
    bot = await stage.bot()
    bot.launch()
    assert await bot.exit_code() == 9
    assert re.search("refused the bot's commands.*30034.*Injected fault", bot.log)


async def test_login_and_sync_outlast_rate_limits_and_server_errors(stage):
    server, fail = stage.server(), stage.discord.faults.fail
    faults = [
        fail(route, status=status)
        for route, statuses in [
            ("GET /users/@me", (429, 503)),
            ("PUT .*/commands", (429, 502, 503)),
            ("GET /gateway/bot", (429,)),
        ]
        for status in statuses
    ]
    await stage.started()
    assert all(fault.hits for fault in faults)
    assert await server.count("rain", corpus="shakespeare") == 1
    assert stage.discord.gateway.identifies == 1


async def test_the_last_of_the_days_logins_are_left_alone(stage):
    stage.discord.logins_left = 10
    bot = await stage.bot()
    bot.launch()
    await bot.wait_for_log("Waiting 60 minutes")
    await bot.stop()
    assert stage.discord.gateway.identifies == 0
