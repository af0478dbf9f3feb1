"""What must hold of any repair, with word models or without."""

from markov.repair.gaps import parse


def assert_only_gaps_changed_and_the_odds_add_up(result, noisy):
    cells = parse(noisy)
    for text in result.text, *result.readings:
        for cell, char in zip(cells, text, strict=True):
            assert char not in "~\0" if cell is None else char == cell
    assert [gap.position for gap in result.gaps] == [n for n, c in enumerate(cells) if c is None]
    for position, char, probability, runners_up in result.gaps:
        assert char == result.text[position]
        assert 0 < probability + sum(chance for _, chance in runners_up) <= 1 + 1e-9
