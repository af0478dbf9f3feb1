import pytest

from corpora import CorpusError, read_corpus
from tests.corpora.reading import left_out, words


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Ask <@&456456456456456456> or see https://example.org/a?b=1 now", "Ask or see now"),
        ("Read [the rules](https://example.org) at www.example.org.", "Read the rules at."),
        ("The map (https://example.org/map) is old", "The map is old"),
        ("<@1> <#2> user 456456456456456456 wrote to me@example.org", "user wrote to"),
        ("one\n- https://example.org\ntwo", "one\ntwo"),
        ("a\xa0b \t\n\n\n\nc\u202f! ", "a b\n\nc !"),
        ("<:wave:456456456456456456> 3.14159265358979323846 e.g. 1/2",) * 2,
    ],
)
def test_links_ids_and_odd_spaces_go(text, kept):
    assert words(text) == kept + "\n"


def test_only_what_was_found_is_reported():
    assert left_out("see https://example.org") == {"links"}
    assert left_out("see you") == set()


def test_raw_text_and_the_textbooks_stay_exact():
    text = "see\xa0https://example.org  \n\n\n<@1>"
    assert words(text, raw=True) == read_corpus(text.encode(), "a.txt") == text


def test_a_file_with_nothing_left_is_refused():
    with pytest.raises(CorpusError, match="no text besides links"):
        words("https://example.org\n")


def test_a_line_of_any_length_stays_whole_and_loses_its_links():
    assert words("one two https://example.org " * 10_000) == ("one two " * 10_000).strip() + "\n"
