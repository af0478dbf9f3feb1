"""Answering when Discord is slow, failing or refusing."""

import pytest

from bot.gateway.channels import PERMISSIONS
from bot.storage.folder import DATABASE_NAME
from tests.standin import Upload, until

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def slow_generate(server):
    """A press of Again that must defer, as Discord is slow to give a member's name."""
    server.seed("apple and pear", 50)
    await server.learn()
    first = await server.ask("generate", member=server.member, k=1).answered()
    held = server.discord.faults.hold("GET /guilds/.*/members/")
    again = server.discord.press(server.member, first, "Again")
    await until(lambda: again.bodies, "a deferral")
    return again, held


@pytest.mark.parametrize("status", [429, 503])
async def test_an_answer_is_sent_again(server, status):
    fault = server.discord.faults.fail("POST /interactions/", status=status)
    assert await server.count("rain", corpus="shakespeare") == 1
    assert fault.hits


@pytest.mark.parametrize("status", [429, 500, 503])
async def test_a_late_answer_is_sent_again(server, status):
    again, held = await slow_generate(server)
    fault = server.discord.faults.fail("PATCH /webhooks/", status=status)
    held.end()
    await again.wait_for("Bot imitation")
    assert fault.hits


@pytest.mark.parametrize("status", [429, 503])
async def test_an_answer_to_a_mention_is_sent_again(server, status):
    fault = server.discord.faults.fail("POST /channels/", status=status)
    server.say(f"<@{server.discord.bot.id}>")
    await server.until_posted(r"\w")
    assert fault.hits


async def test_an_answer_to_a_mention_fits_however_long_its_emoji_are(server):
    # No emoji comes twice, so there is one way to write this line, and it is long.
    line = "".join(f"<:{'a' * 32}:{10**18 + n}>" for n in range(100))
    await server.admin("upload", name="faces", file=Upload("f.txt", line.encode())).answered()
    await server.admin("use", corpus="faces", k=2).wait_for("I now speak")
    server.say(f"<@{server.discord.bot.id}>")
    assert (await server.until_posted("<:")).endswith(">…")


async def test_a_long_answer_is_cut_where_embeds_and_files_are_denied(server):
    discord = server.discord
    discord.set_overwrite(server.channel, server.guild, embed_links=False, attach_files=False)
    first = await server.ask("generate", length=2000).wait_for("I need Embed Links")
    more = await discord.press(server.member, first, "Continue").wait_for("I need Embed Links")
    fixed = await server.ask("fix", text="*" * 3000 + "r~in").wait_for("I need Attach Files")
    for body in first.bodies + more.bodies + fixed.bodies:
        message = body.get("data", body)
        assert not message.get("embeds") and not message.get("attachments")


async def test_the_invite_is_enough_for_long_answers(server):
    server.guild.roles[server.guild.id] = PERMISSIONS
    embedded = await server.ask("generate", length=2000).answered()
    assert all(each.extra["embeds"] for each in embedded.messages.values())
    await server.ask("fix", text="*" * 3000 + "r~in").wait_for("as a file")


async def test_an_automod_refusal_is_explained_in_private(server):
    server.discord.faults.automod("POST /interactions/")
    reply = await server.ask("generate").wait_for("AutoMod refused")
    assert reply.private


async def test_an_automod_refusal_of_a_late_answer_leaves_nothing_in_public(server):
    again, held = await slow_generate(server)
    server.discord.faults.automod()
    held.end()
    await again.wait_for("AutoMod refused")
    await until(lambda: again.private, "the placeholder to go")


async def test_an_automod_refusal_of_a_post_is_logged_and_not_tried_again(server, shared):
    fault = server.discord.faults.automod(times=2)
    server.say(f"<@{server.discord.bot.id}>")
    await shared[1].wait_for_log(f"Could not post in channel {server.channel.id}: .* 200000")
    assert fault.hits == 1


