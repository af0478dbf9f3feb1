import gc
from dataclasses import replace

from bot.settings import MEGABYTE
from markov import WordModels
from tests.bot.harness import Channel


def loaded():
    return {id(each) for each in gc.get_objects() if type(each) is WordModels}


async def test_word_lists_come_and_go_inside_the_budget(settings):
    before = loaded()
    async with Channel().running(replace(settings, memory_mb=45)) as channel:
        for text, language in ("bonj~ur", "French"), ("прив~т", "Russian"), ("gr~cias", "Spanish"):
            assert "1 gap" in (reply := await channel.run("markov fix", text=text))
            assert language in reply
            assert 10 * MEGABYTE < channel.app.models.budget.nbytes <= 45 * MEGABYTE
            assert len(loaded() - before) == 1
