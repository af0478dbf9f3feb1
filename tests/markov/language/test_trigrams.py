from math import exp, log

import pytest

from corpora import english_trigrams_path
from markov.language.trigrams import TrigramModel


@pytest.fixture(scope="module")
def model():
    return TrigramModel(english_trigrams_path())


@pytest.mark.parametrize(
    ("words", "sphinx_says"),
    [
        ("the", -31995),
        ("hello there", -35731),
        ("one of the", -7041),
        ("purple of the", -16085),
        ("the the zebra", -121349),
        ("<s> i am", -34234),
        ("thank you </s>", -11305),
    ],
)
def test_it_agrees_with_pocketsphinx(model, words, sphinx_says):
    *before, word = words.split()
    assert model.log_probability(word, before) / log(1.0001) == pytest.approx(sphinx_says, abs=1)


def test_the_words_after_a_history_sum_to_one(model):
    total = sum(exp(model.log_probability(word, ["one", "of"])) for word in model._ids)
    assert total == pytest.approx(1, abs=0.02)


def test_an_unknown_word_gains_nothing_and_clears_the_history(model):
    assert "zxqj" not in model
    thank, unknown, you, _ = model.gains(["thank", "zxqj", "you"])
    assert (unknown, you) == (0, 0)
    assert model.gains(["thank", "you"])[1] > thank > 0


@pytest.mark.parametrize("size", [0, 10, 1000, -1000])
def test_a_cut_file_is_refused_by_name(tmp_path, size):
    (tmp_path / "cut.bin").write_bytes(english_trigrams_path().read_bytes()[:size])
    with pytest.raises(ValueError, match=r"cut\.bin is not"):
        TrigramModel(tmp_path / "cut.bin")
