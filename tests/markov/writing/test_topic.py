import re
from random import Random

import pytest

from corpora import Catalog
from markov import Blocklist, MessageIndex, TextIndex, compose_reply
from markov.writing.topic import topics
from tests.markov.writing.chat import CHAT, ENGLISH, MESSAGES


def replies(source, said, **options):
    return [compose_reply(source, said, rng=Random(seed), **options) for seed in range(12)]


def test_a_reply_picks_up_the_rarest_known_word_in_mid_sentence():
    written = replies(TextIndex(Catalog(None).read("hamlet")), "the zzyzx and the skull")
    assert all(re.search(r"\bskull\b", reply) for reply in written)
    assert not all(reply.startswith("skull") for reply in written)


@pytest.mark.parametrize("k", [None, 4, 12])
@pytest.mark.parametrize("said", ["jake eats glue", "brb dinner", "lol", "Jake eats glue!"])
def test_a_reply_is_never_an_echo(said, k):
    words = re.findall(r"\w+", said.lower())
    for reply in replies(CHAT, said, k=k):
        assert set(reply.split()) - set(words)
        assert len(words) == 1 or " ".join(words) not in reply


def test_a_reply_is_no_earlier_message_either():
    written = replies(CHAT, "jake")
    assert all("jake" in reply for reply in written)
    assert not set(written) & set(MESSAGES)


def test_a_text_shorter_than_a_lead_can_be_written_backwards():
    assert "cat" in compose_reply(TextIndex(" big cat "), "cat", rng=Random(0))


def test_a_reply_keeps_to_the_blocklist_on_both_sides_of_its_topic():
    written = replies(CHAT, "pizza?", blocklist=["order", "frying"])
    assert all("pizza" in reply.split() for reply in written)
    assert not re.search("order|frying", " ".join(written))


@pytest.mark.parametrize(
    ("messages", "said", "topic"),
    [
        (["यह किताब अच्छी है", "मेरी किताब कहाँ है", "कि तुम आओ"], "किताब", "किताब"),
        (["昨日ラーメンを食べた", "ラーメンが好き"], "今日はラーメンだ", "ラーメン"),
        (["我喜欢学校", "学校很大"], "你去学校吗", "学校"),
        (["오늘 피자 먹자", "피자 좋아"], "피자?", "피자"),
        (["see you in Paris", "Paris is far"], "PARIS", "Paris"),
        (["what about pizza", "about pizza", "pizza pizza"], "what about pizza", "pizza"),
    ],
)
def test_the_topic_is_a_whole_content_word(messages, said, topic):
    found = topics(MessageIndex(messages), said, blocklist=Blocklist(), word_model=ENGLISH)
    assert found == [topic]
