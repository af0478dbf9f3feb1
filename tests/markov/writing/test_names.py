from random import Random

import pytest

from corpora import Catalog
from markov import MessageIndex, TextIndex, TooFewNamesError, invent_names
from markov.checkpoints import checking
from markov.text import characters
from markov.writing.proper_names import is_list, listed_names, proper_names

FEW = ["Marina", "Carlos", "Karin", "Darla", "Arnold", "Carmen", "Roland", "Linda", "Selina"]
HAMLET = TextIndex(Catalog().read("hamlet"))


def invent(source, **options):
    return invent_names(source, rng=Random(0), **options)


@pytest.fixture(scope="module")
def listed():
    plays = ("richard-iii", "julius-caesar", "hamlet", "king-lear", "the-tempest", "henry-v")
    names = proper_names(TextIndex("".join(map(Catalog().read, plays))))
    assert len(names) >= 300
    return names[:300]


@pytest.mark.parametrize(
    "shape", [list, MessageIndex, lambda names: TextIndex(" \n\n".join(names) + "\n")]
)
def test_a_list_gives_names_that_are_not_in_it(listed, shape):
    names = invent(shape(listed), count=100)
    assert len(set(names)) == 100
    assert not {name.lower() for name in names} & {name.lower() for name in listed}
    assert all(name.istitle() and 4 <= len(name) <= 12 for name in names)


def test_a_play_gives_names_like_its_own():
    examples = proper_names(HAMLET)
    assert {"Horatio", "Ophelia", "Laertes", "Denmark"} <= set(examples)
    assert not {"Good", "Come", "What", "Dane", "HAMLET"} & set(examples)
    names = invent(HAMLET, count=20)
    assert len(names) == 20
    assert not any(HAMLET.count(name) or HAMLET.count(f" {name.lower()} ") for name in names)


def test_a_word_that_only_opens_sentences_is_no_name():
    text = TextIndex("we met Anna. Afterwards we left. Anna slept. Afterwards she woke. ")
    assert proper_names(text) == ["Anna"]


def test_terse_chat_and_verse_are_no_lists():
    assert not is_list(MessageIndex(["ok then", "lol", "see you soon", "me too"]))
    assert not is_list(HAMLET)
    assert is_list(TextIndex("iron sword\nwooden shield\nbow\n"))
    assert is_list(TextIndex("王伟\n李娜\n"))


def test_a_long_list_is_sampled_from_end_to_end():
    names = listed_names(MessageIndex(f"N{number:05}" for number in range(20_000)))
    assert 1000 < len(names) <= 2000
    assert {name[1:3] for name in names} == {f"{number:02}" for number in range(20)}


@pytest.mark.parametrize("start", ["ca", "Zq", "Bartholomew the "])
def test_start(start):
    names = invent(FEW, count=3, start=start)
    assert len(names) == 3
    assert all(name.startswith(start[0].upper() + start[1:]) for name in names)
    assert all(len(name) > len(start) for name in names)


def test_it_keeps_to_the_blocklist():
    assert any(name.startswith("Car") for name in invent(FEW, count=20))
    assert not any(name.startswith("Car") for name in invent(FEW, count=20, blocklist=["car*"]))


def test_characters_stay_whole():
    examples = ["किरण", "किशोर", "रोहित", "मोहित", "शोभित", "रोशनी", "मोनिका", "🇫🇷👍🏽र"]
    names = invent(examples, count=50)
    assert names
    assert set().union(*map(characters, names)) <= set(characters(" ".join(examples)))


def test_it_ends_when_no_more_can_be_found():
    assert invent(list("ABCDE"), count=10**9) == []


def test_too_few_names():
    with pytest.raises(TooFewNamesError, match="one name a line"):
        invent(TextIndex("all in lower case, and nobody is named. "))


def test_a_bare_str_is_told_what_to_pass():
    with pytest.raises(TypeError, match="pass"):
        invent("Anna\nBob")


def test_it_can_be_ended_from_outside():
    with checking(lambda: 1 / 0), pytest.raises(ZeroDivisionError):
        invent(FEW)
