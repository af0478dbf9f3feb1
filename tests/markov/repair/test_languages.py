import pytest

from corpora import LANGUAGES
from markov import LanguageFinder, TextIndex
from markov.repair.languages import knows_alphabet


@pytest.fixture(scope="module")
def finder():
    return LanguageFinder(LANGUAGES)


@pytest.mark.parametrize(
    ("noisy", "code"),
    [
        ("h~llo", "en"),
        ("~~~ 12", "en"),
        ("sudo apt-get in~tall xorg", "en"),
        ("bonj~ur", "fr"),
        ("je~suis~ici", "fr"),
        ("DAS IST G~T", "de"),
        ("gr~cias a~igo", "es"),
        ("прив~т", "ru"),
        ("дякую, все д~бре", "uk"),
        ("καλημ~ρα", "el"),
        ("आप कै~े हैं", "hi"),
        ("こん~ちは", None),
        ("我买了一个 iPh~ne", None),
        ("안녕~세요", None),
        ("გამარ~ობა", None),
    ],
)
def test_the_language_of_a_noisy_text(finder, noisy, code):
    language = finder.find(noisy)
    assert (language and language.code) == code


def test_a_source_knows_an_alphabet_in_either_case():
    assert knows_alphabet([TextIndex("привет")], "ПРИ~ЕТ 123")
    assert not knows_alphabet([TextIndex("hello")], "при~ет")
    assert not knows_alphabet([], "he~lo")
