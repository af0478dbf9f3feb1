import asyncio
from dataclasses import replace

import pytest

from bot.storage.erasure import erase_guild, forget_member, keep_member_out
from bot.storage.errors import DamagedUploadError, StorageError, TooManyCorporaError
from bot.storage.events import GuildErased, UploadChanged
from bot.storage.folder import open_store
from bot.storage.uploads import Upload
from tests.bot.storage.helpers import GUILD, damage, live_nonces, place, upload_text

LARGE = Upload({author: f"é {author}\n" * 150_000 for author in range(1, 7)}, is_chat=True)
SMALL = Upload({None: "small"}, is_chat=False)


async def half_saved(store, settings):
    held = len(live_nonces(settings))
    saving = asyncio.create_task(store.uploads.save(GUILD, "own", LARGE))
    while len(live_nonces(settings)) == held:
        await store.database.run(lambda _: None)
    assert not saving.done()
    return saving


async def test_a_large_upload_comes_back_in_parts(store, events):
    await store.uploads.save(GUILD, "own", LARGE)
    parts = [part async for part in store.uploads.parts(GUILD, "own")]
    whole = "".join(LARGE.by_author.values())
    assert len(parts) > 3
    assert "".join(parts) == whole
    assert await store.uploads.size(GUILD, "own") == len(whole.encode())
    assert events == [UploadChanged(GUILD, "own")]
    assert (await store.uploads.size(2, "own"), await upload_text(store, "own", guild=2)) == (0, "")


async def test_remove_frees_the_channels_that_used_it(store, events):
    await store.uploads.save(GUILD, "own", SMALL)
    await store.guilds.use_corpus(place(1), "own")
    await store.uploads.remove(GUILD, "own")
    assert events == [UploadChanged(GUILD, "own")] * 2
    assert store.guilds.get(GUILD).channel(1).corpus is None
    assert not store.guilds.get(GUILD).corpora


async def test_members_who_go_out_while_it_is_written_are_left_out(store, settings):
    saving = await half_saved(store, settings)
    await asyncio.gather(
        forget_member(store.guilds, GUILD, 1), keep_member_out(store.guilds, GUILD, 6), saving
    )
    assert await upload_text(store, "own") == "".join(LARGE.by_author[n] for n in range(2, 6))


async def test_a_removal_from_the_server_while_it_is_written_leaves_nothing(store, settings):
    saving = await half_saved(store, settings)
    await erase_guild(store.guilds, GUILD)
    with pytest.raises(StorageError, match="erased"):
        await saving
    assert not live_nonces(settings)


async def test_a_cancelled_upload_leaves_the_old_one_and_nothing_else(store, settings):
    await store.uploads.save(GUILD, "own", SMALL)
    saving = await half_saved(store, settings)
    saving.cancel()
    await asyncio.wait([saving])
    await store.messages.settled(GUILD)
    assert await upload_text(store, "own") == "small"
    assert len(live_nonces(settings)) == 1


async def test_an_upload_cut_short_by_a_stop_is_discarded_at_the_next_start(settings):
    async with open_store(settings) as store:
        saving = await half_saved(store, settings)
    with pytest.raises(StorageError):
        await saving
    assert live_nonces(settings)
    async with open_store(settings) as store:
        await store.messages.settled(GUILD)
        assert not store.guilds.get(GUILD).corpora
        assert not live_nonces(settings)


async def test_two_uploads_at_once_cannot_pass_the_limit(settings):
    async with open_store(replace(settings, max_corpora=1)) as store:
        saves = [store.uploads.save(GUILD, name, SMALL) for name in ("first", "second")]
        first, second = await asyncio.gather(*saves, return_exceptions=True)
        assert first is None
        assert isinstance(second, TooManyCorporaError)
        assert list(store.guilds.get(GUILD).corpora) == ["first"]


async def test_a_damaged_upload_is_named_and_can_be_replaced(store, settings):
    await store.uploads.save(GUILD, "own", SMALL)
    damage(settings, "upload_parts", "true")
    with pytest.raises(DamagedUploadError) as raised:
        await upload_text(store, "own")
    assert raised.value.name == "own"
    await store.uploads.save(GUILD, "own", SMALL)
    assert await upload_text(store, "own") == "small"


async def test_a_member_who_was_ever_out_stays_out_of_an_export(store):
    await forget_member(store.guilds, GUILD, 1)
    await store.guilds.opt_in(GUILD, 1, 100)
    await keep_member_out(store.guilds, GUILD, 2)
    await store.uploads.save(GUILD, "own", Upload({1: "a\n", 2: "b\n", 3: "c\n"}, is_chat=True))
    assert await upload_text(store, "own") == "c\n"


@pytest.mark.parametrize("transactions", range(4))
async def test_an_upload_is_reported_done_only_if_it_was_before_a_removal(
    store, events, transactions
):
    saving = asyncio.create_task(store.uploads.save(GUILD, "own", SMALL))
    await asyncio.sleep(0)
    for _ in range(transactions):
        await store.database.run(lambda _: None)
    await asyncio.gather(saving, erase_guild(store.guilds, GUILD), return_exceptions=True)
    assert UploadChanged(GUILD, "own") not in events[events.index(GuildErased(GUILD)) :]
    assert not store.guilds.get(GUILD).corpora
