import asyncio
from dataclasses import replace

from bot.models.workers import MOST_WAITING_PER_MEMBER
from bot.settings import MEGABYTE
from tests.bot.harness import Channel


async def test_models_stay_inside_the_budget_least_recently_used_out_first(settings):
    async with Channel().running(replace(settings, memory_mb=3)) as channel:
        await channel.run("markov-admin learn")
        channel.send("kept warm")
        first = await channel.consult(lambda source: source)
        for k, play in enumerate(("hamlet", "macbeth", "othello", "king-lear", "pericles") * 2, 1):
            assert f"k={k}" in await channel.run("markov generate", corpus=play, k=k)
            assert 0 < channel.app.models.budget.nbytes <= 3 * MEGABYTE
            assert await channel.consult(lambda source: source) is first
        assert "MARKOV_MEMORY_MB" in await channel.run("markov generate", corpus="shakespeare")


async def test_a_new_message_needs_no_rebuild(channel, monkeypatch):
    await channel.run("markov-admin learn")
    assert await channel.count("line") == 0
    monkeypatch.delattr(type(channel.app.store.messages), "load")
    for number in range(1, 101):
        channel.send(f"line {number}")
        assert await channel.count("line") == number


async def test_a_changed_file_in_the_corpora_folder_counts_at_once(settings, tmp_path):
    (tmp_path / "Our Lore.txt").write_text("one")
    async with Channel().running(replace(settings, corpora_dir=tmp_path)) as channel:
        assert "1 time" in await channel.run("markov freq", kgram="one", corpus="our lore")
        (tmp_path / "Our Lore.txt").write_text("one one")
        assert "2 times" in await channel.run("markov freq", kgram="one", corpus="our lore")


async def test_a_flood_is_told_to_slow_down_and_others_are_answered(channel):
    def ask(member):
        return channel.run("markov freq", member, kgram="th", corpus="hamlet")

    *flood, bystander = await asyncio.gather(*[ask(1) for _ in range(50)], ask(2))
    assert sum("occurs" in reply for reply in flood) == MOST_WAITING_PER_MEMBER
    assert sum("slow down" in reply for reply in flood) == 50 - MOST_WAITING_PER_MEMBER
    assert "occurs" in bystander
    assert "occurs" in await ask(1)
