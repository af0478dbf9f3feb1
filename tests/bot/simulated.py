"""The real client in a simulated server. Nothing else in the tests imports simcord."""

import re
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace

import discord
import simcord
from simcord.backend.models import Overwrite

from bot.gateway.client import MarkovClient
from bot.gateway.rendering import text_of
from bot.settings import Settings
from bot.storage.cipher import new_key
from bot.storage.folder import open_store


class _Client(MarkovClient):
    content_intent = True

    def has_content_intent(self):
        return self.content_intent  # simcord's application has no flags.


class Server:
    """A server with #general, a manager and two members."""

    def __init__(self, env, name="server"):
        self.env, self.backend = env, env.backend
        self.guild = env.create_guild(name)
        self.general = self.guild.create_text_channel("general")
        role = self.guild.create_role(
            "managers", permissions=discord.Permissions(administrator=True)
        )
        self.manager = self.guild.add_member(env.create_user("manager"), roles=[role])
        self.member = self.guild.add_member(env.create_user("member"))
        self.other = self.guild.add_member(env.create_user("other"))

    async def ask(self, command, *, by=None, where=None, **options):
        actor = by or self.member
        return await actor.slash(where or self.general, f"markov {command}", **options)

    async def admin(self, command, *, where=None, **options):
        return await self.manager.slash(where or self.general, f"markov-admin {command}", **options)

    async def upload(self, content, name="own", suffix="txt"):
        data = content.encode() if isinstance(content, str) else content
        return await self.admin("upload", name=name, file=(f"file.{suffix}", data))

    async def seed(self, *texts, by=None, where=None):
        """Messages sent much faster than `send` can."""
        channel, author = where or self.general, by or self.member
        messages = [self.backend.create_message(channel.id, author.id, text) for text in texts]
        await self.env.settle()
        return messages

    async def count(self, kgram, **options):
        reply = said(await self.ask("freq", kgram=kgram, **options))
        return int(re.search(r"occurs ([\d,]+) time", reply)[1].replace(",", ""))

    async def thread(self, parent=None, *, private=False):
        made = self.backend.create_thread(
            (parent or self.general).id, "thread", self.member.id, type=12 if private else 11
        )
        await self.env.settle()
        return simcord.ChannelHandle(self.env, self.guild, made)

    async def deny(self, who, *, where=None, **permissions):
        denied = discord.Permissions(**permissions).value
        overwrite = Overwrite(target_id=who.id, type=1, deny=denied)
        self.backend.set_overwrite((where or self.general).id, overwrite)
        await self.env.settle()


class Simulation:
    def __init__(self, settings):
        self.settings = settings
        self.env = None
        self._open = AsyncExitStack()

    async def client(self, *, content_intent=True):
        await self.stop()
        store = self.store = await self._open.enter_async_context(open_store(self.settings))
        client = _Client(self.settings, store)
        client.content_intent = content_intent
        self._open.push_async_callback(client.app.close)
        return client

    async def stop(self):
        await self._open.aclose()

    @asynccontextmanager
    async def down(self, **options):
        """What happens inside is never heard of by the bot, which then starts afresh."""
        await self.env.settle()
        heard, self.env.backend.subscribers = self.env.backend.subscribers, []
        yield
        self.env.backend.subscribers = heard
        client = await self.client(**options)
        await self.env.restart_bot(client)
        for guild in client.guilds:  # simcord's start-up is too quick for discord.py to send these.
            with self.env._bot_scope():
                client.dispatch("guild_available", guild)
        await self.env.settle()

    async def restart(self, **options):
        async with self.down(**options):
            pass

    def files(self):
        paths = self.settings.data_dir.glob("markov*")
        return b"".join(path.read_bytes() for path in paths if path.suffix != ".sqlite3-shm")


@asynccontextmanager
async def simulation(folder, *, content_intent=True, **settings):
    defaults = Settings(folder, secret_key=new_key(), shard_count=1, recheck_seconds=1000)
    simulated = Simulation(replace(defaults, **settings))
    try:
        client = await simulated.client(content_intent=content_intent)
        # `simcord.run` must end in the context that it began in, which a fixture's does not.
        env = simulated.env = simcord.Env(client, settle_timeout=60)
        await env.start()
        try:
            server = Server(env)
            server.bot = simulated
            await env.settle()
            yield server
        finally:
            await env.shutdown()
        env.raise_errors()
    finally:
        await simulated.stop()


def answer(result):
    """The message that a member ends up seeing."""
    return result.followups[-1] if result.followups else result.response


def said(result):
    message = answer(result)
    return message.content or message.embeds[0].description


def written(result):
    """Generated text, without escapes or footnote."""
    return text_of(answer(result).message)


def refusal(result):
    assert answer(result).ephemeral
    return said(result)
