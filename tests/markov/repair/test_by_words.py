import gc
import weakref
from dataclasses import replace
from random import Random
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.messages import model_written
from corpora import ENGLISH, Catalog
from markov import MessageIndex, TextIndex, WordModels, restore
from markov.checkpoints import checking
from markov.language.parameters import FITTED
from markov.repair.gaps import garble
from tests.markov.repair.checks import assert_only_gaps_changed_and_the_odds_add_up

CHARACTERS = "abA1 .'~\\\n\0\x01\x02\x03ßİ’😀語"


@pytest.fixture(scope="module")
def english(words_of):
    return words_of("en")


@pytest.mark.parametrize(
    ("code", "noisy", "clean"),
    [
        ("en", "h~llo there", "hello there"),
        ("en", "hel~o world", "hello world"),
        ("en", "see~you~tomorrow", "see you tomorrow"),
        ("en", "we don’t kn~w, it~s late", "we don’t know, it’s late"),
        ("en", "THE U~ITED STA~ES OF~AM~RICA", "THE UNITED STATES OF AMERICA"),
        ("en", "~e left on ~onday and ~ stayed.", "He left on Monday and I stayed."),
        ("en", "see you on ~onday", "see you on monday"),
        ("en", "Where did you go~", "Where did you go?"),
        ("en", "I went home~", "I went home."),
        ("en", "ask Brindal, for ~rindal knows", "ask Brindal, for Brindal knows"),
        ("en", r"\~ the peo~le \~", "~ the people ~"),
        ("fr", "l~homme qu'il a reg~rdé", "l'homme qu'il a regardé"),
        ("de", "eine gro~e Stra~e", "eine große Straße"),
        ("el", "καλημέρα σα~", "καλημέρα σας"),
    ],
)
def test_text_as_people_type_it(words_of, code, noisy, clean):
    assert restore([], noisy, words=words_of(code)).text == clean


@given(
    texts=st.lists(st.text(CHARACTERS), max_size=3),
    noisy=st.text(CHARACTERS, max_size=12),
    k=st.none() | st.integers(0, 12),
)
def test_only_gaps_change_and_the_odds_add_up(english, texts, noisy, k):
    result = restore([MessageIndex(texts)], noisy, words=english, k=k)
    assert_only_gaps_changed_and_the_odds_add_up(result, noisy)


def percent_right(sources, words, parameters=FITTED):
    rng, right = Random(0), []
    for clean in model_written("casual.txt")[:70]:
        noisy = garble(clean, rate=0.15, rng=rng)
        gaps = restore(sources, noisy, words=words, readings=0, parameters=parameters).gaps
        right += [gap.char.lower() == clean[gap.position].lower() for gap in gaps]
    return 100 * fmean(right)


def test_casual_chat_is_nearly_all_right_thanks_to_the_trigrams(english):
    alone = percent_right([], english)
    assert alone > 94
    assert alone > 3 + percent_right([], english, replace(FITTED, gain_power=0))


def test_a_source_unlike_the_text_does_little_harm(english):
    play = MessageIndex(Catalog().read("hamlet").splitlines())
    assert percent_right([play], english) > percent_right([], english) - 1


def test_a_sources_own_names_and_phrases_win(english):
    channel = MessageIndex(["ask Zorblax about the rait", "big rait tonight", "the rait boss"] * 5)
    result = restore(channel, "Is ~orblax in the big rai~ tonight?", words=english)
    assert result.text == "Is Zorblax in the big rait tonight?"
    assert (result.language, result.weights) == ("English", (1,))
    assert "rait" not in restore([], "Is he in the big rai~ tonight?", words=english).text


def test_k_limits_a_sources_context(english):
    index = TextIndex("xabcdeq " * 300 + "yabcdez " * 200)
    assert restore(index, "yabcde~ ", words=english, k=6).text == "yabcdez "
    assert restore(index, "yabcde~ ", words=english, k=5).text == "yabcdeq "


def test_a_source_takes_over_in_a_language_with_no_list(english):
    welsh = [line for line in model_written("unknown-languages-fitting.tsv") if "w" in line]
    noisy = "pwy sydd eis~au chwarae heno, rydw i wedi bl~no heddiw"
    alone = restore([], noisy, words=english)
    assert not alone.familiar
    assert all(gap.probability < 0.5 for gap in alone.gaps)
    helped = restore(MessageIndex(welsh * 3), noisy, words=english)
    assert helped.text == "pwy sydd eisiau chwarae heno, rydw i wedi blino heddiw"
    assert (helped.language, helped.familiar) == (None, True)


@pytest.mark.parametrize("code", ["en", "de", "fr", "ru"])
def test_no_gap_makes_a_slur(words_of, code):
    words = words_of(code)
    for slur in words.slurs:
        text = f"a {slur.strip()} b"
        for at in range(2, len(text) - 2):
            result = restore([], f"{text[:at]}~{text[at + 1 :]}", words=words)
            assert not any(slur in each for each in (result.text, *result.readings))


def test_an_innocent_word_that_holds_a_slur_is_still_found(english):
    noisy = "the sp~ce rack, a racco~n and a fire ret~rdant"
    assert restore([], noisy, words=english).text.endswith("raccoon and a fire retardant")


@pytest.mark.parametrize("noisy", ["~" * 60, "x" * 300 + "~", "語" * 100 + "~", "!" * 300 + "~"])
@pytest.mark.parametrize("with_words", [True, False])
def test_long_work_keeps_reaching_checkpoints(english, noisy, with_words):
    reached = []
    with checking(lambda: reached.append(1)):
        result = restore(TextIndex("some text. "), noisy, words=english if with_words else None)
    assert len(result.text) == len(noisy) < len(reached)


def test_dropped_models_are_freed_without_the_collector():
    words, index = WordModels(ENGLISH), TextIndex("hello there ")
    assert words.nbytes < WordModels.PEAK_BYTES
    gc.disable()
    try:
        restore(index, "hel~o th~re zq~x", words=words)
        restore(index, "hel~o th~re zq~x")
        held = weakref.ref(words.frequencies), weakref.ref(index)
        del words, index
        assert [each() for each in held] == [None, None]
    finally:
        gc.enable()


def test_rare_words_elsewhere_lower_the_odds(english):
    def claim(ending):
        return (
            restore([], "we ~old it so far and then " + ending, words=english).gaps[0].probability
        )

    assert claim("xorg fstab initramfs") < claim("went back home") - 0.03
