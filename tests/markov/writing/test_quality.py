import pytest

from markov import MessageIndex
from markov.writing.quality import open_brackets, quotes_a_message, repeats_itself


def test_a_quotation_is_found_alone_or_inside_a_longer_line():
    source = MessageIndex(["this message is long enough to be mine", "lol"])
    assert quotes_a_message(source, "so this message is long enough to be mine too")
    assert quotes_a_message(source, "this message is long enough")
    assert not quotes_a_message(source, "this message is long enough to be yours")
    assert not quotes_a_message(source, "lol")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"Well (I think)," he said :)', 0),
        ("'Tis 'so,' they say", 0),
        ("„Ja“, « oui », “yes”, 「はい」", 0),
        ('He said, "No (never.', 2),
        ('so it is." Then "we go', None),
        ("so it is,' he said", None),
        ("at least)", None),
    ],
)
def test_open_brackets(text, expected):
    assert open_brackets(text) == expected


def test_a_circle_is_noticed():
    assert repeats_itself("the problem is that the problem is")
    assert not repeats_itself("the cat and the dog")
