import re
from itertools import pairwise
from random import Random
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora import Catalog
from markov import (
    Blocklist,
    CannotComposeError,
    MessageIndex,
    TextIndex,
    TooLittleTextError,
    compose,
)
from markov.checkpoints import checking
from markov.writing.quality import open_brackets
from tests.markov.writing.chat import CHAT, ENGLISH, MESSAGES

HAMLET = TextIndex(Catalog(None).read("hamlet"))
HAMLET_WORDS = set(re.findall(r"[\w']+", HAMLET.text))
SPEECH = TextIndex(Catalog(None).read("state-of-the-union")[:100_000])


def samples(source, number=20, **options):
    return [compose(source, rng=Random(seed), **options) for seed in range(number)]


def test_it_carries_on_from_a_sentence_that_can_end_in_only_one_way():
    source = TextIndex(" ".join(f"{message.capitalize()}." for message in MESSAGES) + " ")
    text = compose(source, after="Jake eats glue", length=100, rng=Random(0))
    assert text.startswith(". ")


def test_one_sentence_is_refused_rather_than_gone_round():
    with pytest.raises(TooLittleTextError):
        compose(TextIndex("the cat sat on the mat. "))


@given(
    st.text("ab .\n(", min_size=1, max_size=30),
    st.booleans(),
    st.integers(0, 20),
    st.integers(3, 300),
    st.text("aq ", max_size=3),
    st.booleans(),
)
def test_exact_length_whatever_the_source(text, as_messages, k, length, start, words):
    source = MessageIndex([text[:15], "a"]) if as_messages else TextIndex(text)
    result = compose(source, k=k, length=length, start=start, words=words, rng=Random(0))
    assert len(result) == length
    assert result.startswith(start)
    assert "\0" not in result


@settings(deadline=None, max_examples=60, derandomize=True)
@given(
    st.lists(st.text("ab  .\n(猫。", min_size=1, max_size=12), min_size=5, max_size=9),
    st.booleans(),
    st.none() | st.integers(3, 100),
    st.text("aq 猫.", max_size=3),
)
def test_without_k_any_source_is_written_from_or_refused(lines, as_messages, length, start):
    source = MessageIndex(lines) if as_messages else TextIndex("".join(lines))
    try:
        result = compose(source, length=length, start=start, rng=Random(0))
    except CannotComposeError:
        return
    assert result.strip()
    assert result.startswith(start.rstrip())
    assert len(result) == (length or len(result))


@pytest.mark.parametrize("k", [6, None])
def test_a_play_gives_whole_balanced_sentences_from_a_natural_beginning(k):
    for text in samples(HAMLET, k=k):
        assert re.match(r"[A-Z\[]", text)
        assert re.search(r"[.!?]['\]]?$", text)
        assert open_brackets(text) == 0


@pytest.mark.parametrize(
    ("heading", "gap"), [("\nChapter {}\n\n", "\n"), ("Chapter {}\n\n", "\n\n"), ("{} \n", "\n")]
)
def test_a_passage_holds_no_heading(heading, gap):
    sentences, rng = [f"{message.capitalize()}." for message in MESSAGES], Random(0)
    book = "".join(
        heading.format(number) + "".join(" ".join(rng.sample(sentences, 6)) + gap for _ in range(2))
        for number in range(25)
    )
    assert not re.search(r"Chapter|\d", "".join(samples(TextIndex(book), 60)))
    assert not any(re.match(r"Chapter|\d", text) for text in samples(TextIndex(book), k=8))


@pytest.mark.parametrize("k", [None, 6])
@pytest.mark.parametrize("mark", [".", "।", "۔"])
def test_a_passage_ends_at_a_real_sentence_end(mark, k):
    lines = [line.replace(" the ", " Ms. ").replace(" my ", " Prof. ") for line in MESSAGES]
    source = TextIndex("".join(f"So {line}{mark} " for line in lines))
    for text in samples(source, 10, k=k):
        assert text.endswith(mark)
        assert not text.endswith(("Ms.", "Prof."))


def test_thirty_messages_always_give_one_new_message_of_their_own_words():
    written = samples(CHAT, 60, word_model=ENGLISH)
    assert set(" ".join(written).split(" ")) <= set(" ".join(MESSAGES).split())
    assert not any(CHAT.count(message) for message in written)
    assert fmean(len(message.split()) for message in written) >= 8
    assert len(set(written)) > 30


