"""The bot's tests lean on the stand-in to refuse things; these show that it does."""

import os
import subprocess
import sys

import aiohttp
import pytest

from tests.standin import BotProcess, StandIn, limits
from tests.standin.errors import ApiError
from tests.standin.process import SITE_DIR


@pytest.fixture
async def discord():
    async with StandIn() as standin:
        yield standin


@pytest.fixture
def channel(discord):
    channel = discord.add_channel(discord.add_guild())
    channel.history.seed((channel.guild.owner, str(number)) for number in range(10))
    return channel


async def read_history(discord, channel, **query):
    """The page's contents, or the error's status and code."""
    url = f"{discord.url}/api/v10/channels/{channel.id}/messages"
    headers = {"Authorization": f"Bot {discord.token}"}
    async with aiohttp.request("GET", url, params=query, headers=headers) as response:
        body = await response.json()
    return [each["content"] for each in body] if response.ok else (response.status, body["code"])


async def test_history_pages_are_newest_first(discord, channel):
    middle = channel.history.ids[5]
    assert await read_history(discord, channel, limit=2) == ["9", "8"]
    assert await read_history(discord, channel, limit=2, before=middle) == ["4", "3"]
    assert await read_history(discord, channel, limit=2, after=middle) == ["7", "6"]


async def test_history_is_withheld_as_discord_withholds_it(discord, channel):
    discord.message_content = False
    assert await read_history(discord, channel, limit=2) == ["", ""]
    discord.set_overwrite(channel, channel.guild, read_message_history=False)
    assert await read_history(discord, channel) == []
    discord.set_overwrite(channel, discord.bot, view_channel=False)
    assert await read_history(discord, channel) == (403, 50001)
    discord.delete_channel(channel)
    assert await read_history(discord, channel) == (404, 10003)


async def test_a_fault_strikes_as_often_as_asked(discord, channel):
    discord.faults.fail("GET .*/messages", status=503)
    assert await read_history(discord, channel, limit=1) == (503, 0)
    assert await read_history(discord, channel, limit=1) == ["9"]


@pytest.mark.parametrize(
    ("most", "body"),
    [
        (2000, lambda n: {"content": "x" * n}),
        (4096, lambda n: {"embeds": [{"description": "x" * n}]}),
        (3000, lambda n: {"embeds": [{"description": "x" * n}] * 2}),
        (25, lambda n: {"embeds": [{"fields": [{"name": "x", "value": "x"}] * n}]}),
        (100, lambda n: {"components": [{"components": [{"custom_id": "x" * n}]}]}),
    ],
)
def test_a_message_may_reach_a_limit_but_not_pass_it(most, body):
    limits.check_message(body(most))
    with pytest.raises(ApiError):
        limits.check_message(body(most + 1))


def test_a_blank_message_is_refused():
    with pytest.raises(ApiError, match="empty"):
        limits.check_message({"content": " \n"})


async def test_the_child_refuses_other_addresses(discord):
    # Only the audit event is raised: no socket is opened.
    code = "import sys; sys.audit('socket.connect', None, ('elsewhere.invalid', 443))"
    async with BotProcess(discord, arguments=["-c", code]) as child:
        child.launch()
        assert await child.exit_code() == 1
        assert "Only the stand-in may be reached" in child.log


def test_the_child_exits_if_it_cannot_be_redirected():
    env = os.environ | {"PYTHONPATH": str(SITE_DIR)}
    child = subprocess.run([sys.executable, "-c", "print('ran')"], env=env, capture_output=True)
    assert (child.returncode, child.stdout) == (70, b"")
