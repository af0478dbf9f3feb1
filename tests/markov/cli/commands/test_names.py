from tests.markov.cli.running import output_of, run


def test_it_works_on_a_bundled_text_and_repeats_with_a_seed():
    arguments = ("names", "--corpus", "hamlet", "--count", "4", "--start", "o", "--seed", "1")
    names = output_of(*arguments).splitlines()
    assert [name[0] for name in names] == ["O"] * 4
    assert output_of(*arguments).splitlines() == names


def test_it_says_when_a_list_gives_too_few():
    code, output, errors = run("names", text="A\nB\nC\nD\nE")
    assert (code, output) == (0, "")
    assert "only 0 new names" in errors
    code, _, errors = run("names", text="Ann\nBob\n")
    assert code == 2
    assert "2 of the 5 names" in errors
