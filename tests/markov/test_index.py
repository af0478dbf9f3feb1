from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from markov.index import TextIndex


def brute_followers(text, context):
    if len(context) > len(text):
        return {}
    ring = text * 3
    found = Counter(ring[p + len(context)] for p in range(len(text)) if ring.startswith(context, p))
    return dict(sorted(found.items()))


@settings(derandomize=True, deadline=None)
@given(st.text("ab😀", max_size=20), st.integers(1, 100), st.text("ab", max_size=3), st.data())
def test_agrees_with_brute_force(unit, repeats, tail, data):
    text = unit * repeats + tail
    index = TextIndex(text)
    for _ in range(5):
        start = data.draw(st.integers(0, len(text)))
        context = (text * 2)[start : start + data.draw(st.integers(0, 200))]
        expected = brute_followers(text, context)
        assert index.count(context) == sum(expected.values())
        assert list(index.followers(context).items()) == list(expected.items())
