"""Kills at random moments. For a long run: `TEST_KILLS=200 pytest tests/process/test_kills.py`."""

import asyncio
import json
import os
from collections import Counter
from contextlib import suppress
from itertools import count
from random import Random

from tests.process.server import SECRET_WORD
from tests.process.stored import stored, texts
from tests.standin import Upload, until

_KILLS = int(os.environ.get("TEST_KILLS", "4"))
_SEED = int(os.environ.get("TEST_KILL_SEED", "0"))
_MOST_REQUESTS_BEFORE_A_KILL = 120
_LINES_A_MEMBER = 300


class Round:
    """Keeps a server busy, and notes what the bot has confirmed and what it was only asked."""

    def __init__(self, server, rng):
        self.server, self.rng = server, rng
        discord = server.discord
        self.leavers = [discord.add_member(server.guild) for _ in range(5)]
        self.authors = [server.member, *self.leavers]
        self.history = {each: server.seed("apple", 150, by=each) for each in self.authors}
        self.asked_to_forget, self.forgotten = set(), set()
        self.learn = None
        self.kept, self.erased = set(), set()
        # The versions that each corpus may be at. None stands for absent.
        self.versions = {"first": {None}, "second": {None}}

    def work(self):
        return [self._learn_and_talk(), self._upload(), self._forget()]

    async def _learn_and_talk(self):
        server = self.server
        self.learn, held = await server.learn_held()
        held.end()
        for number in count():
            word = f"pear{number}x"
            message = server.say(word)
            assert await server.count(word) == 1
            if self.rng.random() < 0.5:
                self.kept.add(message)
            else:
                server.discord.delete(server.channel, message)
                assert await server.count(word) == 0
                self.erased.add(message)

    async def _upload(self):
        for number in count():
            name = self.rng.choice(list(self.versions))
            if None not in self.versions[name] and self.rng.random() < 0.3:
                version, asked = None, self.server.admin("remove", name=name)
            else:
                version, file = number, self._export(number)
                asked = self.server.admin("upload", name=name, file=file)
            self.versions[name].add(version)
            await asked.wait_for("Added|Replaced|Erased")
            self.versions[name] = {version}

    async def _forget(self):
        for leaver in self.leavers:
            for _ in range(self.rng.randrange(6)):
                await self.server.ask("privacy show", by=leaver).answered()
            self.asked_to_forget.add(leaver)
            assert (await self.server.forget(leaver)).text.startswith("Erased")
            self.forgotten.add(leaver)

    def _export(self, version):
        messages = [
            {"type": "Default", "author": {"id": str(each.id)}, "content": line}
            for each in self.authors
            for line in _lines(version, each)
        ]
        return Upload("export.json", json.dumps({"messages": messages}).encode())

    async def check(self, store):
        guild_id = self.server.guild.id
        guild, found = store.guilds.get(guild_id), await texts(store, self.server.channel)
        out = {each for each in self.authors if guild.has_opted_out(each.id)}
        assert self.forgotten <= out <= self.asked_to_forget
        assert self.kept <= found.keys()
        assert not self.erased & found.keys()
        assert await store.messages.count(self.server.channel.id) == len(found)
        for author, ids in self.history.items():
            if author in out:
                assert not found.keys() & ids
            elif self.learn and "Learned" in self.learn.text:
                assert found.keys() >= set(ids)
        for name, versions in self.versions.items():
            if name not in guild.corpora:
                assert None in versions
                continue
            parts = [part async for part in store.uploads.parts(guild_id, name)]
            lines = Counter("".join(parts).splitlines())
            staying = [each for each in self.authors if each not in out]
            assert any(
                lines == Counter(line for each in staying for line in _lines(version, each))
                for version in versions - {None}
            )


def _lines(version, author):
    return [f"v{version} {author.name} {n} {SECRET_WORD}" for n in range(_LINES_A_MEMBER)]


async def kill_during(work, bot, discord, rng):
    """Counting requests, not seconds, reaches as far into the work on a slow machine."""
    goal = len(discord.requests) + rng.randint(1, _MOST_REQUESTS_BEFORE_A_KILL)
    delay = rng.uniform(0, 0.02)
    tasks = [asyncio.create_task(each) for each in work]
    try:
        await until(
            lambda: len(discord.requests) >= goal or any(t.done() and t.exception() for t in tasks),
            "the moment to kill",
        )
        await asyncio.sleep(delay)
        assert bot.running
        await bot.kill()
    finally:
        for task in tasks:
            task.cancel()
        for task in tasks:
            with suppress(asyncio.CancelledError):
                await task
        discord.faults.clear()


async def test_a_kill_loses_nothing_confirmed_and_brings_back_nothing_erased(stage):
    discord, rng, rounds = stage.discord, Random(_SEED), []
    bot = await stage.started()
    for _ in range(_KILLS):
        rounds.append(latest := Round(stage.server(), Random(rng.random())))
        await kill_during(latest.work(), bot, discord, rng)
        async with stored(bot) as store:
            for each in rounds:
                await each.check(store)
            guild = store.guilds.get(latest.server.guild.id)

        await bot.start()
        if guild.channel(latest.server.channel.id).learning:
            staying = [ids for by, ids in latest.history.items() if not guild.has_opted_out(by.id)]
            await latest.server.until_count("apple", sum(map(len, staying)))
        # Each server goes through three kills; after that its erasure is part of the work.
        if len(rounds) == 3:
            discord.remove_bot(rounds.pop(0).server.guild)
