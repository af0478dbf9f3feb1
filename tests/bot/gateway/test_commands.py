"""What simcord accepts but Discord would not, and the ways of answering late."""

import asyncio
import re

import discord
import pytest

from bot.gateway.channels import PERMISSIONS
from bot.gateway.responding import Responder
from bot.registry import COMMANDS
from tests.bot.simulated import answer, refusal, said, simulation


def walk(node):
    yield node
    for option in node.get("options", []):
        yield from walk(option)


async def test_the_declared_commands_are_within_discords_limits(server):
    tree = server.env.bot.tree
    roots = {command.name: command.to_dict(tree) for command in tree.get_commands()}
    menu = roots.pop("Fill in the gaps")
    for root in roots.values():
        nodes = list(walk(root))
        assert sum(len(node["name"] + node["description"]) for node in nodes) <= 8000
        for node in nodes:
            assert re.fullmatch(r"[a-z-]{1,32}", node["name"])
            assert len(node.get("options", [])) <= 25
    # discord.py would shorten these without a word.
    described = [each for command in COMMANDS for each in (command, *command.options)]
    assert all(1 <= len(each.description) <= 100 for each in described)

    assert (roots["markov"]["integration_types"], roots["markov"]["contexts"]) == (
        [0, 1],
        [0, 1, 2],
    )
    assert menu["integration_types"] == [0, 1]
    admin = roots["markov-admin"]
    assert (admin["integration_types"], admin["contexts"]) == ([0], [0])
    assert int(admin["default_member_permissions"]) == discord.Permissions(manage_guild=True).value
    assert not PERMISSIONS.mention_everyone and not PERMISSIONS.administrator


async def test_help_links_the_commands_that_the_member_may_use(server):
    to_manager = said(await server.ask("help", by=server.manager))
    to_member = said(await server.ask("help"))
    for command in COMMANDS[1:]:
        assert f"</{command.path}:" in to_manager
        assert (f"</{command.path}:" in to_member) != command.path.startswith("markov-admin")


async def test_help_links_the_privacy_policy(tmp_path):
    async with simulation(tmp_path, privacy_url="https://example.com/our_policy") as server:
        assert "<https://example.com/our_policy>" in said(await server.ask("help"))


async def test_choices_are_declared(server):
    tree = server.env.bot.tree
    nodes = walk(tree.get_command("markov-admin").get_command("learn").to_dict(tree))
    (scope,) = [node for node in nodes if node["name"] == "scope"]
    assert scope["choices"] == [{"name": each, "value": each} for each in ("channel", "server")]


@pytest.fixture
def always_late(monkeypatch):
    respond = Responder.respond

    async def slowly(work):
        await asyncio.sleep(0.3)
        return await work

    monkeypatch.setattr(Responder, "respond", lambda self, work: respond(self, slowly(work)))


async def test_a_late_answer_fills_the_placeholder(server, always_late):
    result = await server.ask("freq", kgram="th", corpus="hamlet")
    assert "occurs" in result.response.content
    assert not result.response.ephemeral


async def test_a_late_refusal_is_private_and_leaves_nothing_in_public(server, always_late):
    result = await server.ask("freq", kgram="th", next="ab", corpus="hamlet")
    assert "one character" in refusal(result)
    assert result.response is None


async def test_a_late_confirmation_replaces_its_question(learning, always_late):
    question = answer(await learning.ask("privacy forget"))
    await learning.member.click(question, label="Forget me")
    assert question.ephemeral
    assert question.content.startswith("Erased")
    assert not question.components


async def test_no_request_lets_anyone_be_pinged(server, always_late):
    pings = ("pings.txt", b"@everyone <@123> <@&456> " * 9)
    await server.admin("upload", name="own", file=pings, raw=True)
    await server.admin("use", corpus="own")
    assert "everyone" in said(await server.ask("generate", k=9))
    await server.ask("fix", text="@everyone h~llo <@123>")
    await server.ask("generate", corpus="@everyone")
    await server.member.send(server.general, server.guild.me.mention)
    bodies = [
        entry.json.get("data", entry.json)
        for entry in server.env.http_requests
        if isinstance(entry.json, dict)
    ]
    messages = [body for body in bodies if body.get("content")]
    assert len([body for body in messages if "everyone" in body["content"]]) >= 3
    assert all(body["allowed_mentions"] == {"parse": []} for body in messages)
