import sys
import tracemalloc
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from random import Random
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from markov.index import grouping, suffixes
from markov.index.text import TextIndex

pieces = st.tuples(st.text("ab\0é😀", max_size=12), st.integers(1, 30))
texts = st.lists(pieces, max_size=4).map(lambda parts: "".join(s * times for s, times in parts))


def brute_followers(text, context):
    if len(context) > len(text):
        return []
    ring = text * 2
    found = Counter(ring[p + len(context)] for p in range(len(text)) if ring.startswith(context, p))
    return sorted(found.items())


def assert_agrees(index, text, context):
    expected = brute_followers(text, context)
    assert index.count(context) == sum(count for _, count in expected)
    assert list(index.followers(context).items()) == expected


def prose(length, seed=0):
    rng = Random(seed)
    words = ["".join(rng.choices("etaoinshr", k=rng.randint(1, 7))) for _ in range(300)]
    weights = [1 / rank for rank in range(1, 301)]
    return " ".join(rng.choices(words, weights, k=length))[:length]


def in_miniature(first_pass_width):
    """Shrinks the thresholds, so that a short text takes every path that a long one does."""
    stack = ExitStack()
    stack.enter_context(
        patch.multiple(suffixes, LEAF_SIZE=8, _TRIE_DEPTH=4, SORT_DEPTH=6, _DEEPER=2, CHUNK=3)
    )
    stack.enter_context(patch.multiple("markov.index.text", LEAF_SIZE=8, SORT_DEPTH=6))
    stack.enter_context(patch.object(grouping, "_first_pass_width", lambda *_: first_pass_width))
    return stack


@settings(max_examples=200)
@given(texts, st.integers(1, 3), st.randoms(use_true_random=True))
def test_counts_agree_with_brute_force(text, first_pass_width, rng):
    with in_miniature(first_pass_width):
        index = TextIndex(text)
        for _ in range(12):
            start = rng.randint(0, len(text))
            size = rng.choice([rng.randint(0, 8), rng.randint(0, 60), len(text)])
            context = (text * 2)[start : start + size] + rng.choice(["", "", "a", "😀"])
            assert_agrees(index, text, context)
    assert index.text == text


@given(texts, st.integers(0, 100))
def test_a_context_that_grows_a_character_at_a_time(text, start):
    with in_miniature(first_pass_width=2):
        index = TextIndex(text)
        for size in range(14):
            for last in "ab😀":
                assert_agrees(index, text, (text * 9)[start : start + size] + last)
            assert_agrees(index, text, (text * 9)[start : start + size + 1])


@given(texts, st.integers(1, 3), st.integers(0, 30))
def test_kgrams_agree_with_brute_force(text, first_pass_width, k):
    kgrams = sorted({(text * 2)[p : p + k] for p in range(len(text))}) if k <= len(text) else []
    with in_miniature(first_pass_width):
        found = [(kgram, list(counts.items())) for kgram, counts in TextIndex(text).kgrams(k)]
    assert found == [(kgram, brute_followers(text, kgram)) for kgram in kgrams]


@pytest.mark.parametrize(
    "text",
    [prose(20_000), "a" * 20_000 + "b", prose(70) * 300, "\ud800猫" * 3000 + "\U0010ffff"],
    ids=["prose", "one character", "one paragraph", "edges of Unicode"],
)
def test_long_texts_at_every_depth(text):
    index = TextIndex(text)
    for size in (3000, 0, 1, 3, 7, 16, 31, 32, 33, 256):
        for start in (17, len(text) - size // 2):
            assert_agrees(index, text, (text * 2)[start : start + size])


def test_after_preparing_fully_a_question_moves_nothing():
    text = prose(20_000)
    index = TextIndex(text)
    index.prepare(fully=True)
    with patch.object(suffixes.SuffixArray, "_refine", side_effect=AssertionError):
        for start in range(0, 1000, 40):
            assert_agrees(index, text, text[start : start + start // 40])


def test_empty_text():
    index = TextIndex("")
    assert (len(index), index.count(""), index.count("a"), index.followers("")) == (0, 0, 0, {})


def test_a_context_longer_than_the_text_never_occurs():
    index = TextIndex("aa")
    assert (index.count("aa"), index.count("aaa"), index.followers("aaa")) == (2, 0, {})


def test_threads_get_the_same_answers_as_one_reader():
    text = prose(15_000) + prose(50, seed=1) * 300
    rng = Random(0)
    starts = [rng.randrange(len(text)) for _ in range(1500)]
    contexts = [text[p : p + rng.choice([1, 2, 3, 5, 8, 40, 300])] for p in starts]
    alone, shared = TextIndex(text), TextIndex(text)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as pool:
            answers = list(pool.map(shared.followers, contexts))
    finally:
        sys.setswitchinterval(interval)
    assert answers == [alone.followers(context) for context in contexts]


def test_memory_is_bounded_and_nbytes_tracks_it():
    text = prose(40_000)
    tracemalloc.start()
    try:
        index = TextIndex(text)
        for start in range(0, len(text), 7):
            index.followers(text[start : start + start % 12])
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert held < 10 * len(text)
    assert index.nbytes == pytest.approx(held, rel=0.25)
