import re
from itertools import pairwise
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora import Catalog
from markov import Blocklist, MessageIndex, TextIndex, compose
from markov.writing.compose import CannotComposeError, compose_reply, suitable_order
from markov.writing.quality import is_balanced, quotes_a_message

HAMLET = TextIndex(Catalog(None).read("hamlet"))
HAMLET_WORDS = set(re.findall(r"[\w']+", HAMLET.text))
SPEECH = TextIndex(Catalog(None).read("state-of-the-union")[:100_000])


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


def test_by_default_it_writes_whole_balanced_sentences_from_a_natural_beginning():
    for seed in range(30):
        text = compose(HAMLET, k=6, rng=Random(seed))
        assert re.match(r"[A-Z\[]", text)
        assert re.search(r"[.!?]['\]]?$", text)
        assert is_balanced(text)


def test_an_exact_length_ends_on_a_whole_word():
    for seed in range(20):
        text = compose(HAMLET, k=4, length=100, words=True, rng=Random(seed))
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


@pytest.mark.parametrize("k", [0, 3, 12])
def test_common_words_can_be_blocked_without_shortening(k):
    blocked = ["the", "and", "of", "to", "a", "we", "in", "our"]
    text = compose(SPEECH, k=k, length=2000, blocklist=Blocklist(blocked), rng=Random(0))
    assert len(text) == 2000
    assert not set(re.findall(r"\w+", text.lower())) & set(blocked)


def test_a_source_with_nothing_allowed_is_refused():
    with pytest.raises(CannotComposeError):
        compose(TextIndex("猫"), k=3, length=10, blocklist=Blocklist(["猫"]))


def test_a_quotation_is_found_alone_or_inside_a_longer_line():
    source = MessageIndex(["this message is long enough to be mine", "lol"])
    assert quotes_a_message(source, "so this message is long enough to be mine too")
    assert quotes_a_message(source, "this message is long enough")
    assert not quotes_a_message(source, "this message is long enough to be yours")
    assert not quotes_a_message(source, "lol")


def test_short_messages_are_passed_over():
    source = MessageIndex(
        ["lol"] * 20 + [f"{a} {b} went home" for a in "abcd" for b in ("one", "another")]
    )
    for seed in range(10):
        assert "lol" not in compose(source, k=2, rng=Random(seed)).split("\n")


def test_a_reply_picks_up_the_rarest_known_word_in_mid_sentence():
    replies = [
        compose_reply(HAMLET, "the zzyzx and the skull", k=6, rng=Random(n)) for n in range(10)
    ]
    assert all(re.search(r"\bskull\b", reply) for reply in replies)
    assert not all(reply.startswith("skull") for reply in replies)


def test_the_order_grows_with_the_source():
    orders = [suitable_order(TextIndex(HAMLET.text[:size])) for size in (100, 5000, 150_000)]
    assert orders == sorted(set(orders))
