import re

from tests.bot.simulated import refusal, said, written


async def test_a_word_that_the_model_spells_by_chance_is_never_posted(server):
    await server.upload("car bat " * 10)
    options = {"corpus": "own", "k": 1, "length": 2000, "seed": 1}
    assert re.search(r"\bcat\b", written(await server.ask("generate", **options)))
    await server.admin("block", word="CAT")
    await server.bot.restart()
    text = written(await server.ask("generate", **options))
    assert len(text) == 2000
    assert not re.search(r"\bcat\b", text)
    assert "cat" in refusal(await server.admin("blocklist"))
    await server.admin("unblock", word="Cat")
    assert re.search(r"\bcat\b", written(await server.ask("generate", **options)))


async def test_repairs_and_echoes_obey_it(server):
    await server.upload("the cat sat. " * 20 + "the bat sat.")
    assert "`the cat sat`" in said(await server.ask("fix", text="the ~at sat", corpus="own"))
    await server.admin("block", word="cat")
    reply = said(await server.ask("fix", text="the ~at sat", corpus="own"))
    assert "`the bat sat`" in reply
    assert "cat" not in reply
    assert "blocked" in refusal(await server.ask("fix", text="th~ Cat", corpus="own"))
    assert "blocked" in refusal(await server.ask("generate", start="cat", corpus="own"))
    assert "blocked" in refusal(await server.ask("freq", kgram="cat", corpus="own"))


async def test_a_gap_with_no_other_reading_is_bleeped(server):
    await server.admin("block", word="people")
    assert "`the American pe*ple`" in said(await server.ask("fix", text="the American pe~ple"))


async def test_garble_does_not_cut_a_blocked_word_out_of_an_innocent_one(server):
    await server.admin("block", word="ass")
    for _ in range(5):
        reply = said(await server.ask("garble", text="pass " * 12, rate=20))
        assert "~ass " not in reply


async def test_a_wildcard_is_not_taken_for_one(server):
    assert "no wildcards" in refusal(await server.admin("block", word="spoil*"))


async def test_chatter_obeys_it(server):
    await server.upload("the cat sat on the mat. the dog sat on the log. " * 5)
    await server.admin("use", corpus="own")
    await server.admin("block", word="cat")
    for _ in range(5):
        await server.member.send(server.general, f"{server.guild.me.mention} cat")
        assert server.general.last_message.author.bot
        assert "cat" not in server.general.last_message.content