async def test_an_interaction_that_discord_has_given_up_on_is_only_logged(server, shared):
    discord, bot = server.discord, shared[1]
    discord.faults.fail("POST /interactions/", status=404, code=10062, times=2)
    server.ask("help")
    await bot.wait_for_log("Could not answer an interaction: HTTP 404, code 10062")
    discord.autocomplete(server.member, server.channel, "markov generate", corpus="ham")
    await bot.wait_for_log("autocomplete.*HTTP 404, code 10062")
    again = discord.autocomplete(server.member, server.channel, "markov generate", corpus="ham")
    assert (await again.answered()).choices == ["hamlet"]


async def test_a_dead_attachment_link_spares_the_corpus_it_was_to_replace(server):
    await server.upload("lore", "apple").wait_for("Added")
    replacing = server.upload("lore", "pear")
    server.discord.uploads.clear()
    await replacing.wait_for("could not download .* send it again")
    assert await server.count("apple", corpus="lore") == 1


async def test_a_user_install_answers_and_stores_nothing_in_a_strange_server(server, shared):
    stage, bot = shared
    strange = stage.server(has_bot=False)
    await server.ask("privacy show").answered()  # Waits for what earlier tests left to store.
    files = [bot.data_dir / f"{DATABASE_NAME}{suffix}" for suffix in ("", "-wal")]
    before = [path.read_bytes() for path in files]

    assert await strange.count("rain", corpus="shakespeare") == 1
    await strange.ask("generate").wait_for("seed")
    for refused in (
        strange.ask("privacy mimic", allow=True),
        strange.ask("privacy forget"),
        strange.admin("learn"),
        strange.upload("lore", "apple"),
    ):
        await refused.wait_for("only in a server that has added me")
    assert [path.read_bytes() for path in files] == before


async def test_a_direct_message_is_answered_from_the_bundled_corpora(server):
    direct = server.discord.add_direct_messages(server.member)
    reply = await server.ask("fix", where=direct, text="the worst of t~mes").answered()
    assert "the worst of t**i**mes" in reply.text


async def test_an_answer_to_a_mention_is_a_reply_that_pings_no_one(server):
    mention = server.say(f"<@{server.discord.bot.id}>")
    await server.until_posted(r"\w")
    (answer,) = server.discord.posts(server.channel)
    assert answer.extra["message_reference"]["message_id"] == str(mention)
    line = f"POST /channels/{server.channel.id}/messages"
    (body,) = [each.body for each in server.discord.requests if each.line == line]
    assert body["allowed_mentions"] == {"parse": []}


@pytest.mark.parametrize("obstacle", ["deleted", "no history"])
async def test_a_mention_that_cannot_be_replied_to_is_answered_all_the_same(server, obstacle):
    discord = server.discord
    if obstacle == "no history":
        discord.set_overwrite(server.channel, discord.bot, read_message_history=False)
    mention = server.say(f"<@{discord.bot.id}>")
    if obstacle == "deleted":
        discord.delete(server.channel, mention)
    await server.until_posted(r"\w")


async def test_added_without_the_bot_scope_it_gives_the_invite_link(server, shared):
    without = shared[0].server(has_bot=False)
    without.guild.has_commands = True
    await without.admin("learn").wait_for(r"<https://discord\.com/oauth2/\S+scope=bot\S+>")


async def test_a_forwarded_message_is_repaired(server):
    discord = server.discord
    snapshot = {"type": 0, "content": "the worst of t~mes", "embeds": [], "attachments": []}
    snapshot |= {"timestamp": "2024-01-01T00:00:00+00:00", "edited_timestamp": None}
    origin = {"type": 1, "channel_id": str(server.channel.id), "message_id": "1"}
    fields = {"message_snapshots": [{"message": snapshot}], "message_reference": origin}
    forward = discord.send(server.member, server.channel, "", **fields)
    menu = discord.context_menu(server.member, server.channel, "Fill in the gaps", forward)
    await menu.wait_for(r"the worst of t\*\*i\*\*mes")


async def test_commands_are_clickable_in_the_bots_wording_and_not_in_a_members(server):
    (admin,) = [each for each in server.discord.commands if each["name"] == "markov-admin"]
    refusal = await server.ask("generate", corpus="channel").answered()
    assert f"</markov-admin learn:{admin['id']}>" in refusal.text
    quoted = await server.ask("fix", text="/markov-admin reset the r~in").answered()
    assert "/markov-admin reset" in quoted.text and admin["id"] not in quoted.text
