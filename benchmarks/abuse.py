"""What one server's worst does to another, on the unmodified bot over the loopback stand-in.

python -m benchmarks.abuse CHAT.tsv [--only NAME ...] [--memory-mb 512]
"""

import argparse
import asyncio
import sys
import time
from collections.abc import Awaitable, Callable, Iterator
from itertools import islice, product
from pathlib import Path
from random import Random
from string import ascii_lowercase

from benchmarks.chat_world import LONG_WAIT, chat_lines, megabytes, warm_bot
from benchmarks.tables import print_row, print_table
from markov.repair.gaps import garble
from tests.standin import BotProcess, Interaction, StandIn, Upload, User

_UPLOAD_BYTES = 9_900_000
_SECONDS_BEFORE_SIGTERM = 1.5


class Server:
    def __init__(self, discord: StandIn, texts: Iterator[str]) -> None:
        self.discord, self.texts, self.guild = discord, texts, discord.add_guild()
        self.channel = discord.add_channel(self.guild)

    def member(self) -> User:
        return self.discord.add_member(self.guild, manage_guild=True)

    async def run(
        self, command: str, by: User | None = None, **options: str | float | Upload
    ) -> Interaction:
        """By a new member unless one is given, since one alone would be told to slow down."""
        asked = self.discord.slash(by or self.member(), self.channel, command, **options)
        return await asked.answered(seconds=LONG_WAIT)

    async def learn(self, texts: Iterator[str]) -> None:
        authors = [self.member() for _ in range(20)]
        self.channel.history.seed((authors[n % 20], text) for n, text in enumerate(texts))
        await (await self.run("markov-admin learn")).wait_for("Learned", seconds=LONG_WAIT)

    async def upload(self, name: str, text: str) -> Interaction:
        data = text.encode()[:_UPLOAD_BYTES].decode(errors="ignore").encode()
        return await self.run("markov-admin upload", name=name, file=Upload("file.txt", data))

    async def confirm(self, command: str, label: str, by: User) -> Interaction:
        question = await self.run(command, by)
        return await self.discord.press(by, question, label).answered(seconds=LONG_WAIT)

    async def at_once(self, members: int, command: str, **options: str | float) -> Interaction:
        return (
            await asyncio.gather(*(self.run(command, None, **options) for _ in range(members)))
        )[-1]


async def marks(server: Server) -> Interaction:
    """An upload of half a million combining marks"""
    return await server.upload("marks", "a" + "\u0301\u0316" * 250_000)


async def blocked(server: Server) -> Interaction:
    """Four members write from 500 blocked words"""
    words = ["".join(letters) for letters in islice(product(ascii_lowercase, repeat=4), 500)]
    await server.upload("words", " ".join(words) + "\na\n")
    for word in words:
        await server.run("markov-admin block", word=word)
    return await server.at_once(
        4, "markov generate", corpus="words", k=20, length=2000, words=True, temperature=5
    )


async def gaps(server: Server) -> Interaction:
    """Four members each fill 1,200 gaps among 5,000 kanji"""
    rng, kanji = Random(0), [chr(0x4E00 + rank) for rank in range(5000)]
    await server.upload("kanji", "".join(rng.choices(kanji, k=1_000_000)))
    noisy = garble("".join(rng.choices(kanji, k=4000)), rate=0.3, rng=rng)
    return await server.at_once(4, "markov fix", corpus="kanji", text=noisy)


async def uploads(server: Server) -> Interaction:
    """Twelve members each write from a different 10 MB upload"""
    for number in range(12):
        await server.upload(f"big{number}", "🙂 " + "\n".join(islice(server.texts, 200_000)))
    asked = (server.run("markov generate", corpus=f"big{number}") for number in range(12))
    return (await asyncio.gather(*asked))[-1]


async def repeats(server: Server) -> Interaction:
    """Four members write at k=20 from 10 MB of one letter"""
    await server.upload("same", "a" * _UPLOAD_BYTES)
    return await server.at_once(4, "markov generate", corpus="same", k=20, length=2000)


