import re

import pytest

from tests.bot.simulated import answer, refusal, said, written


async def test_the_textbook_sentence_is_shown_once(server):
    noisy = "it w~s th~ bes~ of tim~s, i~ was ~he wo~st of~times."
    text, footnote = said(await server.ask("fix", k=4, text=noisy)).split("\n")
    assert text.startswith("it w**a**s th**e** bes")
    assert re.sub("[*_`]", "", text) == "it was the best of times, it was the worst of times."
    assert re.fullmatch(r"-# English · 8 gaps.* · k=4", footnote)


@pytest.mark.parametrize(
    ("noisy", "clean", "language"),
    [
        ("h~llo there", "hello there", "English"),
        ("Прив~т, как д~ла?", "Привет, как дела?", "Russian"),
    ],
)
async def test_the_language_is_found_and_named(server, noisy, clean, language):
    result = await server.ask("fix", text=noisy)
    assert written(result) == clean
    assert f"-# {language} · " in said(result)


async def test_a_button_gives_the_text_without_marks_or_other_readings(server):
    await server.upload("a_b **the cat sat. a_b **the bat sat. " * 20)
    result = await server.ask("fix", text="a_b **the ~at~s~t.", corpus="own")
    assert "\nOr: " in said(result)
    plain = refusal(await server.member.click(answer(result), label="Plain text"))
    assert re.fullmatch(r"`a_b \*\*the [bc]at sat\.`", plain)


async def test_doubled_tildes_are_gaps_and_an_escaped_one_is_not(server):
    result = await server.ask("fix", text=r"he~~o wor~~ \~", corpus="hamlet")
    assert "-# hamlet · 4 gaps" in said(result)
    assert re.match(r"he..o wor.. ~", written(result))


async def test_a_script_with_no_word_list_needs_a_source(server):
    noisy = "こんに~は、元気ですか"
    assert "no word list" in refusal(await server.ask("fix", text=noisy))
    assert "Leave out" in refusal(await server.ask("fix", text=noisy, corpus="hamlet"))
    await server.upload("こんにちは、元気ですか。" * 5)
    await server.admin("use", corpus="own")
    result = await server.ask("fix", text=noisy)
    assert written(result) == "こんにちは、元気ですか"
    assert "-# own · " in said(result)


async def test_it_says_when_it_does_not_know_the_language(server):
    reply = said(await server.ask("fix", text="rydw i wedi bl~no heddiw ond mae hi'n bwrw gl~w"))
    assert "weak guesses" in reply
    assert "Unknown language · 2 gaps · 2 doubtful" in reply


async def test_no_gap_gets_a_hint(server):
    assert "Put a `~`" in refusal(await server.ask("fix", text="hello"))


async def test_at_most_two_other_readings_are_offered_and_only_contenders(server):
    await server.upload("the cat sat. the bat sat. " * 20 + "the rat sat. " * 4)
    result = await server.ask("fix", text="the ~at s~t.", corpus="own")
    assert re.match(r"the `[bc]`at s\*\*a\*\*t", said(result))
    assert sorted(re.findall(r"the .at sat", written(result))) == ["the bat sat", "the cat sat"]
    reply = said(await server.ask("fix", text="the ~at sat. " * 6, corpus="own"))
    assert reply.count('" for "') == 2


async def test_a_long_text_is_offered_just_the_other_word(server):
    text = "We have a duty to say to the people of America, hello wo~ld"
    reply = said(await server.ask("fix", text=text, corpus="state-of-the-union"))
    assert re.search(r'Or: "(world" for "would|would" for "world)"\n', reply)


async def test_the_channels_own_words_are_used_unasked(learning):
    await learning.seed(*[f"zorblax is number {n}" for n in range(20)])
    result = await learning.ask("fix", text="ask zor~lax")
    assert written(result) == "ask zorblax"
    assert "English + this channel" in said(result)

    await learning.deny(learning.member, read_message_history=True)
    assert "this channel" not in said(await learning.ask("fix", text="ask zor~lax"))


async def test_fill_in_the_gaps_on_a_message(server):
    message = await server.other.send(server.general, "the United St~tes")
    result = await server.member.context_menu(server.general, "Fill in the gaps", message)
    assert written(result) == "the United States"


async def test_garble_leaves_emoji_whole(server):
    noisy = said(await server.ask("garble", text="hi 👍🏽 🇫🇷", rate=100)).split("\n")[0]
    assert noisy.replace("\\", "") == "~~~👍🏽~🇫🇷"
    assert "Try some words" in refusal(await server.ask("garble", text="👍🏽🇫🇷"))


async def test_garble_keeps_an_honest_score(server):
    text = "the people of the United States of America"
    noisy, repaired, score, _ = said(await server.ask("garble", text=text, rate=40)).split("\n")
    repaired = re.sub(r"\*\*|__|`", "", repaired)
    gaps = noisy.count("~")
    wrong = sum(ours != theirs for ours, theirs in zip(repaired, text, strict=True))
    assert score.startswith(f"{gaps - wrong} of {gaps} gap")
