"""What the benchmarks of the running bot share: chat to feed it, and a way to start it."""

import asyncio
import gc
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import psutil

from bot.chat import Place
from bot.learning.filter import learnable
from bot.settings import Settings
from bot.storage.cipher import new_key
from bot.storage.folder import open_store
from bot.storage.guilds import set_channel
from bot.storage.messages import Change
from tests.standin import BotProcess, Channel, StandIn
from tests.standin.world import new_id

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


async def store_as_learned(bot: BotProcess, channels: Sequence[Channel]) -> None:
    """Fill a stopped bot's database as `learn scope:server` would, without Discord's rate limit."""
    settings = Settings(bot.data_dir, secret_key=bot.env["MARKOV_SECRET_KEY"] or "")
    async with open_store(settings) as store:
        for channel in channels:
            assert channel.guild
            place = Place(channel.guild.id, channel.id, channel.id)
            learned: dict[str, Any] = {"learning": True, "shared": True, "learned_at": new_id()}
            await store.guilds.change(place.guild_id, partial(set_channel, place=place, **learned))
            await store.guilds.set_speaks_from_server(place.guild_id, True)
            before = None
            while page := channel.history.page(5000, before=before):
                texts = [(each, learnable(each.content)) for each in page]
                changes = [Change(each.id, text, place, each.author.id) for each, text in texts]
                await store.messages.record(place.guild_id, changes)
                before = page[-1].id


async def wait_until_warm(bot: BotProcess) -> None:
    await bot.wait_for_log("Shard 0 is ready", seconds=LONG_WAIT)
    await bot.wait_for_log("corpora are warm", seconds=LONG_WAIT)


async def wait_until_idle(bot: BotProcess) -> None:
    process = psutil.Process(bot.pid)
    while await asyncio.to_thread(process.cpu_percent, 0.5) > 20:
        pass


def megabytes(bot: BotProcess) -> float:
    return float(psutil.Process(bot.pid).memory_info().rss / 2**20)
