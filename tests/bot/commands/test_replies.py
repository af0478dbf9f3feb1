from tests.bot.commands.admin.test_chatter import posts
from tests.markov.writing.chat import MESSAGES


async def test_a_mention_and_chatter_pick_up_the_topic_without_an_echo(learning):
    await learning.seed(*MESSAGES)
    await learning.member.send(learning.general, f"{learning.guild.me.mention} jake eats glue")
    assert "jake" in posts(learning)[-1]
    assert "jake eats glue" not in posts(learning)[-1]
    await learning.admin("chatter", chance=100)
    await learning.member.send(learning.general, "brb dinner")
    assert "dinner" in posts(learning)[-1]
    assert "brb dinner" not in posts(learning)[-1]


async def test_a_mention_in_a_new_channel_is_told_that_there_is_too_little_text(learning):
    await learning.seed("hello there", "hello you")
    await learning.member.send(learning.general, f"{learning.guild.me.mention} hello")
    assert "too little text" in posts(learning)[-1]


async def test_answers_obey_the_channels_k_and_temperature(server):
    await server.upload("a" * 99 + "b " + "a" * 99 + "c.")
    answers = []
    for temperature in 0.1, 5:
        await server.admin("use", corpus="own", k=0, temperature=temperature)
        await server.member.send(server.general, f"{server.guild.me.mention} hello")
        answers.append(posts(server)[-1])
    assert answers[0].count("a") > 0.95 * len(answers[0])
    assert answers[1].count("a") < 0.9 * len(answers[1])
