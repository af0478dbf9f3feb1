import asyncio
from contextvars import Context

import pytest

from bot.chat import Member
from bot.errors import RefusalError
from bot.storage.guilds import set_channel, set_guild, set_member
from bot.storage.uploads import Upload
from tests.bot.harness import HERE, file_of

STAR = Member(2, "star")


@pytest.fixture
async def shared(channel):
    await channel.run("markov-admin learn")
    channel.send("from history", author=STAR.id)

    def share(sql):
        set_channel(sql, HERE, shared=True)
        set_guild(sql, HERE.guild_id, speaks_from_server=True)

    await channel.app.store.guilds.change(HERE.guild_id, share)
    return channel


async def test_an_older_upload_named_server_stays_until_it_is_removed(shared):
    await shared.app.store.uploads.save(
        HERE.guild_id, "server", Upload({None: "from a file"}, False)
    )
    assert "1 time in server" in await shared.run("markov freq", kgram="file", corpus="server")
    assert "1 time in this server" in await shared.run("markov freq", kgram="history")
    await shared.run("markov-admin remove", name="server")
    assert "1 time in this server" in await shared.run("markov freq", kgram="hist", corpus="server")
    assert "taken" in await shared.run("markov-admin upload", name="Server", file=file_of("a"))


async def test_consent_given_for_one_channel_is_not_widened(shared):
    await shared.app.store.guilds.change(
        HERE.guild_id, lambda sql: set_member(sql, HERE.guild_id, STAR.id, allows_mimic=True)
    )
    sources, request = shared.app.sources, shared.request()
    assert sources.choose_member(request, STAR, None).label == "star in this channel"
    with pytest.raises(RefusalError, match="not agreed to be imitated from this server"):
        sources.choose_member(request, STAR, "server")


@pytest.mark.parametrize("withdrawn", ["consent", "audience"])
async def test_what_is_withdrawn_while_an_answer_is_written_holds_for_it(
    shared, monkeypatch, withdrawn
):
    await shared.run("markov privacy mimic", STAR.id, allow=True)
    sources, request, loop = shared.app.sources, shared.request(), asyncio.get_running_loop()
    choice = sources.choose_member(request, STAR, "server")

    def work(_):
        if withdrawn == "audience":
            monkeypatch.setattr(shared, "audible", lambda place: frozenset())
        else:
            withdrawal = shared.app.store.guilds.allow_mimic(HERE.guild_id, STAR.id, False)
            Context().run(asyncio.run_coroutine_threadsafe, withdrawal, loop).result()

    with pytest.raises(RefusalError, match="changed while"):
        await sources.ask(request, [choice], work)


@pytest.mark.parametrize("nickname", ["the grue", "ｇｒüｅ"])
async def test_a_blocked_word_is_not_posted_as_a_nickname(shared, nickname):
    await shared.run("markov-admin block", word="grue")
    choice = shared.app.sources.choose_member(shared.request(2), Member(2, nickname), None)
    assert choice.label == "a member in this server"
