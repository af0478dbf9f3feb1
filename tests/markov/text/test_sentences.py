import pytest

from markov.text import ends_sentence


@pytest.mark.parametrize(
    "text",
    [
        "It is done.",
        "It is done. ",
        'He said "no!"\n',
        "« Oui ? » ",
        "So do I. ",
        "I can't. ",
        "It took 40 ms. ",
        "It was 1984. ",
        "Well... ",
        "pens, ink, etc. ",
        "यह किताब है। ",
        "یہ کتاب ہے۔ ",
        "ما هذا؟",
        "「そうです。」",
    ],
)
def test_real_ends(text):
    assert ends_sentence(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        " ",
        "and so",
        "and so, ",
        "Ask Ms. ",
        "(Prof. ",
        "MR. ",
        "John F. ",
        "e.g. ",
        "the U.S. ",
    ],
)
def test_titles_initials_and_unfinished_sentences(text):
    assert not ends_sentence(text)
