"""Each fault gives one message with its remedy, and its exit code."""

import os
import re
import signal

import pytest

from bot.errors import ExitCode
from bot.settings import Settings
from bot.storage.cipher import new_key
from bot.storage.folder import DATABASE_NAME, open_store
from tests.process.stage import needs_posix

_ROUTINE_LINE = re.compile(r"\S+ \S+ INFO ")


async def refusal(bot, code):
    """The one thing, besides routine log lines, that the process says before it exits."""
    bot.launch()
    assert await bot.exit_code() == code
    (message,) = [line for line in bot.latest_log.splitlines() if not _ROUTINE_LINE.match(line)]
    return message


async def offline_refusal(stage, bot, code):
    """The same, for a fault that is found without Discord, and so by `--check` too."""
    requests = len(stage.discord.requests)
    message = await refusal(bot, code)
    bot.launch("--check")
    assert await bot.exit_code() == code
    assert bot.latest_log.splitlines()[-1].split()[:3] == message.split()[:3]
    assert len(stage.discord.requests) == requests
    return message


async def test_a_bad_token(stage):
    bot = await stage.bot(DISCORD_TOKEN="revoked.long.ago")
    assert "Reset Token" in await refusal(bot, ExitCode.BAD_TOKEN)
    assert len(stage.discord.requests) == 1


async def test_no_token_and_no_terminal(stage):
    bot = await stage.bot(DISCORD_TOKEN=None)
    bot.launch()
    assert await bot.exit_code() == ExitCode.BAD_TOKEN
    assert "Reset Token" in bot.log


async def test_a_bad_setting(stage):
    bot = await stage.bot(MARKOV_MEMORY_MB="lots")
    assert "MARKOV_MEMORY_MB must be" in await offline_refusal(stage, bot, ExitCode.BAD_SETTING)


@pytest.mark.parametrize(
    ("close_code", "exit_code", "remedy"),
    [
        (4004, ExitCode.BAD_TOKEN, "Reset Token"),
        (4011, ExitCode.BAD_SETTING, "MARKOV_SHARD_COUNT"),
        (4014, ExitCode.INTENT_OFF, "Message Content intent"),
    ],
)
async def test_a_refusal_by_the_gateway(stage, close_code, exit_code, remedy):
    stage.discord.gateway.refuse_with = close_code
    assert remedy in await refusal(await stage.bot(), exit_code)
    assert stage.discord.gateway.identifies == 1


async def test_the_intent_switched_off_while_running(stage):
    bot = await stage.started()
    await stage.discord.gateway.drop(4014)
    assert await bot.exit_code() == ExitCode.INTENT_OFF
    assert stage.discord.gateway.identifies == 1


async def test_a_file_where_the_data_folder_should_be(stage):
    bot = await stage.bot()
    bot.data_dir.touch()
    assert "Cannot write to" in await offline_refusal(stage, bot, ExitCode.DATA_UNUSABLE)


@needs_posix
@pytest.mark.skipif(os.name == "posix" and os.geteuid() == 0, reason="root may write anywhere")
async def test_a_read_only_data_folder(stage):
    bot = await stage.bot()
    bot.data_dir.mkdir(mode=0o500)
    assert "permissions" in await offline_refusal(stage, bot, ExitCode.DATA_UNUSABLE)


async def test_data_that_is_in_use_or_not_this_bots_is_refused_and_left_whole(stage):
    discord, server = stage.discord, stage.server()
    bot = await stage.started()
    await server.upload("lore", "apple").wait_for("Added")
    second = await stage.bot(MARKOV_DATA_DIR=str(bot.data_dir))
    assert "already running" in await offline_refusal(stage, second, ExitCode.ALREADY_RUNNING)
    await bot.kill()

    second.env["MARKOV_SECRET_KEY"] = new_key()
    assert "not the key" in await offline_refusal(stage, second, ExitCode.WRONG_KEY)

    # Another application is in none of these servers, and would erase them all.
    discord.bot.id += 1
    assert "another Discord application" in await refusal(bot, ExitCode.DATA_MISMATCH)
    assert discord.gateway.identifies == 1
    discord.bot.id -= 1

    await bot.start()
    assert await server.count("apple", corpus="lore") == 1


async def test_a_damaged_database(stage):
    bot = await stage.bot()
    async with open_store(Settings(bot.data_dir, secret_key=stage.key)):
        pass
    path = bot.data_dir / DATABASE_NAME
    sound = path.read_bytes()
    path.write_bytes(damaged := sound[:8192] + b"\xff" * (len(sound) - 8192))
    assert "is damaged" in await offline_refusal(stage, bot, ExitCode.DATA_UNUSABLE)
    assert path.read_bytes() == damaged


@needs_posix
async def test_the_pause_after_a_fault_can_be_cut_short(stage):
    bot = await stage.bot(DISCORD_TOKEN="revoked.long.ago")
    bot.launch("--pause-on-fault")
    await bot.wait_for_log("Reset Token")
    assert await bot.stop(signal.SIGTERM) == ExitCode.BAD_TOKEN
