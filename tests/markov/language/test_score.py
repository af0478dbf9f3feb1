from math import isfinite
from random import Random

import pytest

from corpora import Catalog
from markov import MessageIndex, TextIndex, score


def test_the_likelier_author_scores_lower():
    catalog = Catalog()
    play, speeches = catalog.read("hamlet"), catalog.read("state-of-the-union")
    sources = TextIndex(play), TextIndex(speeches[: len(play)])
    verse, prose = catalog.read("the-tempest")[9000:10_000], speeches[-1000:]
    assert 1.5 < score(sources[0], verse) < score(sources[1], verse) < 5
    assert score(sources[1], prose) < score(sources[0], prose)


def test_the_fitted_trust_predicts_an_unseen_play_well():
    catalog = Catalog()
    index = TextIndex(catalog.read("hamlet") + catalog.read("macbeth"))
    assert score(index, catalog.read("the-tempest")[9000:13_000]) < 2.6


def test_a_fair_coin_costs_about_one_bit():
    tosses = "".join(Random(0).choices("HT", k=22_000))
    assert score(TextIndex(tosses[:20_000]), tosses[20_000:]) == pytest.approx(1, abs=0.05)


def test_unseen_characters_are_dear_but_possible():
    chat = MessageIndex(["hi all", "hi there"])
    assert score(chat, "hi all\n") < 4 < score(chat, "語\0😀")
    assert isfinite(score(chat, "語\0😀"))


@pytest.mark.parametrize(("source", "text"), [("abc", ""), ("", "abc")])
def test_nothing_has_no_score(source, text):
    with pytest.raises(ValueError, match=r"no text|empty"):
        score(TextIndex(source), text)
