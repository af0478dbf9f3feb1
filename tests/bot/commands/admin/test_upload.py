import re

import pytest

from bot.models.memory.sizes import TextSize
from tests.bot.simulated import Server, refusal, said, simulation
from tests.corpora.exports.test_discord_markup import as_csv, as_json
from tests.corpora.exports.test_subtitles import SRT
from tests.corpora.exports.test_telegram import CHAT as TELEGRAM
from tests.corpora.exports.test_whatsapp import ANDROID, IOS
from tests.corpora.plain.test_gutenberg import CURRENT as GUTENBERG
from tests.corpora.plain.test_wrapping import PROSE, wrapped
from tests.corpora.reading import zipped
from tests.markov.writing.chat import MESSAGES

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


async def test_an_exports_names_are_not_learned(server):
    said_there = "@Annabel Lee hello :blobwave: #mod-room"
    for export in (as_json, as_csv):
        reply = said(await server.upload(export(said_there, ["Annabel Lee"])))
        assert "1 message. Left out: channel names; emoji shortcodes; mentions." in reply
        counts = [await server.count(each, corpus="own") for each in ("hello", "Lee", ":", "#")]
        assert counts == [1, 0, 0, 0]


@pytest.mark.parametrize(
    ("content", "suffix", "kind", "kept", "dropped"),
    [
        (ANDROID, "txt", "a WhatsApp chat", "bring cake", ["555", "4:2", "Media", "Ann"]),
        (zipped({"_chat.txt": IOS}), "zip", "a WhatsApp chat", "bring cake", ["555", "16:", "Jo"]),
        (TELEGRAM, "json", "a Telegram chat", "it is late", ["555", "Trip", "Ann"]),
        (SRT, "srt", "subtitles", "tide goes out", ["00:", "<i>"]),
        (GUTENBERG, "txt", "plain text", "by the moon", ["Gutenberg", "copy"]),
        (wrapped(PROSE), "txt", "plain text", "old lighthouse", ["old\\n"]),
        ("ask <@&456456456456456456> at example.org/a now", "txt", "plain text", "ask at", ["45"]),
    ],
    ids=["WhatsApp", "ZIP", "Telegram", "subtitles", "Gutenberg", "wrapped", "ids"],
)
async def test_a_file_gives_its_words_alone(server, content, suffix, kind, kept, dropped):
    assert f"Read as {kind}: " in said(await server.upload(content, suffix=suffix))
    assert await server.count(kept, corpus="own") == 1
    assert not any([await server.count(each, corpus="own") for each in dropped])


async def test_raw_keeps_plain_text_exact(server):
    text = "see https://example.org  \n"
    reply = await server.admin("upload", name="own", file=("a.txt", text.encode()), raw=True)
    assert f"exactly as it is: {len(text)} characters.\n" in said(reply)
    assert await server.count("https://example.org", corpus="own") == 1


async def test_the_reply_has_a_line_from_the_file_that_obeys_the_blocklist(server):
    await server.admin("block", word="grue")
    with_grues = [line.replace(" ", " grue ", 2) for line in MESSAGES]
    reply = said(await server.upload("\n".join(MESSAGES + with_grues * 3)))
    (line,) = re.findall("It sounds like this: (.+)", reply)
    assert set(line.split()) <= set(" ".join(MESSAGES).split())


async def test_an_upload_stands_when_no_line_can_be_written(server):
    await server.admin("block", word="a")
    assert said(await server.upload("a")).startswith("Added `own`.")
    assert "own" in said(await server.ask("status"))


async def test_an_archive_may_unpack_only_to_the_uploads_limit(tmp_path):
    async with simulation(tmp_path, max_upload_mb=1) as server:
        archive = zipped({"_chat.txt": ANDROID * 2000})
        assert "limit is 1,048,576" in refusal(await server.upload(archive, suffix="zip"))


async def test_only_a_text_that_can_be_loaded_is_admitted(tmp_path):
    async with simulation(tmp_path, memory_mb=8) as server:
        assert "than the 8 MB" in refusal(await server.upload("word " * 200_000 + "😀"))
        length = next(n for n in range(10**6, 0, -1000) if TextSize(n).peak_bytes < 8_350_000)
        text = "word " * (length // 5)
        assert "than the 8 MB" in refusal(await server.upload(text + "<:wave:1>"))
        await server.upload(text)
        assert await server.count("word", corpus="own") == length // 5


async def test_an_alphabet_larger_than_any_languages_is_refused(server):
    text = "".join(map(chr, range(0x20000, 0x2A6D0)))
    assert "different characters" in refusal(await server.upload(text))


async def test_the_operators_folder_is_read_as_an_upload_is(tmp_path):
    folder = tmp_path / "texts"
    folder.mkdir()
    (folder / "trip.txt").write_text(ANDROID + "3/1/24, 5:00 PM - Jo: see example.org/a", "utf-8")
    (folder / "book.txt").write_text(GUTENBERG)
    async with simulation(tmp_path / "data", corpora_dir=folder) as server:
        counts = [await server.count(each, corpus="trip") for each in ("cake", "555", "example")]
        assert counts == [1, 0, 0]
        assert [await server.count(each, corpus="book") for each in ("moon", "copy")] == [1, 0]
