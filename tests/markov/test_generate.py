from collections import Counter
from importlib import import_module
from itertools import pairwise
from random import Random
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from markov import MessageIndex, TextIndex, generate
from markov.index.ring import make_ring
from markov.sampling.neighbours import NeighbourLists
from tests.markov.index.test_text import Stop, prose, stop_after

generating = import_module("markov.generate")

DNA = "gagggagaggcgagaaa"
texts = st.sampled_from(["aé \n", "aя \n", "ab😀 \n", "a\ud83d\ude00"]).flatmap(
    lambda alphabet: st.lists(st.sampled_from(alphabet), min_size=1, max_size=60).map("".join)
)


def circular_counts(text, size):
    return Counter((text * 3)[p : p + size] for p in range(len(text)))


class PlainSource:
    """Hides that a source is a TextIndex, and with that its successor table."""

    boundary = ""

    def __init__(self, text):
        self.index = TextIndex(text)
        self.count, self.followers = self.index.count, self.index.followers

    def __len__(self):
        return len(self.index)


@given(texts, st.integers(0, 40), st.integers(0, 100), st.integers())
def test_output_has_the_length_and_only_runs_from_the_text(text, k, length, seed):
    output = generate(TextIndex(text), k=k, length=length, rng=Random(seed))
    assert len(output) == length
    size = min(k, len(text)) + 1
    runs = {output[p : p + size] for p in range(length - size + 1)}
    assert runs <= circular_counts(text, size).keys()


@pytest.mark.parametrize("make_source", [TextIndex, PlainSource])
@pytest.mark.parametrize("k", [0, 1, 2])
def test_draws_follow_the_counts(make_source, k):
    output = generate(make_source(DNA), k=k, length=40_000, rng=Random(k))
    drawn, contexts = Counter(), Counter()
    for p in range(len(output) - k):
        drawn[output[p : p + k + 1]] += 1
        contexts[output[p : p + k]] += 1
    for run, count in circular_counts(DNA, k + 1).items():
        share, trials = count / circular_counts(DNA, k)[run[:k]], contexts[run[:k]]
        assert abs(drawn[run] - share * trials) <= 4 * (trials * share * (1 - share)) ** 0.5


@settings(max_examples=300)
@given(texts, st.integers(0, 40), st.text("abz", max_size=5), st.booleans(), st.booleans())
def test_the_sampler_and_the_state_of_the_index_change_nothing(text, k, start, is_long, prepared):
    index = TextIndex(text)
    if prepared:
        index.prepare(fully=True)
    with patch.object(generating, "_is_long", return_value=is_long and min(k, len(text)) > 1):
        fast = generate(index, k=k, length=300, start=start, rng=Random(1))
    assert fast == generate(PlainSource(text), k=k, length=300, start=start, rng=Random(1))


@pytest.mark.parametrize("k", [2, 3, 7, 31, 40])
def test_the_samplers_agree_on_a_long_text(k):
    text = prose(30_000) + prose(100, seed=1) * 50
    expected = generate(PlainSource(text), k=k, length=20_000, rng=Random(1))
    index = TextIndex(text)
    for length in 20_000, 50, 2000, 20_000:
        for each in index, TextIndex(text):
            assert generate(each, k=k, length=length, rng=Random(1)) == expected[:length]


def test_a_text_with_more_contexts_than_a_sample_shows():
    text = "ab" * 20_000 + "".join(Random(0).choices("abcdefgh", k=60_000))
    assert not NeighbourLists(make_ring([text]), 9).fill()
    options = {"k": 9, "length": 10_000, "start": text[50_000:50_009]}
    expected = generate(PlainSource(text), **options, rng=Random(1))
    assert generate(TextIndex(text), **options, rng=Random(1)) == expected


def test_a_second_call_builds_the_index_rather_than_read_the_text_again():
    index = TextIndex(prose(100_000))
    generate(index, k=2, length=20)
    assert not index.suffixes.positions
    generate(index, k=2, length=20)
    assert index.suffixes.positions


@pytest.mark.parametrize(("length", "tables"), [(300, 0), (3000, 1)])
def test_only_long_output_is_worth_a_table(length, tables):
    index = TextIndex("".join(Random(0).choices("abcdefgh", k=20_000)))
    with patch.object(generating, "SuccessorTable", wraps=generating.SuccessorTable) as table:
        generate(index, k=7, length=length)
    assert table.call_count == tables


def test_a_seed_gives_the_text_that_it_always_has():
    assert (
        generate(TextIndex(DNA), k=2, length=40, rng=Random(1))
        == "aggagaggaagagaggaggaaggcgaaaaaaaaaaagaga"
    )


@pytest.mark.parametrize("repeats", [1, 2000])
def test_very_long_output_has_no_seams(repeats):
    index = TextIndex("abcdefg" * repeats)
    assert generate(index, k=3, length=140_000, start="a") == "abcdefg" * 20_000


@pytest.mark.parametrize("source", [TextIndex(DNA), TextIndex("abc"), MessageIndex([DNA])])
def test_endless_output_can_be_ended(source):
    with pytest.raises(Stop), stop_after(40):
        generate(source, k=1, length=10**15)


@pytest.mark.parametrize(
    ("start", "expected"), [("c", "cdefab"), ("zzc", "zzcdef"), ("zzzzzz", "zzzzzz")]
)
def test_any_start_works(start, expected):
    assert generate(TextIndex("abcdef"), k=4, length=6, start=start) == expected


def test_opens_at_a_random_sentence():
    index = TextIndex("One fish. Two fish. Red fish. ")
    openings = {generate(index, k=3, length=3, rng=Random(seed)) for seed in range(40)}
    assert openings == {"One", "Two", "Red"}


def test_a_message_ends_in_a_line_break_and_the_next_starts_afresh():
    lines = generate(MessageIndex(["abc", "xyz"]), k=5, length=400, rng=Random(0)).splitlines()
    assert set(pairwise(lines)) == {
        (first, second) for first in ("abc", "xyz") for second in ("abc", "xyz")
    }


def test_a_start_is_read_as_the_beginning_of_a_message():
    source = MessageIndex(["ab", *["cad"] * 50])
    assert generate(source, k=3, length=6, start="zz\na", rng=Random(0)) == "zz\nab\n"


@pytest.mark.parametrize(
    ("text", "options", "complaint"),
    [
        ("abc", {"k": -1, "length": 5}, "order must be 0 or more"),
        ("abc", {"k": 1, "length": -1}, "length must be 0 or more"),
        ("abc", {"k": 1, "length": 1, "start": "ab"}, "2 or more to hold the start"),
        ("", {"k": 0, "length": 5}, "empty"),
    ],
)
def test_impossible_requests(text, options, complaint):
    with pytest.raises(ValueError, match=complaint):
        generate(TextIndex(text), **options)
