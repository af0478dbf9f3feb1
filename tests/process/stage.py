"""The stand-in with its bot processes, and what must hold of them in every test."""

import os
import re
from contextlib import AsyncExitStack, asynccontextmanager

import pytest

from bot.storage.cipher import new_key
from tests.process.server import SECRET_WORD, Server
from tests.standin import BotProcess, StandIn

needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and file modes")


class Stage:
    def __init__(self, discord, corpora_dir, stack):
        self.discord, self.key = discord, new_key()
        self._corpora_dir, self._stack = corpora_dir, stack
        self._bots = []
        self._secrets = {discord.token, self.key, SECRET_WORD}

    async def bot(self, *, shard_ids=None, own_group=False, **env):
        """A process that is not started yet. Its default corpora are tiny."""
        env = {
            "MARKOV_SECRET_KEY": self.key,
            "MARKOV_CORPORA_DIR": str(self._corpora_dir),
            # Far off, so that no slow recheck does what a test expects of something else.
            "MARKOV_RECHECK_SECONDS": "3600",
        } | env
        bot = BotProcess(self.discord, env=env, shard_ids=shard_ids, own_group=own_group)
        self._bots.append(await self._stack.enter_async_context(bot))
        return bot

    async def started(self, **options):
        bot = await self.bot(**options)
        await bot.start()
        return bot

    def server(self, **options):
        return Server(self.discord, **options)

    def check(self):
        assert not self.discord.rejected
        for bot in self._bots:
            log = bot.log
            assert not re.search(r'Traceback|File ".*", line|Warning:|never retrieved', log), log
            given = {bot.env.get("DISCORD_TOKEN"), bot.env.get("MARKOV_SECRET_KEY")} - {None}
            for secret in self._secrets | given | set(self.discord.interactions):
                assert secret not in log
            assert not re.search("[0-9a-f]{64}", log), "a key that the bot made is in the log"


@asynccontextmanager
async def staged(corpora_dir):
    async with StandIn() as discord, AsyncExitStack() as stack:
        stage = Stage(discord, corpora_dir, stack)
        yield stage
        stage.check()
