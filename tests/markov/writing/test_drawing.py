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
