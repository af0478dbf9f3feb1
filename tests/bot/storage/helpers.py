"""Filling a store directly, and looking into its files."""

import random
import sqlite3
import sys
from contextlib import closing

from bot.chat import NEWEST, Place
from bot.storage.folder import DATABASE_NAME
from bot.storage.guilds import set_channel
from bot.storage.messages import Change

GUILD = 1


def place(channel, thread=None, guild=GUILD):
    return Place(guild, channel, thread or channel)


async def set_up(store, channel, guild=GUILD, **columns):
    where = place(channel, guild=guild)
    await store.guilds.change(guild, lambda sql: set_channel(sql, where, **columns))


async def learn(store, *channels, guild=GUILD, at=0, **columns):
    for channel in channels:
        await set_up(
            store, channel, guild, learning=True, learned_at=at, withdrawn=False, **columns
        )


async def stop(store, channel):
    await set_up(store, channel, learning=False, withdrawn=True)


def say(store, message_id, text, channel=1, author=1, thread=None, guild=GUILD):
    change = Change(message_id, text, place(channel, thread, guild), author)
    return store.messages.record(guild, [change])


def edit(store, message_id, text, guild=GUILD):
    return store.messages.record(guild, [Change(message_id, text)])


def delete(store, *message_ids):
    return store.messages.record(GUILD, [Change(each, "") for each in message_ids])


def interleaved(count, first_id=1):
    """Messages of many lengths by twelve members in channels 1 to 3; 31 is a thread of 3."""
    rng, places = random.Random(first_id), [place(1), place(2), place(3), place(3, 31)]
    return [
        Change(each, "x" * int(1 + rng.expovariate(1 / 50)), rng.choice(places), rng.randint(1, 12))
        for each in range(first_id, first_id + count)
    ]


async def texts(store, *channels, author=None):
    found, before = {}, NEWEST

    def receive(batch, lowest):
        nonlocal before
        found.update(batch)
        before = lowest

    while before:
        await store.messages.load(channels, author, before, receive)
    return found


async def upload_text(store, name, guild=GUILD):
    return "".join([part async for part in store.uploads.parts(guild, name)])


def query(settings, statement, *values):
    with closing(sqlite3.connect(settings.data_dir / DATABASE_NAME, isolation_level=None)) as sql:
        return sql.execute(statement, values).fetchall()


def live_nonces(settings):
    """The first bytes of each sealed text that a row still owns."""
    owned = "SELECT slot FROM messages UNION SELECT slot FROM upload_parts"
    rows = query(settings, f"SELECT substr(padded, 1, 12) FROM slots WHERE id IN ({owned})")
    return {nonce for (nonce,) in rows}


def in_files(settings, nonces):
    """Those of the nonces that are anywhere in the data folder's bytes."""
    found = set()
    windows = {
        int.from_bytes(nonce[skip : skip + 8], sys.byteorder): nonce
        for nonce in nonces
        for skip in range(4)
    }
    for path in settings.data_dir.rglob("*"):
        # Closing the shared-memory file would drop SQLite's locks on it. It holds no rows.
        if path.is_file() and not path.name.endswith("-shm"):
            data = path.read_bytes()
            # Wherever a nonce lies, it covers eight bytes that begin at a multiple of four.
            for start in (0, 4):
                words = memoryview(data[start : start + (len(data) - start) // 8 * 8]).cast("Q")
                found.update(windows[word] for word in windows.keys() & words)
    return found


def damage(settings, table, condition):
    """Change one byte of the sealed text that the rows own, past its nonce."""
    query(
        settings,
        f"""UPDATE slots SET padded = CAST(substr(padded, 1, 14)
            || iif(substr(padded, 15, 1) = x'41', 'B', 'A') || substr(padded, 16) AS BLOB)
        WHERE id IN (SELECT slot FROM {table} WHERE {condition})""",
    )
