import re
import zlib
from itertools import product

import pytest

from bot.chat import Member
from bot.commands.generate import Recipe, _packed
from bot.framework.sources import Choice
from bot.gateway.rendering import BUTTON_PREFIX
from tests.bot.simulated import answer, refusal, said, written
from tests.markov.writing.chat import MESSAGES

CHAT = [
    f"{who} {does} {what} {when}"
    for who in ("the cook", "a sailor", "my neighbour")
    for does in ("likes", "paints", "sells")
    for what, when in (("boats", "on mondays"), ("apples", "at night"), ("hats", "in winter"))
]


async def test_a_new_server_speaks_shakespeare(server):
    result = await server.ask("generate", k=3, length=300)
    assert len(written(result)) == 300
    assert re.search(r"-# shakespeare · k=3 · seed \d+$", said(result))
    assert not answer(result).ephemeral


async def test_the_seed_in_the_footnote_gives_the_same_text(server):
    first = await server.ask("generate", corpus="Hamlet")
    seed = int(said(first).rpartition("seed ")[2])
    assert written(await server.ask("generate", corpus="hamlet", seed=seed)) == written(first)
    assert written(await server.ask("generate", corpus="hamlet", seed=seed + 1)) != written(first)


async def test_full_length_survives_escaping(server):
    await server.upload("*_*_" * 50)
    result = await server.ask("generate", corpus="own", length=2000, k=1)
    assert len(written(result)) == 2000
    assert not re.search(r"(?<!\\)[*_]", said(result))


@pytest.mark.parametrize(("start", "k"), [("hi", 5), ("qqqqq", 5), ("To be", 0), ("日本", 20)])
async def test_any_start_is_carried_on(server, start, k):
    text = written(await server.ask("generate", corpus="hamlet", start=start, k=k, length=40))
    assert text.startswith(start)
    assert len(text) == 40


async def test_a_text_shorter_than_k_still_speaks(server):
    await server.upload("abc")
    assert written(await server.ask("generate", corpus="own", k=7, length=7)) == "abc\nabc"


async def test_mistakes_are_private_and_say_what_would_work(server):
    assert "`hamlet`" in refusal(await server.ask("generate", corpus="hamlt"))
    assert "learn" in refusal(await server.ask("generate", corpus="channel"))
    too_short = await server.ask("generate", corpus="hamlet", start="a long start", length=3)
    assert "12 or more" in refusal(too_short)


async def test_corpus_autocompletes(server):
    await server.upload("some text", name="Hammer Time")
    choices = await server.member.autocomplete(server.general, "markov generate", "corpus", "HAM")
    assert [choice["value"] for choice in choices] == ["hammer-time", "hamlet"]
    everything = await server.member.autocomplete(server.general, "markov generate", "corpus", "")
    assert len(everything) == 25
    assert all(choice["name"] == choice["value"] for choice in everything)


async def test_imitation_needs_consent(learning):
    await learning.seed("aaa bbb", "bbb aaa", by=learning.member)
    await learning.seed("xxx yyy", "yyy xxx", by=learning.other)
    assert "mimic" in refusal(await learning.ask("generate", member=learning.other))
    own = await learning.ask("generate", member=learning.member, k=2, length=100)
    assert set(written(own)) <= set("ab \n")

    await learning.ask("privacy mimic", by=learning.other, allow=True)
    imitation = await learning.ask("generate", member=learning.other, k=2, length=100)
    assert set(written(imitation)) <= set("xy \n")
    assert "Bot imitation of other" in said(imitation)

    await learning.ask("privacy mimic", by=learning.other, allow=False)
    assert "mimic" in refusal(await learning.member.click(answer(imitation), label="Again"))


async def test_a_channel_gives_one_message_of_its_own_words_and_count_gives_more(learning):
    await learning.seed(*MESSAGES)
    one = await learning.ask("generate", seed=1)
    assert set(written(one).split(" ")) <= set(" ".join(MESSAGES).split())
    assert said(one).endswith("-# this channel · seed 1")
    three = await learning.ask("generate", count=3, start="I love pizza")
    for result in three, await learning.member.click(answer(three), label="Again"):
        assert [line[:13] for line in written(result).split("\n")] == ["I love pizza "] * 3
    assert "not both" in refusal(await learning.ask("generate", count=3, length=50))


async def test_a_member_with_two_messages_is_told_what_would_work(learning):
    await learning.seed("i went to the shop today", "the dog ate my lunch", by=learning.member)
    advice = refusal(await learning.ask("generate", member=learning.member))
    assert "more text" in advice
    assert "`k:2`" in advice
    assert written(await learning.ask("generate", member=learning.member, k=2))
    assert written(await learning.ask("generate", member=learning.member, blend="hamlet"))


async def test_a_channels_own_k_and_temperature_are_defaults(server):
    await server.admin("use", corpus="hamlet", k=2, temperature=3)
    assert re.search(r"k=2 · seed \d+ · temperature 3$", said(await server.ask("generate")))
    assert re.search(r"k=0 · seed \d+$", said(await server.ask("generate", k=0, temperature=1)))


