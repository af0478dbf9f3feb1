"""What the benchmarks of the running bot share: chat to feed it, and a way to start it."""

import asyncio
import gc
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from itertools import count
from pathlib import Path

import psutil

from bot.storage.cipher import new_key
from tests.standin import BotProcess, StandIn

LONG_WAIT = 1800


def chat_lines(path: Path) -> Iterator[tuple[str, str]]:
    """Speakers and messages without end, from lines of `speaker<TAB>text`.

    Past the end of the file, halves of different messages are joined, so that none repeats.
    """
    rows = [line.partition("\t") for line in path.read_text(encoding="utf-8").splitlines()]
    for lap in count():
        for number, (speaker, _, text) in enumerate(rows):
            head, tail = text.split(), rows[(number + lap * 97) % len(rows)][2].split()
            yield speaker, " ".join(head[: len(head) // 2] + tail[len(tail) // 2 :]) or "?"


@asynccontextmanager
async def warm_bot(discord: StandIn, **settings: str) -> AsyncIterator[BotProcess]:
    gc.disable()  # A pause in this process would be booked to the bot.
    async with BotProcess(discord, env={"MARKOV_SECRET_KEY": new_key(), **settings}) as bot:
        await bot.start()
        await wait_until_warm(bot)
        yield bot


async def wait_until_warm(bot: BotProcess) -> None:
    await bot.wait_for_log("Shard 0 is ready", seconds=LONG_WAIT)
    await bot.wait_for_log("corpora are warm", seconds=LONG_WAIT)


async def wait_until_idle(bot: BotProcess) -> None:
    process = psutil.Process(bot.pid)
    while await asyncio.to_thread(process.cpu_percent, 0.5) > 20:
        pass


def megabytes(bot: BotProcess) -> float:
    return float(psutil.Process(bot.pid).memory_info().rss / 2**20)
