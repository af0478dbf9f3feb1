import copy
import pickle
import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from markov import MessageIndex
from markov.source import BOUNDARY


def naive_followers(messages, context):
    wrapped = [BOUNDARY + message + BOUNDARY for message in messages if message]
    return Counter(
        text[at + len(context)]
        for text in wrapped
        for at in range(0 if context else 1, len(text) - len(context))
        if text.startswith(context, at)
    )


@given(
    st.lists(st.text("ab😀", max_size=6), max_size=12),
    st.sets(st.integers(0, 11)),
    st.sampled_from(["", BOUNDARY]),
    st.text("ab😀", max_size=4),
)
def test_counts_match_a_naive_recount(messages, doomed, edge, context):
    index = MessageIndex(messages[:3]).changed(added=messages[3:])
    index = index.changed(removed=[each for at, each in enumerate(messages) if at in doomed])
    kept = [each for at, each in enumerate(messages) if at not in doomed]
    expected = naive_followers(kept, edge + context)
    for each in index, index.compacted(), copy.copy(index), pickle.loads(pickle.dumps(index)):
        assert each.followers(edge + context) == expected
        assert each.count(edge + context) == expected.total()


def test_counts_hold_across_many_segments_and_old_versions_stay_as_they_were():
    rng, index, kept = random.Random(1), MessageIndex(), []
    versions = []
    for step in range(3000):
        message = "".join(rng.choices("abc ", k=rng.randrange(1, 90)))
        kept.append(message)
        gone = [kept.pop(rng.randrange(len(kept)))] if step % 5 == 4 else []
        index = index.changed(added=[message], removed=gone)
        if step % 700 == 199:
            versions.append((index, list(kept)))
    for version, messages in versions:
        for context in ("", "ab", BOUNDARY + "c", "abc ab"):
            assert version.followers(context) == naive_followers(messages, context)


def test_input_cannot_forge_a_boundary_and_no_context_spans_one():
    index = MessageIndex([f"a{BOUNDARY}b", "c"])
    assert index.count(BOUNDARY) == 2
    assert index.count(f"b{BOUNDARY}") == 1
    assert index.count(f"b{BOUNDARY}c") == 0


def test_counts_hold_when_segments_are_too_long_to_merge(monkeypatch):
    monkeypatch.setattr("markov.index.messages._LONGEST_MERGE", 10_000)
    rng, index = random.Random(1), MessageIndex()
    messages = ["".join(rng.choices("abc ", k=50)) for _ in range(1000)]
    for message in messages:
        index = index.changed(added=[message])
    index.prepare(fully=True)
    assert index.followers("ab") == naive_followers(messages, "ab")
    assert index.segments > 4


def test_messages_given_together_are_one_segment_however_long(monkeypatch):
    monkeypatch.setattr("markov.index.messages._LONGEST_MERGE", 10_000)
    messages = [f"message {number}" for number in range(20_000)] + ["é", "😀"]
    index = MessageIndex(iter(messages))
    assert index.segments == 1
    for context in BOUNDARY, "99", "😀":
        assert index.followers(context) == naive_followers(messages, context)


def test_compacting_drops_one_copy_for_each_removal_and_keeps_no_trace():
    messages = [f"message {number}" for number in range(9000)]
    index = MessageIndex([*messages, "twice", "secret"]).changed(added=["twice"])
    index = index.changed(removed=["secret", "twice"])
    compact = index.compacted()
    assert (compact.segments, compact.waste, len(compact)) == (1, 0, len(index))
    assert (compact.count("twice"), compact.count("message")) == (1, 9000)
    assert b"twice" in pickle.dumps(index)
    assert b"secret" not in pickle.dumps(index)


@pytest.mark.parametrize("context", ["a", "absent", f"a{BOUNDARY}"])
def test_an_answer_cannot_be_changed(context):
    with pytest.raises(TypeError):
        MessageIndex(["ab", "ac"]).changed(removed=["ab"]).followers(context)["!"] = 1