def test_words_false_invents_some_but_still_gives_one_message():
    written = samples(CHAT, 100, words=False)
    assert set(" ".join(written).split()) - set(" ".join(MESSAGES).split())
    assert "\n" not in "".join(written)


@pytest.mark.parametrize("k", [None, 3])
def test_count_gives_that_many_different_messages(k):
    lines = compose(CHAT, k=k, count=5, start="my ", rng=Random(0)).split("\n")
    assert len(set(lines)) == 5
    assert all(line.startswith("my ") for line in lines)


@pytest.mark.parametrize("start", ["I love pizza", "i saw a zyzzyv", "the", "日本", "nice 🎉"])
def test_the_last_word_of_start_stays_whole(start):
    known = set(" ".join(MESSAGES).split())
    for text in samples(CHAT, 10, start=start):
        assert text.startswith(start + " ")
        assert set(text.removeprefix(start).split()) <= known


def test_a_start_that_ends_on_an_unknown_word_goes_on_with_a_new_clause():
    source = MessageIndex([*MESSAGES, "fine, but the map is late", "tuna, so we have to jump"])
    written = samples(source, start="I love pasta")
    assert {" ".join(text.split()[2:4]) for text in written} == {"pasta, but", "pasta, so"}
    assert not any(text.startswith("The,") for text in samples(source, 5, start="The"))


def test_short_favourites_do_not_crowd_out_other_messages():
    written = samples(MessageIndex(HAMLET.text.split("\n")[:1000]), 60)
    assert sum(len(message.split()) < 9 for message in written) < 10


def test_a_start_that_occurs_once_is_carried_on_in_several_ways():
    assert len(set(samples(CHAT, 10, start="there is a spider"))) > 3


@pytest.mark.parametrize(
    "source",
    [
        MessageIndex(["i went to the shop today", "the dog ate my lunch"]),
        MessageIndex(["lol", "ok", "yes", "nope", "brb", "same"]),
        TextIndex("Just one short sentence here.\n"),
    ],
)
def test_too_little_text_is_refused_unless_k_is_given(source):
    with pytest.raises(TooLittleTextError):
        compose(source)
    assert compose(source, k=1, rng=Random(0))


@pytest.mark.parametrize("temperature", [0.1, 5])
@pytest.mark.parametrize("source", [CHAT, HAMLET])
def test_extreme_temperatures_still_say_something_new(source, temperature):
    assert not any(map(source.count, samples(source, 5, temperature=temperature)))


def test_a_script_without_spaces_is_recombined_by_characters():
    messages = [
        f"{who}は{where}で{what}。"
        for who, where, what in zip(
            ["私の猫", "先生", "友達の犬", "田中さん", "母", "隣の子供"],
            ["大きな公園の中", "学校の中", "駅の前", "古い図書館の前", "台所の隅", "庭の隅"],
            ["寝ていた", "本を読んでいた", "待っていた", "本を探した", "歌っていた", "遊んでいた"],
            strict=True,
        )
    ]
    written = samples(MessageIndex(messages), 10)
    assert all(text.endswith("。") and " " not in text for text in written)
    assert not set(written) & set(messages)


@pytest.mark.parametrize("options", [{"k": 4, "words": True}, {}])
def test_an_exact_length_ends_on_a_whole_word(options):
    for text in samples(HAMLET, length=100, **options):
        assert len(text) == 100
        assert set(re.findall(r"[\w']+", text)) <= HAMLET_WORDS


def test_without_words_a_low_order_invents_some():
    text = compose(HAMLET, k=2, length=300, rng=Random(0))
    assert set(re.findall(r"[\w']+", text)) - HAMLET_WORDS


@pytest.mark.parametrize(("temperature", "share"), [(1, 3 / 4), (0.5, 9 / 10), (2, 0.634)])
def test_temperature_raises_counts_to_a_power(temperature, share):
    text = compose(TextIndex("aaab"), k=0, length=8000, temperature=temperature, rng=Random(0))
    assert text.count("a") / len(text) == pytest.approx(share, abs=0.02)


