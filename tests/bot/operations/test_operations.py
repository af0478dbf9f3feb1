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
