import re

from tests.markov.cli.running import output_of, run


def test_corpora_are_ranked_likeliest_first():
    line = "Something is rotten in the state of Denmark."
    output = output_of("score", "-", "macbeth", "hamlet", text=line)
    assert re.findall(r"^ ?\d\.\d\d bits a character  (\w+)$", output, re.M) == [
        "hamlet",
        "macbeth",
    ]


def test_bad_input_is_named():
    assert "no text" in run("score", "", "hamlet")[2]
    assert "only once" in run("score", "-", "-")[2]
    assert "Did you mean" in run("score", "to be", "hamlt")[2]