def test_a_blend_gives_a_tiny_source_an_equal_say_and_crosses_often():
    tiny = MessageIndex(["ja nej kanske", "nej tack ja"])
    text = compose(HAMLET, blend=tiny, k=4, length=6000, words=True, rng=Random(0))
    words = [(word in {"ja", "nej", "kanske", "tack"}, len(word) + 1) for word in text.split()]
    assert sum(size for is_tiny, size in words if is_tiny) / len(text) == pytest.approx(
        0.5, abs=0.07
    )
    assert sum(one[0] != other[0] for one, other in pairwise(words)) > 60


def in_another_alphabet(first):
    letters = {ord("a") + offset: first + offset for offset in range(26)}
    return MessageIndex([message.translate(letters) for message in MESSAGES])


@pytest.mark.parametrize("k", [None, 4])
def test_sources_write_in_proportion_to_their_weights(k):
    sources = [CHAT, in_another_alphabet(0x430), in_another_alphabet(0x561)]
    text = compose(sources, weights=[5, 2, 1], k=k, length=4000, rng=Random(0))
    written = [len(re.findall(letters, text)) for letters in ("[a-z]", "[а-я]", "[ա-ֆ]")]
    assert [each / sum(written) for each in written] == pytest.approx(
        [5 / 8, 2 / 8, 1 / 8], abs=0.03
    )


def test_one_blended_message_has_both_voices():
    for text in samples(CHAT, blend=in_another_alphabet(0x430)):
        assert re.search("[a-z]", text)
        assert re.search("[а-я]", text)


@pytest.mark.parametrize(
    "options",
    [
        {"weights": [1, 2]},
        {"weights": [0]},
        {"weights": [float("nan")]},
        {"count": 0},
        {"count": 2, "length": 50},
        {"k": -1},
        {"temperature": 0},
    ],
)
def test_bad_options_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options)).removesuffix("s")):
        compose(CHAT, **options)


@pytest.mark.parametrize("k", [0, 3, 12, None])
def test_common_words_can_be_blocked_without_shortening(k):
    blocked = ["the", "and", "of", "to", "a", "we", "in", "our"]
    text = compose(SPEECH, k=k, length=2000, blocklist=blocked, rng=Random(0))
    assert len(text) == 2000
    assert not set(re.findall(r"\w+", text.lower())) & set(blocked)


def test_a_blocked_syllable_does_not_block_a_start_that_holds_it():
    assert compose(CHAT, start="किताब", blocklist=["कि"], rng=Random(0)).startswith("किताब ")


def test_a_source_with_nothing_allowed_is_refused():
    with pytest.raises(CannotComposeError):
        compose(TextIndex("猫"), k=3, length=10, blocklist=Blocklist(["猫"]))


@pytest.mark.parametrize("options", [{"k": 20, "words": True}, {}])
def test_a_source_of_little_but_blocked_words_is_refused_after_little_work(options):
    rng = Random(0)
    blocked = ["".join(rng.choices("bcdefghijk", k=7)) for _ in range(500)]
    source, checks = TextIndex("\n".join([*blocked, "a\n"])), []
    with checking(lambda: checks.append(None)), pytest.raises(CannotComposeError):
        compose(source, length=2000, temperature=5, blocklist=blocked, rng=rng, **options)
    assert len(checks) < 50_000


@pytest.mark.parametrize("k", [None, 8])
def test_a_checkpoint_ends_the_work(k):
    checks = iter(range(100))
    with checking(lambda: next(checks)), pytest.raises(StopIteration):
        compose(HAMLET, k=k, length=2000)


@pytest.mark.parametrize("k", [None, 2, 8])
@pytest.mark.parametrize("start", ["i don’", "i don’t", "i don't "])
def test_start_never_grows_into_a_blocked_phrase(start, k):
    source = MessageIndex([*MESSAGES, "i don’t care about the map", "i don't care at all"] * 2)
    for text in samples(source, 10, k=k, start=start, blocklist=["don't care"]):
        assert not re.search("don['’]t\\s+care\\b", text)


def test_short_messages_are_passed_over():
    source = MessageIndex(
        ["lol"] * 20 + [f"{a} {b} went home" for a in "abcd" for b in ("one", "another")]
    )
    assert not any("lol" in text.split("\n") for text in samples(source, 10, k=2))


def test_a_message_does_not_stop_on_a_word_that_seldom_ends_one():
    usual = ["the cat sat on the mat by the door", "we saw the dog in the park"]
    source = MessageIndex([*usual * 3, "the cat hid the"])
    lines = "\n".join(samples(source, 60, k=4)).split("\n")
    assert not any(line.endswith(" the") for line in lines)
