"""The bot without Discord: real storage and models over a channel held in a list."""

from contextlib import asynccontextmanager
from itertools import count

from bot.app import App
from bot.chat import Member, Message, Place
from bot.console.rendering import render
from bot.console.session import ConsoleChat
from bot.framework.request import Attachment
from bot.models.keys import History
from bot.models.workers import Asker, Workers
from bot.registry import ACTIONS, COMMANDS
from bot.storage.folder import open_store

HERE = Place(1, 1, 1)


def file_of(text, name="file.txt"):
    async def read():
        return text.encode()

    return Attachment(name, len(text.encode()), read)


class Channel(ConsoleChat):
    def __init__(self):
        self.posts, self.ids, self.app = [], count(1), None
        self.during_fetch = None
        super().__init__(self.posts.append)

    async def page(self, place, before):
        page = await super().page(place, before)
        overtake, self.during_fetch = self.during_fetch, None
        if overtake:
            await overtake()
        return page

    def send(self, text, author=1):
        message = Message(next(self.ids), author, text)
        self.messages.append(message)
        if self.app:
            self.app.learning.listener.said(HERE, message)
        return message

    def edit(self, message, text):
        edited = Message(message.id, message.author_id, text)
        self.messages[self.messages.index(message)] = edited
        if self.app:
            self.app.learning.listener.edited(HERE.guild_id, HERE.id, edited)

    def delete(self, message):
        self.messages.remove(message)
        if self.app:
            self.app.learning.listener.deleted(HERE.guild_id, HERE.id, [message.id])

    def request(self, member=1):
        async def show(reply):
            self.posts.append(reply)
            return True

        return self.app.request(
            next(self.ids),
            Member(member, "member"),
            HERE,
            may_read_history=True,
            may_moderate=True,
            may_manage=True,
            show=show,
        )

    async def run(self, path, member=1, **values):
        (command,) = [each for each in COMMANDS if each.path == path]
        reply = await self.app.run(command, self.request(member), values)
        return render(reply or self.posts[-1], colour=False)

    async def press(self, action, member=1, payload="", text=""):
        return await self.app.press(ACTIONS[action], self.request(member), payload, text)

    async def consult(self, work, author=None):
        key = History(HERE.guild_id, frozenset([HERE.channel_id]), author)
        return await self.app.runner.ask(
            Asker(0, HERE.guild_id), [key], lambda d: work(d.sources[0])
        )

    async def count(self, text, author=None):
        return await self.consult(lambda source: source.count(text), author)

    @asynccontextmanager
    async def running(self, settings, **options):
        async with open_store(settings) as store:
            self.app = App(settings, store, self, Workers(), **options)
            try:
                yield self
            finally:
                await self.app.close()
                self.app = None
