import re

from tests.bot.harness import file_of

STAFF, WAVE, WINK = "<:staff:111111111111111111>", "<:wave:222222222222222222>", "<a:wink:3333>"


async def test_a_private_use_character_in_an_upload_is_never_an_emoji(channel):
    await channel.run("markov-admin learn")
    channel.send(f"hush {STAFF}")
    assert await channel.count("hush") == 1
    await channel.run("markov-admin upload", name="own", file=file_of("a\ue000b " * 9))
    for values in {}, {"blend": "own"}:
        written = await channel.run("markov generate", corpus="own", k=1, length=40, **values)
        assert "\ue000" in written
        assert "staff" not in written
    assert "0 times" in await channel.run("markov freq", kgram="\ue000")


async def test_blended_sources_each_keep_their_own_emoji(channel):
    await channel.run("markov-admin learn")
    channel.send(f"a{WAVE}")
    await channel.run("markov-admin upload", name="own", file=file_of(f"b{WINK} " * 9))
    written = await channel.run("markov generate", blend="own", k=1, length=400, seed=1)
    assert set(re.findall(r"[ab]<[^>]*>", written)) == {f"a{WAVE}", f"b{WINK}"}


async def test_an_emoji_across_two_stored_parts_stays_whole(channel):
    text = f"x{WAVE}y " * 40_000
    await channel.run("markov-admin upload", name="own", file=file_of(text))
    assert "40,000 times" in await channel.run("markov freq", kgram=WAVE, corpus="own")
    assert "0 times" in await channel.run("markov freq", kgram="22", corpus="own")


async def test_an_emoji_whose_name_is_blocked_is_neither_written_nor_echoed(channel):
    await channel.run("markov-admin upload", name="own", file=file_of(f"hi {WAVE} ho {WINK} " * 9))
    await channel.run("markov-admin block", word="wave")
    written = await channel.run("markov generate", corpus="own", k=1, length=200)
    assert WINK in written
    assert WAVE not in written
    assert "blocked" in await channel.run("markov generate", corpus="hamlet", start="<:wave:1>")
