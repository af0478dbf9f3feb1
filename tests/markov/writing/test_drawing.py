from collections import Counter
from random import Random

import pytest

from corpora import Catalog
from markov import CannotComposeError, MessageIndex, TextIndex, compose
from markov.text import characters
from markov.writing.drawing import Sampler, suitable_order

MESSAGES = [
    "👍🏽 🇫🇷",
    "go 🇺🇸🇺🇸🇺🇸 go 🇬🇧🇫🇷🇷🇺",
    "my 👨‍👩‍👧 and 👩‍🚒 go ❤️ 1️⃣",
    "क्षमा किताब go नमस्ते and",
    "and e\u0302\u0323 go 👍 my",
    "น้ำ and ที่นี่ 🏳️‍🌈",
]
WHOLE = {*characters(" ".join(MESSAGES)), "\n"}


@pytest.mark.parametrize("k", [0, 1, 2, 3, 7, None])
@pytest.mark.parametrize("source", [MessageIndex(MESSAGES), TextIndex("\n".join([*MESSAGES, ""]))])
def test_no_character_is_split_at_any_order_or_length(source, k):
    for length in [*range(8, 30), 400]:
        text = compose(source, k=k, length=length, rng=Random(length))
        assert len(text) == length
        assert set(characters(text)) <= WHOLE


def test_a_blend_changes_source_only_between_characters():
    one, other = MessageIndex(["👍🏽🇫🇷👍🏽", "🇫🇷👍🏽"]), MessageIndex(["👩‍🚒🇩🇪", "🇩🇪🇩🇪👩‍🚒"])
    text = compose(one, blend=other, k=1, length=500, rng=Random(0))
    assert set(characters(text.rstrip())) == {"👍🏽", "🇫🇷", "👩‍🚒", "🇩🇪", "\n"}


def test_a_length_that_no_character_fits_is_refused():
    with pytest.raises(CannotComposeError):
        compose(TextIndex("🇫🇷"), k=1, length=1)


@pytest.mark.parametrize("k", [0, 1, 2])
def test_whole_characters_keep_their_share(k):
    sampler = Sampler(TextIndex(" 👍 👍🏽 👍🏽 👍🏽"), temperature=1, rng=Random(0))
    drawn = Counter(sampler.character("🏽 ", k) for _ in range(3000))
    assert drawn["👍🏽"] / (drawn["👍"] + drawn["👍🏽"]) == pytest.approx(3 / 4, abs=0.04)


def test_the_order_grows_with_the_source():
    text = Catalog(None).read("hamlet")
    orders = [suitable_order(TextIndex(text[:size])) for size in (100, 5000, 150_000)]
    assert orders == sorted(set(orders))


def test_a_line_that_cannot_be_varied_is_no_dead_end():
    source = TextIndex("\n".join([*MESSAGES, ""]))
    assert {len(compose(source, length=400, rng=Random(seed))) for seed in range(12)} == {400}


class CountsOnly:
    """A source with no more than the protocol asks for."""

    def __init__(self, index):
        self.boundary, self.count, self.followers = index.boundary, index.count, index.followers
        self._length = len(index)

    def __len__(self):
        return self._length


def test_words_are_drawn_as_often_as_they_occur():
    long_word = "x" * 40
    counts = {"a": 300, "an": 150, "and": 20, "bé": 20, f"{long_word}y": 5, f"{long_word}z": 5}
    messages = [f"see {word} go" for word, count in counts.items() for _ in range(count)]
    sampler = Sampler(MessageIndex(messages), temperature=1, rng=Random(0))
    drawn = Counter(sampler.word("\nsee ") for _ in range(10_000))
    assert drawn == pytest.approx({f"{w} ": 20 * n for w, n in counts.items()}, rel=0.25)
    assert drawn["a "] == pytest.approx(6000, rel=0.03)


def test_a_seed_gives_one_text_however_the_source_is_laid_out():
    lines = list(filter(None, Catalog(None).read("hamlet").splitlines()))[:900]
    whole = MessageIndex(lines[:700])
    whole.prepare(fully=True)
    grown = MessageIndex(lines[400:]).changed(added=lines[:350]).changed(added=lines[350:400])
    grown = grown.changed(removed=lines[700:])
    assert grown.segments > 2
    for seed in range(8):
        texts = {compose(each, rng=Random(seed)) for each in (whole, grown, CountsOnly(whole))}
        assert len(texts) == 1


def test_running_text_is_read_across_its_end():
    text = Catalog(None).read("hamlet")[:3000]
    for seed in range(8):
        index = TextIndex(text)
        texts = {
            compose(each, after=text[-30:], length=200, rng=Random(seed))
            for each in (index, CountsOnly(index))
        }
        assert len(texts) == 1
