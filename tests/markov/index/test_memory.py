import gc
import tracemalloc
import weakref
from random import Random

import pytest

from markov import MessageIndex, TextIndex, generate
from markov.index.memory import character_bytes, index_bytes, peak_index_bytes
from tests.markov.index.test_text import prose

LENGTH = 30_000
TEXTS = {
    "prose": prose(LENGTH),
    "one character": "a" * LENGTH,
    "long repeats": prose(100) * (LENGTH // 100),
    "two characters": "".join(Random(0).choices("ab", k=LENGTH)),
    "kanji": "".join(chr(0x4E00 + code) for code in Random(0).choices(range(1500), k=LENGTH)),
    "no character twice": "".join(map(chr, range(0x10000, 0x10000 + LENGTH))),
    "tiny": "banana",
}


@pytest.mark.parametrize(("char", "width"), [("a", 1), ("é", 1), ("я", 2), ("😀", 4)])
@pytest.mark.parametrize("length", [1, 1000])
def test_character_bytes(char, width, length):
    assert character_bytes("a" * length + char) == width


@pytest.mark.parametrize("name", TEXTS)
def test_real_memory_stays_within_the_figures_given_beforehand(name):
    text = TEXTS[name]
    width = character_bytes(text)
    tracemalloc.start()
    try:
        index = TextIndex(text)
        index.prepare()
        for start in range(0, len(text), 61):
            index.followers(text[start : start + 1 + start % 12])
        index.prepare(fully=True)
        index.followers(text[:300])
        gc.collect()
        held, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert held <= index.nbytes == index_bytes(len(text), width=width)
    assert peak <= peak_index_bytes(len(text), width=width)
    assert held > index.nbytes / 3 or name == "tiny"


def test_messages_take_what_a_text_of_their_length_does():
    assert MessageIndex(["one", "two😀"]).nbytes == index_bytes(9, width=4)


@pytest.mark.parametrize("k", [1, 9])
def test_a_dropped_index_is_freed_without_the_cycle_collector(k):
    gc.collect()
    gc.disable()
    try:
        index = TextIndex(TEXTS["prose"])
        messages = MessageIndex(TEXTS["prose"].split("ss")).changed(added=["a"], removed=["a"])
        for source in index, messages:
            generate(source, k=k, length=2000)
            source.prepare(fully=True)
        references = [weakref.ref(each) for each in (index, index.suffixes, messages)]
        del index, messages, source
        assert not any(reference() is not None for reference in references)
        assert gc.collect() == 0
    finally:
        gc.enable()
