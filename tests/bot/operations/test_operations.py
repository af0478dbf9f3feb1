import json
from dataclasses import replace

import pytest

from bot.chat import Place
from bot.errors import ExitCode, StartupError
from bot.operations.adopt import adopt
from bot.operations.backup import back_up, restore
from bot.operations.importing import import_corpus
from bot.storage.erasure import forget_member
from bot.storage.folder import DATABASE_NAME, open_store
from bot.storage.messages import Change
from corpora import CorpusError
from tests.bot.harness import Channel


async def test_a_live_backup_restores_without_undoing_an_opt_out(settings, tmp_path):
    backup = tmp_path / "backup"
    async with Channel().running(settings) as channel:
        await channel.run("markov-admin learn")
        channel.send("kept", author=1)
        channel.send("forgotten", author=2)
        assert await channel.count("forgotten") == 1
        back_up(settings, backup)
        channel.send("later", author=1)
        await channel.press("forget", member=2)
        with pytest.raises(StartupError, match="already running"):
            restore(settings, backup)
    assert "still hold" in restore(settings, backup)
    async with channel.running(settings):
        channel.send("forgotten", author=2)
        assert [await channel.count(word) for word in ("kept", "forgotten", "later")] == [1, 0, 0]

    (settings.data_dir / DATABASE_NAME).write_bytes(b"damaged" * 999)
    assert "are lost" in restore(settings, backup)
    async with channel.running(settings):
        assert await channel.count("kept") == 1


async def test_a_bad_backup_changes_nothing(channel, settings, tmp_path):
    (tmp_path / "notes").write_text("not a database, but long enough to be taken for one")
    with pytest.raises(StartupError, match="exists already"):
        back_up(settings, tmp_path / "notes")
    for name, complaint in ("notes", "not a usable backup"), ("missing", "no file"):
        with pytest.raises(StartupError, match=complaint):
            restore(settings, tmp_path / name)


async def test_a_second_restore_keeps_what_the_first_replaced(settings, tmp_path):
    async with Channel().running(settings) as channel:
        await channel.run("markov-admin learn")
        back_up(settings, tmp_path / "backup")
        channel.send("later")
    for _ in range(2):
        restore(settings, tmp_path / "backup")
    async with channel.running(replace(settings, data_dir=settings.data_dir / "replaced-1")):
        assert await channel.count("later") == 1


async def test_a_changed_split_is_refused_until_data_and_opt_outs_are_adopted(settings, tmp_path):
    guilds = [number << 22 | 1 for number in range(4)]
    async with open_store(settings) as store:
        for guild in guilds:
            await store.reads.begin(Place(guild, guild, guild), 10, 0)
            await store.messages.record(
                guild, [Change(guild, "text", Place(guild, guild, guild), 5)]
            )
            await forget_member(store.guilds, guild, 9)

    def half(shard):
        return replace(settings, shard_count=2, shard_ids=(shard,), data_dir=tmp_path / str(shard))

    with pytest.raises(StartupError, match="adopt") as raised:
        async with open_store(replace(half(0), data_dir=settings.data_dir)):
            pass
    assert raised.value.code is ExitCode.DATA_MISMATCH
    for shard in (0, 1):
        adopt(half(shard), [settings.data_dir])
        async with open_store(half(shard)) as store:
            assert sorted(store.guilds.ids()) == guilds[shard::2]

    whole = replace(settings, data_dir=tmp_path / "whole")
    with pytest.raises(StartupError, match="opt-outs could be lost"):
        adopt(whole, [tmp_path / "0"])
    adopt(whole, [tmp_path / "0", tmp_path / "1"])
    async with open_store(whole) as store:
        assert [await store.messages.count(guild) for guild in guilds] == [1] * 4
        assert all(store.guilds.get(guild).has_opted_out(9) for guild in guilds)


async def test_import_is_all_or_nothing(settings, tmp_path):
    export = json.dumps([{"message": f"line {n} <@1>"} for n in range(300)])
    (tmp_path / "whole.json").write_text(export)
    (tmp_path / "cut.json").write_text(export.replace("line", "other")[:-500])
    assert "300 messages" in await import_corpus(settings, tmp_path / "whole.json", 1, "Old Chat")
    with pytest.raises(CorpusError, match=r"cut\.json"):
        await import_corpus(settings, tmp_path / "cut.json", 1, "old-chat")
    async with Channel().running(settings) as channel:
        assert "300 times" in await channel.run("markov freq", kgram="line", corpus="old-chat")
        assert "occurs 0 times" in await channel.run("markov freq", kgram="<@", corpus="old-chat")
