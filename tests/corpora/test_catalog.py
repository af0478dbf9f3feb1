import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora import Catalog, CorpusError, nearest_name, normalize_name


@pytest.fixture
def catalog(tmp_path):
    return Catalog(tmp_path)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        (" King_Lear! ", "king-lear"),
        ("Love's Labours  Lost", "loves-labours-lost"),
        ("../Война и мир", "война-и-мир"),
        ("Cafe\u0301 ❤️", "café"),
        ("हिंदी", "हिंदी"),
        ("?!", ""),
    ],
)
def test_names_have_one_spelling(typed, name):
    assert normalize_name(typed) == name


@given(st.text())
def test_a_normal_name_stays_as_it_is(text):
    name = normalize_name(text)
    assert normalize_name(name) == name


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("Shakespear", "shakespeare"), ("hamelt", "hamlet"), ("lear", "king-lear"), ("zzz", None)],
)
def test_the_nearest_name(catalog, typed, meant):
    assert nearest_name(typed, catalog.names()) == meant


def test_an_unknown_name_gets_a_suggestion(catalog):
    with pytest.raises(CorpusError, match='Did you mean "macbeth"'):
        catalog.read("mcbeth")


def test_shakespeare_is_all_the_plays(catalog):
    plays = set(catalog.names()) - {"shakespeare", "state-of-the-union"}
    assert {"hamlet", "as-you-like-it", "macbeth", "king-lear", "romeo-and-juliet"} <= plays
    everything = catalog.read("Shakespeare")
    assert catalog.read("As You Like It") in everything
    assert "HAMLET:\nTo be, or not to be" in everything


@pytest.mark.parametrize("name", ["shakespeare", "state-of-the-union"])
def test_bundled_texts_are_plain(catalog, name):
    text = catalog.read(name)
    assert len(text) > 2_500_000
    assert text.isascii()
    assert not re.findall(r"[\[\]\\*_#~<>\t\f]|& ?c\b|&amp|\(Applause|  | \n|\n\n\n", text)


def test_every_speech_has_a_speaker(catalog):
    speeches = catalog.read("shakespeare").split("\n\n")
    assert [each for each in speeches if not re.match(r"[^a-z\n]+:\n.", each)] == []


def test_a_dropped_file_counts_at_once_and_so_does_a_change(catalog, tmp_path):
    path = tmp_path / "My Notes.txt"
    path.write_text("first", "utf-16")
    assert "my-notes" in catalog.names()
    assert catalog.read("MY_NOTES") == "first"
    version = catalog.version("my-notes")
    assert catalog.version("my-notes") == version
    path.write_text("the second")
    assert catalog.version("my-notes") != version


def test_a_dropped_file_wins_over_a_bundled_text(catalog, tmp_path):
    (tmp_path / "hamlet.json").write_text('[{"message": "a"}, {"message": "b"}]')
    assert catalog.read("hamlet") == "a\nb\n"


def test_what_is_not_a_corpus(catalog, tmp_path):
    before = catalog.names()
    for name in ("Channel.txt", ".env", "---.txt"):
        (tmp_path / name).write_text("words")
    (tmp_path / "folder").mkdir()
    assert catalog.names() == before
    assert not {"catalog", "py"} & set(before)


def test_a_name_is_never_a_path(tmp_path):
    (tmp_path / "texts").mkdir()
    (tmp_path / "outside.txt").write_text("words")
    for name in ("../outside", "../outside.txt", str(tmp_path / "outside.txt")):
        with pytest.raises(CorpusError, match="no corpus named"):
            Catalog(tmp_path / "texts").read(name)


def test_a_missing_folder_leaves_the_bundled_texts(tmp_path):
    assert "hamlet" in Catalog(tmp_path / "missing").names()


def test_a_dropped_file_is_prepared_for_the_bot_and_exact_for_the_textbook(catalog, tmp_path):
    text = "see https://example.org today"
    (tmp_path / "notes.txt").write_text(text)
    with catalog.open("notes") as document:
        assert "".join(document.pieces) == "see today\n"
    assert catalog.read("notes") == text
