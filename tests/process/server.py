"""A server on the stand-in, and the things that tests keep doing in it."""

import asyncio
import re
from time import monotonic

from tests.standin import Upload, until
from tests.standin.waiting import PATIENCE_SECONDS

SECRET_WORD = "quokka"
"""In every message and upload, so that any text in a log is found."""
_SECONDS_BETWEEN_POLLS = 0.05


class Server:
    def __init__(self, discord, *, has_bot=True):
        self.discord = discord
        self.guild = discord.add_guild(has_bot=has_bot)
        self.channel = discord.add_channel(self.guild)
        self.manager = discord.add_member(self.guild, manage_guild=True)
        self.member = discord.add_member(self.guild)
        self.history_route = f"GET /channels/{self.channel.id}/messages$"

    def ask(self, command, *, by=None, where=None, **options):
        channel = where or self.channel
        return self.discord.slash(by or self.member, channel, f"markov {command}", **options)

    def admin(self, command, *, where=None, **options):
        channel = where or self.channel
        return self.discord.slash(self.manager, channel, f"markov-admin {command}", **options)

    def seed(self, word, number=1, *, by=None, where=None):
        """Messages that send no event. Gives their ids."""
        history = (where or self.channel).history
        history.seed((by or self.member, f"{word} {n} {SECRET_WORD}") for n in range(number))
        return list(history.ids[-number:])

    def say(self, word, *, by=None, where=None):
        text = f"{word} {SECRET_WORD}"
        return self.discord.send(by or self.member, where or self.channel, text).id

    def upload(self, name, word):
        file = Upload("file.txt", f"{word} {SECRET_WORD}\n".encode())
        return self.admin("upload", name=name, file=file)

    async def learn(self, **options):
        return await self.admin("learn", **options).wait_for("Learned")

    async def forget(self, member):
        question = await self.ask("privacy forget", by=member).answered()
        return await self.discord.press(member, question, "Forget me").answered()

    async def count(self, word, *, corpus="channel", **options):
        """How often the bot says that a word occurs; None if it refuses to say."""
        reply = await self.ask("freq", kgram=word, corpus=corpus, **options).answered()
        found = re.search(r"occurs ([\d,]+) time", reply.text)
        return found and int(found[1].replace(",", ""))

    async def until_count(self, word, expected, *, seconds=PATIENCE_SECONDS, **options):
        """For work that the bot does in the background, and announces nowhere."""
        deadline = monotonic() + seconds
        while (count := await self.count(word, **options)) != expected:
            assert monotonic() < deadline, f"{word!r} still occurs {count} times, not {expected}"
            await asyncio.sleep(_SECONDS_BETWEEN_POLLS)

    async def until_posted(self, pattern):
        """Waits for a message of the bot's that answers no command, and gives it."""

        def matching():
            posts = self.discord.posts(self.channel)
            own = [each.content for each in posts if "webhook_id" not in each.extra]
            return [content for content in own if re.search(pattern, content)]

        await until(matching, f"a post like {pattern!r}")
        (content,) = matching()
        return content

    async def learn_held(self):
        """Starts a `learn`, and gives it with the fault that is holding its first page back."""
        held = self.discord.faults.hold(self.history_route)
        learn = self.admin("learn")
        await until(lambda: held.hits, "the first page to be asked for")
        return learn, held
