import pytest

from tests.corpora.reading import words

BOOK = "THE TIDE\n\nIt was produced by the moon.\n"
LICENCE = "Project Gutenberg is a trademark.\n\nYou may copy this.\n" * 50 + "Give generously.\n"
CURRENT = f"""\
The Project Gutenberg eBook of The Tide

Release date: some day

*** START OF THE PROJECT GUTENBERG EBOOK THE TIDE ***

{BOOK}
*** END OF THE PROJECT GUTENBERG EBOOK THE TIDE ***

{LICENCE}"""
OLDER = f"""\
The Project Gutenberg EBook of The Tide

***START OF THIS PROJECT GUTENBERG EBOOK THE TIDE, OR
WHAT THE SEA LEFT***

Produced by a volunteer and
another

{BOOK}
End of Project Gutenberg's The Tide

***END OF THIS PROJECT GUTENBERG EBOOK THE TIDE***
{LICENCE}"""
OLDEST = f"""\
Project Gutenberg's Etext of The Tide
{LICENCE}*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*

{BOOK}"""


@pytest.mark.parametrize("file", [CURRENT, OLDER, OLDEST], ids=["current", "older", "oldest"])
def test_the_book_alone_is_kept(file):
    assert words(file) == BOOK


def test_several_books_and_other_text_in_one_file():
    long_book = CURRENT.replace(BOOK, BOOK * 100)
    text = words(f"My notes.\n{long_book}{OLDER}" + "More notes.\n" * 200)
    assert text.startswith(f"My notes.\n\n{BOOK * 100}\n{BOOK}")
    assert text.count("More notes.") == 200
    assert "Gutenberg" not in text


def test_a_text_about_the_project_stays():
    text = "I found it on Project Gutenberg.\nIt was good.\n"
    assert words(text) == text
