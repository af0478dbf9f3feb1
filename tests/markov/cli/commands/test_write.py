import re

from tests.markov.cli.running import output_of, run
from tests.markov.writing.chat import MESSAGES

CHAT = "\n".join(MESSAGES) + "\n"


def test_messages_from_standard_input():
    arguments = ("write", "--messages", "--count", "3", "--seed", "1", "--block", "the", "my")
    written = output_of(*arguments, text=CHAT)
    assert len(written.splitlines()) == 3
    assert set(written.split()) <= set(CHAT.split()) - {"the", "my"}
    assert output_of(*arguments, text=CHAT) == written


def test_a_chat_export_gives_one_message_without_names_or_times():
    log = "".join(f"3/1/24, 4:27 PM - Ann: {message}\n" for message in MESSAGES)
    written = output_of("write", "--seed", "1", text=log)
    assert written.count("\n") == 1
    assert set(written.split()) <= set(CHAT.split())


def test_a_weighted_blend_of_an_exact_length(tmp_path):
    (tmp_path / "ru.txt").write_text("один два три четыре пять. " * 9, encoding="utf-8")
    corpora = ("--corpus", "hamlet", "--corpus", str(tmp_path / "ru.txt"), "--weights", "3", "1")
    written = output_of("write", *corpora, "--length", "2000", "--start", "To be", "--seed", "1")
    assert (len(written), written[:5]) == (2001, "To be")
    assert 300 < len(re.findall("[а-я]", written)) < 550


def test_too_little_text_is_told_what_would_work():
    code, _, errors = run("write", text="banana\n")
    assert code == 2
    assert "-k 2" in errors
    assert "nan" in output_of("write", "-k", "2", "--seed", "1", text="banana\n")
