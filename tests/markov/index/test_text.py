import copy
import pickle
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from random import Random
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from markov.checkpoints import checking
from markov.index import grouping, sorting, suffixes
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
    count, continuations = index.continuations(context, 5)
    assert count == index.count(context)
    ring = text * 35
    starts = [p for p in range(len(text)) if 0 < count <= 5 and ring.startswith(context, p)]
    assert sorted(continuations) == sorted(ring[p + len(context) :][:32] for p in starts)


def pickle_and_back(value):
    return pickle.loads(pickle.dumps(value))


def prose(length, seed=0):
    rng = Random(seed)
    words = ["".join(rng.choices("etaoinshr", k=rng.randint(1, 7))) for _ in range(300)]
    weights = [1 / rank for rank in range(1, 301)]
    return " ".join(rng.choices(words, weights, k=length))[:length]


def in_miniature(first_pass_width, most_groups=1000):
    """Shrinks the thresholds, so that a short text takes every path that a long one does."""
    stack = ExitStack()
    stack.enter_context(
        patch.multiple(suffixes, LEAF_SIZE=8, _TRIE_DEPTH=4, SORT_DEPTH=6, _DEEPER=2)
    )
    stack.enter_context(
        patch.multiple("markov.index.text", LEAF_SIZE=8, SORT_DEPTH=6, _SCANS=2, _SHORT=40)
    )
    stack.enter_context(patch.object(sorting, "SORT_KEY_BYTES", 2000))
    for module in grouping, suffixes:
        stack.enter_context(patch.object(module, "most_groups", lambda _: most_groups))
    stack.enter_context(
        patch.multiple(
            grouping, CHUNK=3, _COPIED_AT_ONCE=5, first_pass_width=lambda _: first_pass_width
        )
    )
    return stack


@settings(max_examples=200)
@given(texts, st.integers(1, 3), st.sampled_from([2, 6, 1000]), st.randoms(use_true_random=True))
def test_counts_agree_with_brute_force(text, first_pass_width, most_groups, rng):
    with in_miniature(first_pass_width, most_groups):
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
    [
        prose(20_000),
        prose(5000),
        "a" * 20_000 + "b",
        prose(70) * 300,
        "\ud800猫" * 3000 + "\U0010ffff",
    ],
    ids=["prose", "short prose", "one character", "one paragraph", "edges of Unicode"],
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
    with patch.object(suffixes.SuffixArray, "locked", side_effect=AssertionError):
        for start in range(0, 1000, 40):
            assert_agrees(index, text, text[start : start + start // 40])


def test_a_short_text_is_indexed_only_once_searches_find_much():
    text = prose(5000)
    index = TextIndex(text)
    for start in range(0, 4000, 10):
        assert_agrees(index, text, text[start : start + 8])
    assert index.is_unindexed
    for _ in range(20):
        index.count(" ")
    assert not index.is_unindexed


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


@pytest.mark.parametrize("context", ["", "e", "absent"])
@pytest.mark.parametrize("prepared", [False, True])
def test_an_answer_cannot_be_changed(context, prepared):
    index = TextIndex(prose(2000))
    if prepared:
        index.prepare()
    with pytest.raises(TypeError):
        index.followers(context)["!"] = 1


def test_a_few_questions_are_answered_without_indexing():
    text = prose(100_000)
    index = TextIndex(text)
    assert_agrees(index, text, text[-1] + text[0])
    assert not index.suffixes.positions


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, pickle_and_back])
@pytest.mark.parametrize("sorted_depth", [0, 1, 32])
def test_a_copy_answers_alike_and_keeps_the_sorting(duplicate, sorted_depth):
    text = prose(3000) + "é😀\ud800"
    index = TextIndex(text)
    if sorted_depth:
        index.prepare(fully=sorted_depth > 1)
        index.followers("e t")
    other = duplicate(index)
    assert other.suffixes.sorted_depth == sorted_depth
    for size in range(0, 60, 3):
        assert_agrees(other, text, text[size : 2 * size])


class Stop(Exception):  # noqa: N818
    pass


def stop_after(checks):
    remaining = iter(range(checks))

    def check():
        if next(remaining, None) is None:
            raise Stop

    return checking(check)


@settings(max_examples=60)
@given(texts, st.integers(1, 3), st.sampled_from([2, 1000]), st.randoms(use_true_random=True))
def test_work_that_is_ended_anywhere_leaves_the_index_sound(text, width, most_groups, rng):
    with in_miniature(width, most_groups):
        index = TextIndex(text)
        for checks in range(0, 400, 13):
            start = rng.randint(0, len(text))
            with suppress(Stop), stop_after(checks):
                index.followers(text[start : start + rng.randint(0, 50)])
                index.prepare(fully=True)
            assert sorted(index.suffixes.positions) in ([], list(range(len(text))))
        for size in range(0, 50, 4):
            assert_agrees(index, text, text[size : 2 * size])


def test_a_thread_that_waits_for_another_can_be_ended():
    index = TextIndex("banana")
    with index.suffixes.locked(), pytest.raises(Stop), stop_after(2):
        index.prepare()
    assert index.count("") == 6
