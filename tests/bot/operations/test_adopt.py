from dataclasses import replace

import pytest

from bot.errors import ExitCode, StartupError
from bot.operations.adopt import adopt
from bot.storage.erasure import forget_member, keep_member_out, reset_channel
from bot.storage.folder import open_store
from bot.storage.uploads import Upload
from tests.bot.storage.helpers import in_files, learn, live_nonces, query, say, texts, upload_text


async def test_a_changed_split_is_refused_until_data_and_consent_are_adopted(settings, tmp_path):
    guilds = [number << 22 | 1 for number in range(4)]
    async with open_store(settings) as store:
        for guild in guilds:
            await learn(store, guild, guild=guild)
            await say(store, guild, f"said in {guild}", guild, guild=guild)
            await store.uploads.save(guild, "lore", Upload({None: f"lore of {guild}"}, False))
            await forget_member(store.guilds, guild, 9)
            await keep_member_out(store.guilds, guild, 8)
            await reset_channel(store.guilds, guild, guild + 1)
            await store.guilds.block(guild, "grue")
            await store.guilds.set_blocks_profanity(guild, True)
        before = [store.guilds.get(guild) for guild in guilds]
    query(settings, "INSERT INTO purges VALUES (?, 'member', 1)", guilds[3])

    def half(shard):
        return replace(settings, shard_count=2, shard_ids=(shard,), data_dir=tmp_path / str(shard))

    with pytest.raises(StartupError, match="adopt") as raised:
        async with open_store(replace(half(0), data_dir=settings.data_dir)):
            pass
    assert raised.value.code is ExitCode.DATA_MISMATCH
    for shard in (0, 1):
        adopt(half(shard), [settings.data_dir])
    assert not in_files(half(0), live_nonces(half(1)))
    async with open_store(half(0)) as store:
        assert sorted(store.guilds.ids()) == guilds[::2]

    whole = replace(settings, data_dir=tmp_path / "whole")
    with pytest.raises(StartupError, match="opt-outs could be lost"):
        adopt(whole, [tmp_path / "0"])
    adopt(whole, [tmp_path / "0", tmp_path / "1"])
    async with open_store(whole) as store:
        await store.messages.settled(guilds[3])
        assert [store.guilds.get(guild) for guild in guilds] == before
        assert await texts(store, *guilds) == {guild: f"said in {guild}" for guild in guilds[:3]}
        assert [await store.messages.count(guild) for guild in guilds] == [1, 1, 1, 0]
        for guild in guilds:
            assert await upload_text(store, "lore", guild) == f"lore of {guild}"
