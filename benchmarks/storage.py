"""How long bulk work on a large database takes, and how long it holds up another server."""

import argparse
import asyncio
import random
import time
from collections.abc import Coroutine, Mapping
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.tables import print_table
from bot.chat import NEWEST, Place
from bot.settings import Settings
from bot.storage.cipher import new_key
from bot.storage.erasure import erase_guild, forget_member, reset_channel
from bot.storage.folder import open_store
from bot.storage.guilds import set_channel
from bot.storage.messages import Change
from bot.storage.store import Store
from bot.storage.uploads import Upload

_GUILD = 1
_PLACES = [Place(_GUILD, number, number) for number in range(1, 31)]
_AUTHORS = 10
_FIRST_ID = 10**18
_BATCH = 5000


async def _fill(store: Store, count: int) -> None:
    rng = random.Random(0)
    for place in _PLACES:
        learn = partial(set_channel, place=place, learning=True, learned_at=0)
        await store.guilds.change(_GUILD, learn)
    for start in range(0, count, _BATCH):
        changes = [
            Change(
                _FIRST_ID + number,
                "x" * int(5 + rng.expovariate(1 / 45)),
                rng.choice(_PLACES),
                rng.randint(1, _AUTHORS),
            )
            for number in range(start, min(count, start + _BATCH))
        ]
        await store.messages.record(_GUILD, changes)


async def _load(store: Store) -> None:
    before = NEWEST

    def receive(_: Mapping[int, str], lowest_id: int) -> None:
        nonlocal before
        before = lowest_id

    while before:
        await store.messages.load([place.id for place in _PLACES], None, before, receive)


async def _timed(store: Store, name: str, work: Coroutine[Any, Any, object]) -> list[str]:
    """Meanwhile another server asks the database for a count every 10 ms."""
    began, longest, task = time.perf_counter(), 0.0, asyncio.create_task(work)
    while not task.done():
        asked = time.perf_counter()
        await store.messages.count(0)
        longest = max(longest, time.perf_counter() - asked)
        await asyncio.wait([task], timeout=0.01)
    task.result()
    return [name, f"{time.perf_counter() - began:.1f} s", f"{longest * 1000:.0f} ms"]


async def _measure(folder: Path, count: int) -> list[list[str]]:
    async with open_store(Settings(folder, secret_key=new_key())) as store:
        await _fill(store, count)
        guilds, upload = store.guilds, Upload({None: "word " * 10_000_000}, is_chat=False)
        return [
            await _timed(store, "Load all 30 channels", _load(store)),
            await _timed(store, "Forget the author of a tenth", forget_member(guilds, _GUILD, 1)),
            await _timed(store, "Reset one channel", reset_channel(guilds, _GUILD, 1)),
            await _timed(store, "Save 50 MB of text", store.uploads.save(_GUILD, "own", upload)),
            await _timed(store, "Erase the server", erase_guild(guilds, _GUILD)),
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=1_000_000)
    with TemporaryDirectory() as folder:
        rows = asyncio.run(_measure(Path(folder), parser.parse_args().messages))
    print_table(["Work", "Takes", "Longest wait for another server"], rows)


if __name__ == "__main__":
    main()
