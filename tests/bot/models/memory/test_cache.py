import asyncio
import re
from dataclasses import dataclass, replace
from random import Random

import pytest

from bot.models.tasks.languages import WARM_AT_START
from bot.models.workers import MOST_WAITING_PER_MEMBER, Asker
from bot.settings import MEGABYTE
from bot.storage.messages import Change
from tests.bot.harness import HERE, Channel, file_of


async def test_models_stay_inside_the_budget_least_recently_used_out_first(settings):
    async with Channel().running(replace(settings, memory_mb=9)) as channel:
        await channel.run("markov-admin learn")
        channel.send("kept warm")
        first = await channel.consult(lambda source: source)
        for k, play in enumerate(
            ("hamlet", "macbeth", "othello", "king-lear", "pericles", "cymbeline", "coriolanus")
            * 2,
            1,
        ):
            assert f"k={k}" in await channel.run("markov generate", corpus=play, k=k)
            assert 0 < channel.app.models.budget.nbytes <= 9 * MEGABYTE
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


def long_message(number):
    rng = Random(number)
    return f"n{number}n " + " ".join("".join(rng.choices("abcdefg", k=6)) for _ in range(140))


async def test_a_history_too_large_speaks_from_its_newest_messages_and_says_so(settings):
    channel = Channel()
    messages = [channel.send(long_message(number)) for number in range(900)]
    async with channel.running(replace(settings, memory_mb=10)):
        await channel.run("markov-admin learn")
        status = await channel.run("markov status")
        held = int(re.search(r"newest (\d+) messages only", status)[1])
        assert 50 < held < 900
        counts = [await channel.count(f"n{number}n") for number in (899, 900 - held, 899 - held)]
        assert counts == [1, 1, 0]
        for message in messages[0], messages[-1]:
            channel.delete(message)
        assert [await channel.count(word) for word in ("n0n", "n899n", "\0")] == [0, 0, held - 1]


async def test_builds_wait_for_room(settings, monkeypatch):
    async with Channel().running(replace(settings, memory_mb=10)) as channel:
        budget, peaks = channel.app.models.budget, []
        resize = budget.resize

        def watched(model, nbytes):
            resize(model, nbytes)
            peaks.append(budget.nbytes)

        monkeypatch.setattr(budget, "resize", watched)
        plays = ["hamlet", "macbeth", "othello", "king-lear", "pericles", "cymbeline"] * 2
        asked = [
            channel.app.runner.ask(
                Asker(member, member),
                [channel.app.sources.shared(play).key],
                lambda snapshot: snapshot.sources[0].count("the"),
            )
            for member, play in enumerate(plays, 1)
        ]
        assert all(await asyncio.gather(*asked))
        assert 5 * MEGABYTE < max(peaks) <= 10 * MEGABYTE


async def test_a_build_is_charged_to_whoever_caused_it(channel, monkeypatch):
    charged = []
    monkeypatch.setattr(channel.app.workers, "charge_build", lambda who, _: charged.append(who))
    for member in 1, 2:
        await channel.run("markov freq", member, kgram="th", corpus="hamlet")
    assert charged == [Asker(1, 1)]


async def test_a_large_model_is_sorted_after_its_first_answer(channel, monkeypatch):
    monkeypatch.setattr("bot.models.memory.loading._SORTED_AHEAD_FROM", 100_000)
    await channel.run("markov freq", kgram="t", corpus="hamlet")
    model = channel.app.models.ready(channel.app.sources.shared("hamlet").key)
    await model.sorting
    assert channel.app.models.budget.nbytes == model.content.nbytes + model.side_bytes


async def test_only_bundled_corpora_are_saved_and_a_lost_or_cut_file_costs_only_time(
    settings, tmp_path
):
    folder = tmp_path / "cache"
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / "macbeth.txt").write_text("the operator's own")

    async def counts():
        own = replace(settings, corpora_dir=tmp_path / "texts")
        async with Channel().running(own, index_dir=folder) as channel:
            await channel.run("markov-admin upload", name="own", file=file_of("the upload"))
            replies = []
            for name in "macbeth", "own", "hamlet":
                replies.append(await channel.run("markov freq", kgram="the", corpus=name))
                await channel.app.models.warm(
                    channel.app.sources.choose(channel.request(), name).key
                )
            return replies

    built = await counts()
    (saved,) = folder.iterdir()
    assert saved.name.startswith("hamlet.")
    whole = saved.read_bytes()
    saved.write_bytes(whole[:5000])
    assert await counts() == built
    assert saved.read_bytes() == whole
    written_at = saved.stat().st_mtime_ns
    assert await counts() == built
    assert saved.stat().st_mtime_ns == written_at


async def test_warming_up_outlasts_a_default_corpus_that_is_too_short(settings, tmp_path):
    (tmp_path / "shakespeare.txt").write_text("Exit.")
    async with Channel().running(replace(settings, corpora_dir=tmp_path)) as channel:
        await channel.app.warm_up()
        assert all(map(channel.app.models.ready, WARM_AT_START))


async def test_stored_text_that_would_not_be_learned_today_is_hidden_but_kept(channel):
    await channel.run("markov-admin learn")
    old = Change(next(channel.ids), "!play some jazz", HERE, 1)
    await channel.app.store.messages.record(HERE.guild_id, [old])
    channel.send("I like jazz")
    assert (await channel.count("jazz"), await channel.app.store.messages.count(HERE.id)) == (1, 2)
    channel.app.store.messages.record(HERE.guild_id, [Change(old.id, "")])
    assert await channel.count("jazz") == 1


@dataclass(frozen=True)
class Ballast:
    """A key that is its own content, and only claims memory."""

    nbytes: int
    peak_bytes = property(lambda self: self.nbytes)

    def load(self):
        return self


@pytest.mark.parametrize(("warm", "cold"), [(40, 39), (46, 10)])
async def test_requests_that_each_need_the_others_memory_are_both_answered(
    settings, monkeypatch, warm, cold
):
    monkeypatch.setattr("bot.models.memory.budget._SECONDS_TO_WAIT_FOR_ROOM", 3)
    async with Channel().running(replace(settings, memory_mb=100)) as channel:
        runner = channel.app.runner
        keys = {
            server: [Ballast(size * MEGABYTE + server) for size in (warm, cold)]
            for server in (1, 2)
        }

        def ask(server, keys):
            return runner.ask(Asker(server, server), keys, lambda snapshot: len(snapshot.sources))

        await ask(1, [keys[1][0], keys[2][0]])
        # An upload in each server keeps both requests waiting until they can start together.
        async with runner.building(Asker(3, 1), 0), runner.building(Asker(4, 2), 0):
            both = asyncio.gather(ask(1, keys[1]), ask(2, keys[2]))
            await asyncio.sleep(0)
        assert await both == [2, 2]
