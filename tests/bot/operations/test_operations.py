import json

import pytest

from bot.operations.importing import import_corpus
from corpora import CorpusError
from tests.bot.harness import Channel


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


async def test_import_prepares_plain_text_unless_it_is_raw(settings, tmp_path):
    (path := tmp_path / "notes.txt").write_text("see https://example.org now\n")
    assert "8 characters. Left out: links." in await import_corpus(settings, path, 1, "notes")
    assert "28 characters" in await import_corpus(settings, path, 1, "notes", raw=True)
