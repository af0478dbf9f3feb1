import pytest
import wordfreq

from corpora import ENGLISH, LANGUAGES


@pytest.mark.parametrize("language", LANGUAGES, ids=lambda language: language.code)
def test_every_list_starts_with_much_of_its_language(language):
    bands = list(language.frequencies(1000))
    assert 0.3 < sum(frequency * len(words) for frequency, words in bands) < 1
    assert 900 < sum(len(words) for _, words in bands) < 2500
    assert language.slurs


def test_the_frequencies_are_wordfreqs():
    ours = {word: frequency for frequency, words in ENGLISH.frequencies(3000) for word in words}
    for word in "the", "don't", "hello":
        assert ours[word] == pytest.approx(wordfreq.word_frequency(word, "en"), rel=0.01)
    assert "00" not in ours
    assert "42" in ours
