import os
import subprocess
from random import Random

import pytest

from markov import TextIndex, generate
from tests.markov.cli.running import COMMAND, output_of, run

DNA = "gagggagaggcgagaaa"
NOISY = "it w~s th~ bes~ of tim~s, i~ was ~he wo~st of~times."

needs_terminal = pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")


@pytest.fixture
def terminal():
    screen, device = os.openpty()
    yield screen, device
    os.close(screen)
    os.close(device)


def read_until(screen, ending):
    import select

    shown = b""
    while ending not in shown:
        assert select.select([screen], [], [], 30)[0], shown
        shown += os.read(screen, 4096)
    return shown.decode()


def test_generate_starts_from_the_first_k_characters():
    assert output_of("generate", "2", "9", text="abcd") == "abcdabcda\n"


def test_a_seed_and_a_start_give_what_the_library_gives():
    expected = generate(TextIndex(DNA), k=2, length=80, start="zc", rng=Random(7))
    assert output_of("generate", "2", "80", "--seed=7", "--start=zc", text=DNA) == expected + "\n"


def test_fix_gives_the_textbook_answer_on_a_bundled_corpus():
    output = output_of("fix", "4", NOISY, "--corpus", "State-of-the-Union")
    assert output == "it was the best of times, it was the worst of times.\n"


def test_freq_ranks_the_followers():
    assert output_of("freq", "a", text="aba\na\n").splitlines() == [
        '"a" occurs 3 times',
        '"\\n"  2  66.7%',
        '"b"   1  33.3%',
    ]
    assert output_of("freq", "zz", text=DNA) == '"zz" occurs 0 times\n'


def test_a_decomposed_accent_finds_the_composed_one():
    assert output_of("freq", "e\u0301", text="un café noir").startswith('"é" occurs 1 time\n')


def test_table_reads_a_file_or_a_name_from_the_extra_folder(tmp_path):
    (tmp_path / "fruit.txt").write_text("banana", encoding="utf-16")
    expected = "a: b 1 n 2\nb: a 1\nn: a 2\n"
    assert output_of("table", "1", "--corpus", str(tmp_path / "fruit.txt")) == expected
    assert output_of("table", "1", "--corpus=fruit", MARKOV_CORPORA_DIR=str(tmp_path)) == expected


def test_corpora_lists_bundled_and_extra_names(tmp_path):
    (tmp_path / "fruit.txt").write_text("banana")
    names = output_of("corpora", MARKOV_CORPORA_DIR=str(tmp_path)).splitlines()
    assert {"fruit", "hamlet", "shakespeare"} <= set(names)


def test_help_lists_every_command():
    assert all(f"    {name} " in output_of("--help") for name in ("generate", "table", "corpora"))


def test_piped_output_is_exact_utf8_whatever_the_locale():
    text = "the cat 猫 is \x1b[1m😀\n"
    assert output_of("generate", "4", "19", text=text, PYTHONIOENCODING="cp1252") == text + "\n"


@pytest.mark.parametrize(
    ("arguments", "text", "complaint"),
    [
        ([], DNA, "required: command"),
        (["generate", "-1", "5"], DNA, "K: must be a whole number"),
        (["generate", "3", "2"], DNA, "T must be at least K"),
        (["generate", "1", "2", "--start", "gag"], DNA, "3 or more to hold the start"),
        (["fix", "18", "a~"], DNA, "at most the text's length, 17"),
        (["freq", "a"], "", "standard input is empty"),
        (["freq", "a"], bytes(range(256)) * 4, "binary"),
        (["freq", "a", "--corpus", "hamlt"], "", '"hamlet"'),
        (["freq", "a", "--corpus", "no/such\nfile.txt"], "", "cannot read no/such file.txt"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_line(arguments, text, complaint):
    code, output, errors = run(*arguments, text=text)
    assert (code, output, errors.count("\n")) == (2, "", 1)
    assert complaint in errors


def test_endless_output_streams_and_a_closed_pipe_is_quiet():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "generate", "2", str(10**15)], **pipes) as process:
        process.stdin.write(DNA.encode())
        process.stdin.close()
        assert process.stdout.read(2) == b"ga"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@needs_terminal
def test_control_characters_do_not_reach_a_terminal(terminal):
    screen, device = terminal
    text = b"ab\x1b[2J" + b" and a long line of ordinary words" * 20
    subprocess.run([*COMMAND, "generate", "4", "6"], input=text, stdout=device, check=True)
    assert read_until(screen, b"\n").strip() == "ab␛[2J"


@needs_terminal
def test_table_keeps_a_kgram_to_one_line_only_on_a_terminal(terminal):
    screen, device = terminal
    subprocess.run([*COMMAND, "table", "1"], input=b"a\n", stdout=device, check=True)
    assert read_until(screen, "␊ 1".encode()).splitlines() == ["␊: a 1", "a: ␊ 1"]
    assert output_of("table", "1", text="a\n") == "\n: a 1\na: \n 1\n"


@needs_terminal
def test_a_terminal_is_told_that_it_is_being_read(terminal):
    screen, device = terminal
    streams = {"stdin": device, "stderr": device, "stdout": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "freq", "an"], **streams) as process:
        os.write(screen, b"banana\n\x04")
        assert "Ctrl-D" in read_until(screen, b"--corpus")
        assert process.stdout.readline() == b'"an" occurs 2 times\n'


@needs_terminal
def test_slow_work_shows_progress_and_then_clears_it(terminal):
    screen, device = terminal
    streams = {"stdin": subprocess.PIPE, "stderr": device, "stdout": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "generate", "1", "4"], **streams) as process:
        assert "Reading the text" in read_until(screen, b" s)")
        assert process.communicate(b"ab")[0] == b"abab\n"
    assert read_until(screen, b" \r").split("\r")[-2].isspace()


@pytest.mark.skipif(os.name == "nt", reason="arguments are never bytes there")
def test_an_argument_that_the_locale_cannot_decode_is_refused():
    code, output, errors = run("freq", b"\xe9", text="café", PYTHONUTF8="1")
    assert (code, output) == (2, "")
    assert "UTF-8 locale" in errors
