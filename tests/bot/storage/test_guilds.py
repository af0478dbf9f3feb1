from bot.storage.folder import open_store
from bot.storage.guilds import ChannelSettings, ChatterSettings, GuildSettings
from tests.bot.storage.helpers import GUILD, place


async def test_settings_survive_a_restart(settings):
    quiet, lively, member = ChatterSettings(mentions=False), ChatterSettings(2.5, 60), 2**62 + 1
    async with open_store(settings) as store:
        guilds = store.guilds
        await guilds.use_corpus(place(1), "hamlet", k=0, temperature=1.5)
        await guilds.set_chatter(place(1), quiet)
        await guilds.set_server_chatter(GUILD, lively)
        await guilds.set_speaks_from_server(GUILD, True)
        await guilds.set_blocks_profanity(GUILD, True)
        await guilds.set_joined_at(GUILD, 1_700_000_000.123456)
        await guilds.block(GUILD, "007", "don't", 'a "b"', "gone", "007")
        await guilds.unblock(GUILD, "gone", "absent")
        await guilds.allow_mimic(GUILD, member, True)
    async with open_store(settings) as store:
        assert store.guilds.get(GUILD) == GuildSettings(
            channels={1: ChannelSettings(corpus="hamlet", k=0, temperature=1.5, own_chatter=quiet)},
            speaks_from_server=True,
            chatter=lively,
            blocked_words=("007", 'a "b"', "don't"),
            blocks_profanity=True,
            mimic_allowed=frozenset([member]),
            server_mimic_allowed=frozenset([member]),
            joined_at=1_700_000_000.123456,
        )


async def test_a_channel_follows_the_servers_chatter_unless_it_has_its_own(store):
    off, lively = ChatterSettings(), ChatterSettings(5, 60)
    await store.guilds.set_chatter(place(1), off)
    await store.guilds.set_server_chatter(GUILD, lively)
    assert [store.guilds.get(GUILD).chatter_in(each) for each in (1, 2, 9)] == [off, lively, lively]
    await store.guilds.set_chatter(place(1), None)
    assert store.guilds.get(GUILD).chatter_in(1) == lively
