import sys
import tracemalloc
from random import Random

import pytest

from corpora import Catalog
from markov import MessageIndex, TextIndex
from markov.language.counts import ContextCounts
from markov.language.folding import fold
from markov.language.smoothing import Smoothed, _prior
from markov.source import BOUNDARY

KANJI = "".join(chr(0x4E00 + int(Random(n).paretovariate(0.3)) % 2000) for n in range(3000))
SOURCES = {
    "play": (lambda: TextIndex(Catalog().read("hamlet")), "To be, or not\nThe King's"),
    "kanji": (lambda: TextIndex(KANJI), KANJI[100:110]),
    "tiny chat": (lambda: MessageIndex(["hi all", "Hi there", "it’s late"]), "\nHi all\nit’s x"),
}


@pytest.mark.parametrize("folded", [False, True])
@pytest.mark.parametrize("name", SOURCES)
def test_the_probabilities_sum_to_one_with_the_share_of_unseen_characters(name, folded):
    make, text = SOURCES[name]
    source, seen_as = make(), fold if folded else lambda char: char.replace(BOUNDARY, "\n")
    counts = ContextCounts(source, folded=folded)
    model, state = Smoothed(counts, 10), ""
    alphabet = {seen_as(char) for char in source.followers("")} | {seen_as(BOUNDARY)}
    # Unseen characters share what is left in proportion to the prior, so one stands for all.
    unseen = (1 - sum(_prior(counts.spellings(char)) for char in alphabet)) / _prior("☃")
    for char in map(seen_as, text):
        seen = sum(model.step(state, each)[0] for each in alphabet)
        assert seen + unseen * model.step(state, "☃")[0] == pytest.approx(1)
        assert seen > 0.6
        state = model.step(state, char)[1]


def test_the_prior_sums_to_one_over_unicode():
    assert _prior("".join(map(chr, range(sys.maxunicode + 1)))) == pytest.approx(1)


def test_its_caches_stay_small_on_a_large_alphabet():
    rng, kanji = Random(0), [chr(0x4E00 + rank) for rank in range(1500)]
    index = TextIndex("".join(rng.choices(kanji, k=600_000)))
    index.prepare(fully=True)
    model = Smoothed(ContextCounts(index, folded=False), 1)
    tracemalloc.start()
    try:
        for char in kanji:
            model.step(char, char)
        assert tracemalloc.get_traced_memory()[1] < 20_000_000
    finally:
        tracemalloc.stop()
