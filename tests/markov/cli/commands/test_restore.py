from tests.markov.cli.running import output_of, run


def test_it_needs_no_corpus():
    assert output_of("restore", "h~llo there") == "hello there\n"
    assert output_of("restore", "merci be~ucoup") == "merci beaucoup\n"
    assert output_of("restore", "-", text="hel~o world\n") == "hello world\n"


def test_a_corpus_is_used_alone():
    assert output_of("restore", "h~llo", "--corpus", "-", text="hxllo " * 9) == "hxllo\n"


def test_an_unknown_script_is_refused_and_an_unknown_language_noted():
    code, output, errors = run("restore", "こん~ちは")
    assert (code, output) == (2, "")
    assert "--corpus" in errors
    code, output, errors = run("restore", "rydw i wedi bl~no heddiw ond mae hi'n bwrw glaw")
    assert (code, output[:13]) == (0, "rydw i wedi b")
    assert "guesses are weak" in errors
