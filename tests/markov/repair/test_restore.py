from dataclasses import fields, replace
from math import log
from random import Random
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora import Catalog
from markov import MessageIndex, TextIndex, restore
from markov.language.parameters import FITTED
from markov.repair.gaps import count_gaps, garble
from tests.markov.repair.checks import assert_only_gaps_changed_and_the_odds_add_up

NOISY = "it w~s th~ bes~ of tim~s, i~ was ~he wo~st of~times."
CLEAN = "it was the best of times, it was the worst of times."
CHARACTERS = "abA ~\\\n\0ßİ’😀"


@pytest.fixture(scope="module")
def english():
    return TextIndex(Catalog().read("state-of-the-union"))


@pytest.mark.parametrize("k", [None, 4, 7, 1000])
def test_the_textbook_sentence(english, k):
    assert restore(english, NOISY, k=k).text == CLEAN


@pytest.mark.parametrize(
    ("noisy", "clean"),
    [
        ("~merica is stron~", "America is strong"),
        ("the Un~~~d States", "the United States"),
        ("the u~ited sta~es of am~rica", "the united states of america"),
        ("THE U~ITED STA~ES OF~AM~RICA", "THE UNITED STATES OF AMERICA"),
        ("we don’~ kn~w", "we don’t know"),
        ("zxqj peo~le", "zxqj people"),
        (r"\~ the peo~le \~", "~ the people ~"),
        ("ask Brindal, for Brin~al knows", "ask Brindal, for Brindal knows"),
    ],
)
def test_text_as_people_type_it(english, noisy, clean):
    assert restore(english, noisy).text == clean


@given(
    texts=st.lists(st.text(CHARACTERS), max_size=3),
    noisy=st.text(CHARACTERS, max_size=12),
    k=st.none() | st.integers(0, 12),
    mixed=st.booleans(),
)
def test_only_gaps_change_and_the_odds_add_up(texts, noisy, k, mixed):
    sources = [MessageIndex([*texts, "b"]), TextIndex("".join(texts).replace("\0", ""))]
    result = restore(sources[: 1 + mixed], noisy, k=k)
    assert_only_gaps_changed_and_the_odds_add_up(result, noisy)
    assert len({result.text, *result.readings}) == 1 + len(result.readings)
    assert sum(result.weights) == pytest.approx(1)


def test_k_limits_the_context():
    index = TextIndex("xabcde1. " * 300 + "yabcde2. " * 200)
    assert restore(index, "yabcde~.", k=6).text == "yabcde2."
    assert restore(index, "yabcde~.", k=5).text == "yabcde1."


def test_a_close_call_gives_both_readings(english):
    result = restore(english, "hello wo~ld")
    assert {result.text, *result.readings} == {"hello world", "hello would"}
    assert 0.5 < result.gaps[0].probability < 0.95


def test_a_line_break_can_be_ruled_out():
    verse = TextIndex("roses are red\nViolets are blue\n" * 5)
    assert restore(verse, "red~Violets").text == "red\nViolets"
    assert restore(verse, "red~Violets", line_breaks=False).text == "red Violets"


def test_a_rare_character_of_a_large_alphabet_is_found_by_what_follows():
    common = "".join(chr(0x4E00 + n) + "。" for n in range(500)) * 5
    assert restore(TextIndex(common + "珈琲。" * 3), "。~琲。").text == "。珈琲。"


def test_the_source_that_explains_the_text_has_the_say(english):
    russian = MessageIndex(["привет, как дела", "всё хорошо, спасибо", "как погода"] * 3)
    ours = restore([russian, english], "привет, к~к погода? всё хор~шо")
    theirs = restore([russian, english], NOISY)
    assert (ours.text, theirs.text) == ("привет, как погода? всё хорошо", CLEAN)
    assert ours.weights[0] > 0.9 > 0.1 > theirs.weights[0]


def test_a_source_with_nothing_to_offer_has_no_say(english):
    result = restore([TextIndex("~~~"), MessageIndex(), english], "\\~" * 30 + " привет peo~le")
    assert result.text.endswith("people")
    assert result.weights == (0, 0, 1)


def test_a_removed_message_is_no_evidence():
    index = MessageIndex(["code 7 red"] * 5 + ["code 3 red"])
    assert restore(index, "code ~ red").text == "code 7 red"
    (gap,) = restore(index.changed(removed=["code 7 red"] * 5), "code ~ red").gaps
    assert gap.char == "3"
    assert "7" not in dict(gap.runners_up)


def test_an_unseen_play_is_mostly_right_and_the_odds_are_honest():
    plays = Catalog()
    index = TextIndex("".join(map(plays.read, ["hamlet", "macbeth", "othello", "king-lear"])))
    clean = plays.read("the-tempest")[20_000:24_000]
    gaps = restore(index, garble(clean, rate=0.1, rng=Random(0))).gaps
    right = sum(gap.char == clean[gap.position] for gap in gaps) / len(gaps)
    assert right > 0.8
    assert sum(gap.probability for gap in gaps) / len(gaps) == pytest.approx(right, abs=0.05)


def test_nothing_but_gaps(english):
    assert count_gaps(restore(english, "~" * 2000).text) == 0


@pytest.mark.parametrize(
    ("sources", "k", "complaint"),
    [
        ([], None, "no source has"),
        ([TextIndex("ab")], -1, "k must be"),
        ([TextIndex("~~"), TextIndex(""), MessageIndex()], None, "no source has"),
    ],
)
def test_misuse_is_a_value_error(sources, k, complaint):
    with pytest.raises(ValueError, match=complaint):
        restore(sources, "a~", k=k)


def test_long_contexts_are_trusted_by_the_fitted_constants():
    plays = Catalog()
    index = TextIndex(plays.read("hamlet") + plays.read("macbeth"))
    clean = plays.read("the-tempest")[20_000:22_500]
    noisy = garble(clean, rate=0.1, rng=Random(0))

    def log_loss(**changes):
        gaps = restore(index, noisy, readings=0, parameters=replace(FITTED, **changes)).gaps
        chances = [{gap.char: gap.probability, **dict(gap.runners_up)} for gap in gaps]
        right = [each.get(clean[gap.position], 0) for gap, each in zip(gaps, chances, strict=True)]
        return -fmean(log(chance + 1e-3) for chance in right)

    neutral = {each.name: 1.0 for each in fields(FITTED) if each.name.startswith("trust")}
    assert log_loss() < 0.9 * log_loss(**neutral)


def test_the_result_has_the_most_gaps_right_on_average_not_the_likeliest_reading():
    # "ax" is the likeliest pair, but "b" is the likelier first letter and "y" the likelier second.
    counts = {"ax": 300, "by": 260, "bz": 220, "cy": 220}
    index = MessageIndex([f"pick {pair} now" for pair, n in counts.items() for _ in range(n)])
    result = restore(index, "pick ~~ now")
    assert result.text == "pick by now"
    assert result.readings[0] == "pick ax now"


def test_it_is_never_sure_in_a_language_that_the_source_does_not_know(english):
    result = restore(english, "je ne sa~s pas pourqu~i elle est parti~ sans nous di~e au revoir")
    assert not result.familiar
    assert all(gap.probability < 0.5 for gap in result.gaps)
    assert restore(english, NOISY).familiar


def test_only_as_many_readings_are_sought_as_are_asked_for(english):
    assert restore(english, "hello wo~ld", readings=0).readings == ()
