import re

from tests.bot.simulated import refusal, said


async def test_the_textbook_sentence(server):
    noisy = "it w~s th~ bes~ of tim~s, i~ was ~he wo~st of~times."
    reply = said(await server.ask("fix", k=4, text=noisy))
    assert reply.startswith("it w**a**s th**e** bes")
    assert "\n`it was the best of times, it was the worst of times.`\n" in reply
    assert "state-of-the-union · 8 gaps" in reply


async def test_doubled_tildes_are_gaps_and_an_escaped_one_is_not(server):
    reply = said(await server.ask("fix", text=r"he~~o wor~~ \~", corpus="hamlet"))
    assert "4 gaps" in reply
    assert re.search(r"\n`he..o wor.. ~`", reply)


async def test_an_alphabet_that_no_source_knows_gets_a_hint(server):
    noisy = "Прив~т, как д~ла?"
    assert "in that language" in refusal(await server.ask("fix", text=noisy))
    await server.upload("привет, как дела? " * 5)
    assert "`Привет, как дела?`" in said(await server.ask("fix", text=noisy, corpus="own"))


async def test_no_gap_gets_a_hint(server):
    assert "Put a `~`" in refusal(await server.ask("fix", text="hello"))


async def test_a_doubtful_guess_is_set_apart_with_the_other_reading(server):
    await server.upload("the cat sat. the bat sat. " * 20)
    reply = said(await server.ask("fix", text="the ~at s~t.", corpus="own"))
    assert re.match(r"the `[bc]`at s\*\*a\*\*t", reply)
    assert {"the cat sat.", "the bat sat."} == set(re.findall(r'[`"](the .at sat\.)', reply))


async def test_a_long_text_is_offered_just_the_other_word(server):
    text = "We have a duty to say to the people of America, hello wo~ld"
    reply = said(await server.ask("fix", text=text))
    assert re.search(r'Or: "(world" for "would|would" for "world)"\n', reply)


async def test_the_channels_own_words_are_used_unasked(learning):
    await learning.seed(*[f"zorblax is number {n}" for n in range(20)])
    assert "`ask zorblax`" in said(await learning.ask("fix", text="ask zor~lax"))

    await learning.deny(learning.member, read_message_history=True)
    assert "this channel" not in said(await learning.ask("fix", text="ask zor~lax"))


async def test_fill_in_the_gaps_on_a_message(server):
    message = await server.other.send(server.general, "the United St~tes")
    result = await server.member.context_menu(server.general, "Fill in the gaps", message)
    assert "`the United States`" in said(result)


async def test_garble_keeps_an_honest_score(server):
    text = "the people of the United States of America"
    noisy, repaired, score, _ = said(await server.ask("garble", text=text, rate=40)).split("\n")
    repaired = re.sub(r"\*\*|__|`", "", repaired)
    gaps = noisy.count("~")
    wrong = sum(ours != theirs for ours, theirs in zip(repaired, text, strict=True))
    assert score.startswith(f"{gaps - wrong} of {gaps} gap")
