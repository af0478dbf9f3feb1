import re

import pytest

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
    assert "the cat sat" in written(await server.ask("fix", text="the ~at sat", corpus="own"))
    await server.admin("block", word="cat")
    reply = written(await server.ask("fix", text="the ~at sat", corpus="own"))
    assert "the bat sat" in reply
    assert "cat" not in reply
    assert "blocked" in refusal(await server.ask("fix", text="th~ Cat", corpus="own"))
    assert "blocked" in refusal(await server.ask("generate", start="cat", corpus="own"))
    assert "blocked" in refusal(await server.ask("freq", kgram="cat", corpus="own"))


async def test_a_gap_with_no_other_reading_is_bleeped(server):
    await server.admin("block", word="people")
    assert "the American pe*ple" in written(await server.ask("fix", text="the American pe~ple"))


async def test_garble_does_not_cut_a_blocked_word_out_of_an_innocent_one(server):
    await server.admin("block", word="ass")
    for _ in range(5):
        reply = said(await server.ask("garble", text="pass " * 12, rate=20))
        assert "~ass " not in reply


async def is_blocked(server, text):
    return "blocked" in said(await server.ask("freq", kgram=text, corpus="hamlet"))


async def test_several_words_and_wildcards(server):
    reply = said(await server.admin("block", word="Spoil*, *hole，bad  word,, café, cafe"))
    assert '"spoil\\*", "\\*hole", "bad word", "café" in' in reply
    for text in ("spoilers", "pothole", "bad word", "cafe"):
        assert await is_blocked(server, text)
    assert not await is_blocked(server, "unspoiled word")
    reply = said(await server.admin("unblock", word="SPOIL*, cafe, pothole"))
    assert 'does not hold "pothole"' in reply
    assert 'still blocks "pothole"' in reply
    assert "2 words blocked" in said(await server.admin("blocklist"))
    assert not await is_blocked(server, "spoilers cafe")


@pytest.mark.parametrize("word", [None, ",", "*", "ok, **", "ok, \u200b", "ok, " + "a" * 61])
async def test_one_unusable_word_blocks_none(server, word):
    refusal(await server.admin("block", **({"word": word} if word else {})))
    assert "Nothing is blocked" in said(await server.admin("blocklist"))


async def test_the_limit_counts_only_new_words(server):
    await server.admin("block", word=",".join(f"word{number}" for number in range(499)))
    assert "room for 1 more" in refusal(await server.admin("block", word="a, b"))
    assert "will not write" in said(await server.admin("block", word="a, WORD7"))
    await server.admin("blocklist")
    assert len(server.env.bot.app.store.guilds.get(server.guild.id).blocked_words) == 500


@pytest.mark.parametrize("word", ["はい、そう", "f*ck", "\u200b", "i\u0307" * 60])
async def test_whatever_was_once_allowed_on_the_list_can_be_removed(server, word):
    guilds = server.env.bot.app.store.guilds
    await guilds.block(server.guild.id, word)
    await server.admin("unblock", word=word)
    assert not guilds.get(server.guild.id).blocked_words


async def test_the_profanity_switch(server):
    assert not await is_blocked(server, "bullshit")
    await server.admin("block", profanity=True)
    await server.bot.restart()
    assert await is_blocked(server, "bullshit")
    assert "profanity is blocked" in said(await server.admin("blocklist"))
    assert "profanity switch" in said(await server.admin("unblock", word="bullshit"))
    await server.admin("block", profanity=False)
    assert not await is_blocked(server, "bullshit")


async def test_no_command_repeats_a_disguised_word(server):
    await server.admin("block", word="grue")
    options = {"generate": "start", "names": "start", "freq": "kgram"}
    for word in ("ｇｒｕｅ", "grüé", "gr\u200bue", "gr\xadue", "<:grue:1>"):
        for command, option in options.items():
            assert "blocked" in refusal(
                await server.ask(command, corpus="hamlet", **{option: word})
            )
        for command in ("fix", "garble"):
            text = f"{word} is in th{'~' if command == 'fix' else 'e'} dark"
            assert "blocked" in refusal(await server.ask(command, text=text))


async def test_a_curly_quote_does_not_lead_round_a_phrase(server):
    await server.upload("i don’t care. we don’t care. i don’t know. " * 10)
    await server.admin("block", word="don't care")
    for seed in range(5):
        result = await server.ask("generate", corpus="own", k=4, start="i don’", seed=seed)
        assert "don’t care" not in written(result)


async def test_a_hindi_word_does_not_block_a_longer_one(server):
    await server.admin("block", word="कि")
    assert await is_blocked(server, "कि")
    assert not await is_blocked(server, "किताब")


async def test_chatter_obeys_it(server):
    await server.upload("the cat sat on the mat. the dog sat on the log. " * 5)
    await server.admin("use", corpus="own")
    await server.admin("block", word="cat")
    for _ in range(5):
        await server.member.send(server.general, f"{server.guild.me.mention} cat")
        assert server.general.last_message.author.bot
        assert "cat" not in server.general.last_message.content
