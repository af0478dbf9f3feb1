"""One server's worst, as another sees it. `benchmarks.abuse` has the times and the memory."""

from random import Random

from tests.standin import Upload

MARKS = "a" + "\u0301\u0316" * 250_000


async def test_a_flood_of_combining_marks_is_trimmed_wherever_it_comes_in(stage):
    server = stage.server()
    await stage.started()
    await server.learn()
    await server.admin("upload", name="marks", file=Upload("f.txt", MARKS.encode())).wait_for(
        r"\b3\d characters"
    )
    server.say(MARKS[:3900])
    assert await server.count("quokka") == 1
    fixed = await server.ask("fix", text=MARKS[:3900] + " hel~o there").answered()
    assert len(fixed.text) < 300


async def test_another_server_is_answered_and_sigterm_obeyed_while_long_work_runs(stage):
    discord, server, neighbour = stage.discord, stage.server(), stage.server()
    bot = await stage.started()
    rng, kanji = Random(0), [chr(0x4E00 + rank) for rank in range(5000)]
    file = Upload("f.txt", "".join(rng.choices(kanji, k=200_000)).encode())
    await server.admin("upload", name="kanji", file=file).wait_for("Added")
    noisy = "".join(rng.choice(kanji) + rng.choice("~日") for _ in range(2000))
    members = [discord.add_member(server.guild) for _ in range(12)]
    slow = [server.ask("fix", by=member, corpus="kanji", text=noisy) for member in members]
    await discord.gateway.delivered()
    await neighbour.ask("generate", k=2).wait_for("seed")
    assert await bot.stop() == 0
    assert sum(bool(each.text) for each in slow) < 6, "the neighbour waited in their queue"
