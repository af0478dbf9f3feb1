from random import Random
from unittest.mock import patch

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from markov import TextIndex
from markov.index.ring import make_ring
from markov.sampling import neighbours, sparse
from markov.sampling.neighbours import NeighbourLists
from markov.sampling.sparse import SparseIndex
from tests.markov.index.test_text import Stop, brute_followers, prose, stop_after

texts = st.sampled_from(["a\0ÿ", "aя\uffff", "ab\U0010ffff"]).flatmap(
    lambda alphabet: st.text(alphabet, min_size=2, max_size=70)
)
orders = st.sampled_from([2, 3, 4, 5, 8, 9, 31])


def assert_counts_are_right(source, text, k):
    contexts = {(text * 2)[p : p + size] for p in range(len(text)) for size in (0, k - 1, k)}
    for context in contexts | {"a" * k, "😀" * k}:
        expected = dict(brute_followers(text, context))
        assert source.followers(context) == expected
        assert source.count(context) == sum(expected.values())


@settings(max_examples=150)
@given(texts, orders)
def test_neighbour_lists_agree_with_brute_force(text, k):
    k = min(k, len(text))
    lists = NeighbourLists(make_ring([text]), k)
    with patch.object(neighbours, "CHUNK", 16):
        assume(lists.fill())
        assert_counts_are_right(lists, text, k)


def test_neighbour_lists_refuse_a_text_in_which_each_question_would_read_many():
    assert not NeighbourLists(make_ring([f"aa{chr(0x4E00 + n)}" for n in range(1200)]), 3).fill()


def test_neighbour_lists_refuse_a_lone_surrogate():
    assert not NeighbourLists(make_ring(["a\ud83d\ude00b" * 5]), 2).fill()


@settings(max_examples=150)
@given(texts, orders, st.integers(1, 31))
def test_a_sparse_index_agrees_with_brute_force(text, k, stride):
    k = min(k, len(text))
    with patch.multiple(sparse, CHUNK=3, _BLOCKS_PER_BUCKET=2):
        assert_counts_are_right(SparseIndex(TextIndex(text), k, stride % k + 1), text, k)


def test_a_sparse_index_hands_over_where_each_question_would_search_most_of_the_text():
    rng = Random(0)
    text = "".join("a" * 12 + chr(0x4E00 + rng.randrange(5000)) for _ in range(1500))
    index = TextIndex(text)
    index.stop_scanning()
    source = SparseIndex(index, 7, 4)
    for start in range(6, len(text) - 7, 13):
        assert text[start + 7] in source.followers(text[start : start + 7])
    assert index.suffixes.positions


@pytest.mark.parametrize(
    "build",
    [
        lambda text: NeighbourLists(make_ring([text]), 3).fill(),
        lambda text: SparseIndex(TextIndex(text), 7, 2),
    ],
)
def test_the_pass_can_be_ended(build):
    with pytest.raises(Stop), stop_after(6):
        build(prose(100_000))