async def forgets(server: Server) -> Interaction:
    """In 200,000 messages: say, `forget`, `resume` and `generate` for 45 s, then `reset`"""
    await server.learn(islice(server.texts, 200_000))
    member, until = server.member(), time.monotonic() + 45
    while time.monotonic() < until:
        server.discord.send(member, server.channel, next(server.texts))
        await server.confirm("markov privacy forget", "Forget", member)
        await server.run("markov privacy resume", member)
        await server.run("markov generate")
    return await server.confirm("markov-admin reset", "Erase", server.member())


async def long(server: Server) -> Interaction:
    """`learn` on 69,000 messages of 1,000 characters, then `status`"""
    rng = Random(0)
    words = [
        word for text in islice(server.texts, 20_000) for word in text.split() if word.isalpha()
    ]
    await server.learn(" ".join(rng.choices(words, k=220))[:1000] for _ in range(69_000))
    await server.run("markov generate")
    return await server.run("markov status")


async def edits(server: Server) -> Interaction:
    """A 4,000-character `fix`, while a message is edited twice a second"""
    await server.learn(islice(server.texts, 20_000))
    noisy = garble(" ".join(islice(server.texts, 200))[:3900], rate=0.2, rng=Random(0))
    fixing = asyncio.create_task(server.run("markov fix", text=noisy[:4000]))
    while not fixing.done():
        server.discord.edit(server.channel, server.channel.history.ids[0], next(server.texts))
        await asyncio.wait([fixing], timeout=0.5)
    return await fixing


Scenario = Callable[[Server], Awaitable[Interaction]]
SCENARIOS: tuple[Scenario, ...] = (marks, blocked, gaps, uploads, repeats, forgets, long, edits)


async def _row(scenario: Scenario, chat: Path, memory_mb: str) -> list[str]:
    async with StandIn() as discord:
        texts = (text for _, text in chat_lines(chat))
        server, neighbour = Server(discord, texts), Server(discord, texts)
        async with warm_bot(discord, MARKOV_MEMORY_MB=memory_mb) as bot:
            await neighbour.learn(islice(texts, 5000))
            await neighbour.run("markov generate")
            waits, sizes = [0.0], [megabytes(bot)]
            watchers = [
                asyncio.create_task(_keep_asking(neighbour, waits)),
                asyncio.create_task(_keep_weighing(bot, sizes)),
            ]
            outcome = await scenario(server)
            for task in watchers:
                task.cancel()
            print(f"Its last reply: {outcome.text[:200]!r}", file=sys.stderr)
            stopping = await _seconds_to_stop(bot, server)
    return [
        scenario.__doc__ or "",
        f"{max(waits) * 1000:,.0f}",
        f"{max(sizes):,.0f}",
        f"{stopping:.1f}",
    ]


async def _keep_asking(server: Server, waits: list[float]) -> None:
    while True:
        waits.append((await server.run("markov generate")).answer_seconds or 0)
        await asyncio.sleep(0.1)


async def _keep_weighing(bot: BotProcess, sizes: list[float]) -> None:
    while True:
        sizes.append(megabytes(bot))
        await asyncio.sleep(0.02)


async def _seconds_to_stop(bot: BotProcess, server: Server) -> float:
    """With builds, repairs and an erasure under way."""
    discord, channel = server.discord, server.channel
    for corpus in "big0", "same", "kanji", "channel", "shakespeare":
        discord.slash(server.member(), channel, "markov fix", corpus=corpus, text="~" * 4000)
    manager = server.member()
    question = await server.run("markov-admin reset", manager)
    await asyncio.sleep(_SECONDS_BEFORE_SIGTERM)
    discord.press(manager, question, "Erase")
    await discord.gateway.delivered()
    started = time.monotonic()
    await bot.stop()
    return time.monotonic() - started


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chat", type=Path, help="lines of speaker<TAB>text")
    parser.add_argument("--only", nargs="+", choices=[each.__name__ for each in SCENARIOS])
    parser.add_argument("--memory-mb", default="512")
    arguments = parser.parse_args()
    chosen = [each for each in SCENARIOS if each.__name__ in (arguments.only or [each.__name__])]
    print_table(
        ["In one server", "Slowest `generate` in another (ms)", "Peak (MB)", "SIGTERM (s)"], []
    )
    for scenario in chosen:
        print_row(await _row(scenario, arguments.chat, arguments.memory_mb))


if __name__ == "__main__":
    asyncio.run(main())
