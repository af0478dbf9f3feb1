import pytest

from tests.bot.simulated import Server, refusal, said, simulation

STORY = "She sat in the café and said “x” to the waiter, who brought her tea and a newspaper.\n" * 5


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
async def test_encodings_give_the_same_counts(server, encoding):
    await server.upload(STORY.encode(encoding))
    assert await server.count("café and said “x”", corpus="own") == 5


async def test_servers_keep_their_own(server):
    elsewhere = Server(server.env, "elsewhere")
    await server.upload("cats", "memes")
    await elsewhere.upload("dogs", "Memes")
    await server.bot.restart()
    for where, expected in ((server, [1, 0]), (elsewhere, [0, 1])):
        assert [await where.count(word, corpus="memes") for word in ("cats", "dogs")] == expected


async def test_a_bad_file_leaves_the_corpus_whole_and_a_good_one_replaces_it(server):
    await server.upload("first")
    for bad in (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"  \n", b'{"messages": [{"id": "1", "ty'):
        assert "file.txt" in refusal(await server.upload(bad))
    assert await server.count("first", corpus="own") == 1
    assert "Replaced" in said(await server.upload("second"))
    assert [await server.count(word, corpus="own") for word in ("first", "second")] == [0, 1]


async def test_use_and_remove(server):
    await server.upload("our lore")
    await server.admin("use", corpus="OWN")
    assert "occurs 1 time in own" in said(await server.ask("freq", kgram="our lore"))
    assert "Source: own, 9 characters" in said(await server.ask("status"))
    await server.admin("remove", name="own")
    assert "in shakespeare" in said(await server.ask("freq", kgram="our lore"))


async def test_limits_and_names(tmp_path):
    async with simulation(tmp_path, max_corpora=1, max_upload_mb=1) as server:
        assert "limit of 1 MB" in refusal(await server.upload("a" * (2**20 + 1)))
        for name in ("channel", "Hamlet"):
            assert "taken" in refusal(await server.upload("text", name))
        assert "letters" in refusal(await server.upload("text", "../"))
        await server.upload("text")
        assert "limit" in refusal(await server.upload("text", "another"))
