"""Random lives of a channel, with every count compared to a naive recount."""

import asyncio
import tempfile
from collections import Counter
from contextlib import AsyncExitStack
from pathlib import Path

from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule

from bot.models.keys import Shared
from bot.models.workers import Asker
from bot.settings import Settings
from bot.storage.cipher import new_key
from tests.bot.harness import HERE, Channel

AUTHORS = st.integers(1, 3)
TEXTS = st.text("ab", min_size=1, max_size=4)
CAP = 8


class ChannelLife(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.runner, self.stack, self.channel = asyncio.Runner(), AsyncExitStack(), Channel()
        self.folder = tempfile.TemporaryDirectory()
        self.settings = Settings(
            Path(self.folder.name), secret_key=new_key(), max_messages=CAP, memory_mb=7
        )
        self.expected, self.opted_out = {}, set()
        self.runner.run(self._start())
        self.runner.run(self.channel.run("markov-admin learn"))

    async def _start(self):
        await self.stack.enter_async_context(self.channel.running(self.settings))

    def _on_loop(self, event, *values):
        async def call():
            return event(*values)

        return self.runner.run(call())

    def _pick(self, data):
        return data.draw(st.sampled_from(self.channel.messages))

    @rule(text=TEXTS, author=AUTHORS)
    def send(self, text, author):
        # Numbered, so that none is dropped as spam.
        message = self._on_loop(self.channel.send, f"{text}{next(self.channel.ids)}", author)
        if author not in self.opted_out:
            self.expected[message.id] = (author, message.text)
            if len(self.expected) > CAP:
                del self.expected[min(self.expected)]
                # The cap applies to a batch: a deletion in the same one would spare the oldest.
                self.runner.run(self.channel.app.store.messages.settled(1))

    @precondition(lambda self: self.channel.messages)
    @rule(data=st.data(), text=TEXTS)
    def edit(self, data, text):
        message = self._pick(data)
        self._on_loop(self.channel.edit, message, text)
        if message.id in self.expected:
            self.expected[message.id] = (message.author_id, text)

    @precondition(lambda self: self.channel.messages)
    @rule(data=st.data())
    def delete(self, data):
        message = self._pick(data)
        self._on_loop(self.channel.delete, message)
        self.expected.pop(message.id, None)

    @rule(author=AUTHORS)
    def opt_out_or_back_in(self, author):
        if author in self.opted_out:
            self.runner.run(self.channel.run("markov privacy resume", author))
        else:
            self.runner.run(self.channel.press("forget", author))
            self.expected = {key: row for key, row in self.expected.items() if row[0] != author}
        self.opted_out ^= {author}

    @rule()
    def evict(self):
        async def crowd_out():
            catalog = self.channel.app.catalog
            for name in ("macbeth", "the-tempest"):
                key = Shared(name, catalog.version(name))
                await self.channel.app.runner.ask(Asker(0, None), [key], lambda snapshot: None)

        self.runner.run(crowd_out())

    @rule(data=st.data())
    def restart(self, data):
        self.runner.run(self.stack.aclose())
        if self.channel.messages and data.draw(st.booleans()):
            self.delete(data)
        self.runner.run(self._start())
        self.runner.run(self._recheck())

    async def _recheck(self):
        learning = self.channel.app.learning
        await learning.events_missed([HERE.guild_id])
        while pages := await learning.rechecker.start_round():
            await asyncio.gather(*pages)

    @rule(author=st.none() | AUTHORS)
    def compare(self, author):
        texts = [text for by, text in self.expected.values() if author in (None, by)]
        for context in ("", "a", "b", "ab", "ba"):
            naive = Counter(
                (text + "\0")[at + len(context)]
                for text in texts
                for at in range(len(text) + 1)
                if text.startswith(context, at)
            )
            found = self.channel.consult(lambda source, c=context: source.followers(c), author)
            assert self.runner.run(found) == naive

    def teardown(self):
        try:
            self.compare(None)
        finally:
            self.runner.run(self.stack.aclose())
            self.runner.close()
            self.folder.cleanup()


ChannelLife.TestCase.settings = hypothesis_settings(max_examples=25, stateful_step_count=40)
TestChannelLife = ChannelLife.TestCase
