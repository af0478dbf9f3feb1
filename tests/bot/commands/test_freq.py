from tests.bot.simulated import refusal, said


async def test_counts_and_chart(server):
    await server.upload("one fish two fish red fish blue fish")
    lines = said(await server.ask("freq", kgram="fish", corpus="own")).split("\n")
    assert lines[:5] == [
        '"fish" occurs 4 times in own',
        "```",
        "␣ ██████████ 3  75.0%",
        "⏎ ███▍       1  25.0%",
        "```",
    ]


async def test_zero_one_and_whitespace_at_an_edge(server):
    await server.upload("one fish two fish red fish blue fish")
    assert '"tuna" occurs 0 times' in said(await server.ask("freq", kgram="tuna", corpus="own"))
    assert '"red" occurs 1 time in' in said(await server.ask("freq", kgram="red", corpus="own"))
    reply = said(await server.ask("freq", kgram=r"ish\s", next="r", corpus="own"))
    assert '"ish␣" occurs 3 times in own\n"r" follows it 1 time (33.3%)' in reply
    assert "one character" in refusal(await server.ask("freq", kgram="i", next="sh", corpus="own"))


async def test_a_script_without_spaces(server):
    await server.upload("今日は晴れ。明日は雨。")
    assert await server.count("日は", corpus="own") == 2
    assert await server.count("。今", corpus="own") == 0


async def test_the_chart_fits_a_phone(server):
    chart = said(await server.ask("freq", kgram="e", corpus="hamlet")).split("```")[1]
    assert max(map(len, chart.split("\n"))) <= 30


async def test_no_kgram_spans_two_messages(learning):
    await learning.seed("ab", "cd")
    assert [await learning.count(kgram) for kgram in ("bc", r"b\nc", r"b\n", r"\nc")] == [
        0,
        0,
        1,
        1,
    ]


async def test_whole_characters(learning):
    await learning.seed("a👍🏽", "a👍🏽 b", "a👍 c", "a🇫🇷🇩🇪 d", "a👩‍👩‍👧 e", "a❤️")
    reply = said(await learning.ask("freq", kgram="a", next="👍🏽"))
    assert '"👍🏽" follows it 2 times (33.3%)' in reply
    labels = [row.split()[0] for row in reply.split("```")[1].strip().split("\n")]
    assert sorted(labels) == sorted(["👍🏽", "👍", "🇫🇷", "👩‍👩‍👧", "❤️"])
    assert '"👍" follows it 1 time' in said(await learning.ask("freq", kgram="a", next="👍"))
    assert [await learning.count(kgram) for kgram in ("👍", "👍🏽", "🇫")] == [1, 2, 0]
    assert "🇩🇪 █" in said(await learning.ask("freq", kgram="🇫🇷"))


async def test_the_chart_does_not_show_or_complete_a_blocked_word(learning):
    await learning.seed("gru🖕🏽", "grue", "grub", "gru<:big_grue:1>")
    await learning.admin("block", word="grue, 🖕")
    chart = said(await learning.ask("freq", kgram="gru")).split("```")[1]
    assert [row.split()[0] for row in chart.strip().split("\n")] == ["b", "+3"]
    assert "blocked" in refusal(await learning.ask("freq", kgram="gru", next="e"))
    assert "blocked" in refusal(await learning.ask("freq", kgram="grue", next="l"))