async def test_a_source_of_blocked_words_ends_with_a_message(server):
    words = ["".join(letters) for letters in product("bcdfghjk", repeat=3)][:500]
    await server.upload("\n".join([*words, "a"]))
    await server.env.bot.app.store.guilds.block(server.guild.id, *words)
    options = {"k": 20, "length": 2000, "words": True, "temperature": 5}
    assert "blocked word" in refusal(await server.ask("generate", corpus="own", **options))


async def test_again_keeps_the_whitespace_that_discord_trims(server):
    first = await server.ask("generate", corpus="hamlet", start=r"\sthe", k=0, length=30)
    again = await server.member.click(answer(first), label="Again")
    assert written(again).lstrip().startswith("the")
    assert len(written(again).lstrip()) == 29


async def test_buttons_of_the_first_release_still_work(server, monkeypatch):
    with monkeypatch.context() as patch:
        payload = f"4:60:{zlib.crc32(b'macbeth'):x}:::1:0:3"
        patch.setattr("bot.commands.generate._packed", lambda *_: payload)
        old = answer(await server.ask("generate", start="Out"))
    again = await server.member.click(old, label="Again")
    assert (written(again)[:3], len(written(again))) == ("Out", 60)
    assert "macbeth · k=4" in said(again)


def test_the_longest_payload_fits_a_button():
    recipe = Recipe(
        k=20,
        length=2000,
        count=10,
        blend="other",
        member=Member(2**64 - 1, "someone"),
        temperature=0.123,
        words=True,
        start="\n" * 100 + "x" * 400,
    )
    choices = [Choice("hamlet", "", None), Choice("macbeth", "", None)]
    assert len(f"{BUTTON_PREFIX}continue:{_packed(recipe, choices)}") < 100


async def test_a_blend_draws_on_both(learning):
    await learning.seed("один два три", "три два один")
    text = written(await learning.ask("generate", corpus="hamlet", blend="channel", length=1000))
    assert 250 < len(re.findall("[а-я]", text)) < 550


async def test_custom_emoji_are_whole_or_absent(learning):
    emoji = ["<:wave:123456789012345678>", "<a:wink:987654321098765432>"]
    await learning.seed(f"hi {emoji[0]} ho", f"{emoji[1]} hi {emoji[0]}")
    text = written(await learning.ask("generate", k=2, length=100, seed=1))
    assert all(each in text for each in emoji)
    assert set(text.replace(emoji[0], "").replace(emoji[1], "")) <= set("hio \n")
    assert await learning.count(emoji[0]) == 2


async def test_skin_tones_and_flags_are_whole_or_absent(learning):
    await learning.seed("👍🏽 🇫🇷")
    for length in range(2, 8):
        text = written(await learning.ask("generate", k=1, length=length, seed=length))
        assert set(text.split()) <= {"👍🏽", "🇫🇷"}


async def test_nobody_is_quoted_whole(learning):
    await learning.seed(*CHAT[:20])
    for seed in range(5):
        text = written(await learning.ask("generate", k=10, seed=seed))
        assert not [message for message in CHAT[:20] if message in text]


async def test_buttons_work_after_a_restart(server):
    first = await server.ask("generate", corpus="macbeth", start="Out, *", length=60, k=4)
    await server.bot.restart()
    again = await server.other.click(answer(first), label="Again")
    assert written(again).startswith("Out, *")
    assert len(written(again)) == 60
    assert "macbeth · k=4" in said(again)


async def test_continue_carries_on_from_the_end(server):
    await server.upload("abcdefghij")
    first = await server.ask("generate", corpus="own", k=1, length=4, start="a")
    assert written(first) == "abcd"
    assert written(await server.member.click(answer(first), label="Continue")) == "efgh"


async def test_only_the_requester_or_a_moderator_removes(server):
    for remover in (server.member, server.manager):
        message = answer(await server.ask("generate", corpus="hamlet"))
        assert "moderator" in refusal(await server.other.click(message, label="Remove"))
        assert message.id in [each.id for each in server.general.history()]
        await remover.click(message, label="Remove")
        assert message.id not in [each.id for each in server.general.history()]


async def test_buttons_pass_the_commands_checks(learning):
    await learning.seed(*MESSAGES)
    message = answer(await learning.ask("generate"))
    await learning.deny(learning.other, read_message_history=True)
    assert "Read Message History" in refusal(await learning.other.click(message, label="Again"))


async def test_a_button_for_a_removed_corpus_says_so(server):
    await server.upload("some text")
    message = answer(await server.ask("generate", corpus="own", k=2))
    await server.admin("remove", name="own")
    assert "gone" in refusal(await server.member.click(message, label="Again"))


async def test_direct_messages_get_bundled_corpora_only(server):
    await server.upload("some text")
    user = server.member.user
    assert len(written(await user.slash("markov generate", corpus="hamlet", length=50))) == 50
    assert "occurs" in said(await user.slash("markov freq", kgram="th", corpus="hamlet"))
    assert "my lord" in written(await user.slash("markov fix", text="my l~rd", corpus="hamlet"))
    assert "no corpus" in refusal(await user.slash("markov generate", corpus="own"))
    assert "server" in refusal(await user.slash("markov generate", corpus="channel"))
    assert "server" in refusal(await user.slash("markov privacy forget"))
