from tests.markov.cli.running import output_of, run

TEXT = "one fish two fish red fish blue fish"


def test_a_saved_index_stands_in_for_its_text(tmp_path):
    saved = str(tmp_path / "fish.markov")
    output_of("index", saved, text="an older text")
    assert output_of("index", saved, text=TEXT) == ""
    command = "generate", "2", "60", "--seed=1"
    assert output_of(*command, "--corpus", saved) == output_of(*command, text=TEXT)


def test_a_cut_index_is_refused_by_name(tmp_path):
    saved = tmp_path / "fish.markov"
    output_of("index", str(saved), text=TEXT)
    saved.write_bytes(saved.read_bytes()[:100])
    code, _, errors = run("freq", "f", "--corpus", str(saved))
    assert code == 2
    assert "fish.markov is cut short" in errors


def test_a_text_mistaken_for_the_output_is_kept(tmp_path):
    book = tmp_path / "book.txt"
    book.write_text(TEXT)
    code, _, errors = run("index", str(book), text="other")
    assert (code, book.read_text()) == (2, TEXT)
    assert "--corpus" in errors


def test_a_missing_folder_is_named(tmp_path):
    code, _, errors = run("index", str(tmp_path / "absent" / "fish.markov"), text=TEXT)
    assert code == 1
    assert "fish.markov: No such file" in errors
