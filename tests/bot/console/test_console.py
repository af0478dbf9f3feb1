import os
import re
import subprocess
import sys
from pathlib import Path

from bot.errors import ExitCode
from bot.settings import NAMES

ROOT = Path(__file__).parents[3]


def run_bot(*arguments, lines=(), **settings):
    inherited = {name: value for name, value in os.environ.items() if name not in NAMES}
    return subprocess.run(
        [sys.executable, "-m", "bot", *arguments],
        input="\n".join(lines),
        capture_output=True,
        encoding="utf-8",
        env={**inherited, "PYTHONPATH": str(ROOT), "MARKOV_DATA_DIR": "data", **settings},
    )


def console(*lines):
    result = run_bot("--console", lines=lines)
    assert (result.returncode, result.stderr) == (0, "")
    assert not Path("data").exists()
    return result.stdout


def test_the_three_commands():
    generated, rest = console(
        "/markov generate k:3 length:300 corpus:shakespeare",
        "/markov fix k:4 text:it w~s th~ bes~ of tim~s, i~ was ~he wo~st of~times.",
        "/markov freq kgram:th",
    ).split("\n-- shakespeare · k=3")
    assert len(generated) == 300
    assert "it was the best of times, it was the worst of times." in re.sub(r"[][()]", "", rest)
    assert " times in shakespeare\ne " in rest


def test_plain_lines_are_messages_and_buttons_can_be_pressed():
    ask = "/markov freq th"
    output = console(
        "the one",
        "/markov-admin learn",
        "the other",
        ask,
        "/markov privacy forget",
        "/press forget",
        ask,
    )
    assert output.index("occurs 3 times in this channel") < output.index("occurs 0 times")


def test_a_mention_is_not_learned():
    output = console("/markov-admin learn", "@markov my quokka", "/markov freq quokka")
    assert "occurs 0 times" in output


def test_mistakes_say_what_would_work():
    output = console(
        "/markov genrate", "/markov generate k:99", "/markov generate k:3 lenght:9", "/markov freq"
    )
    for advice in ("Try /markov generate", "from 0 to 20", "options are: k, length", "kgram:th"):
        assert advice in output


def test_a_command_without_its_group_is_named_and_a_bare_group_gets_help():
    output = console("/generate", "/learn", "/markov", "/markov-admin")
    advised = ["markov generate", "markov-admin learn", "markov help", "markov help"]
    assert re.findall(r"Try /(.*)\.", output) == advised


def test_a_corpus_cannot_drive_the_terminal():
    Path("evil.txt").write_text("an ordinary sentence " * 9 + "\x1b[2J")
    output = console(
        "/markov-admin upload name:x file:evil.txt", "/markov generate corpus:x k:9 length:2000"
    )
    assert "[2J" in output
    assert "\x1b" not in output


def test_no_token_and_no_terminal_explains_and_fails():
    result = run_bot()
    assert result.returncode == ExitCode.BAD_TOKEN
    assert "discord.com/developers" in result.stderr


def test_check_reports_offline_and_makes_no_key():
    Path(".env").touch()
    token = "a" * 24 + ".bbbbbb." + "c" * 30
    assert run_bot("--check", DISCORD_TOKEN=token).returncode == ExitCode.OK
    assert Path(".env").read_text() == ""
    for code, settings in (
        (ExitCode.BAD_TOKEN, {"DISCORD_TOKEN": "client-secret"}),
        (ExitCode.BAD_SETTING, {"MARKOV_SECRET_KEY": "short"}),
        (ExitCode.DATA_UNUSABLE, {"MARKOV_DATA_DIR": ".env/data"}),
    ):
        result = run_bot("--check", **{"DISCORD_TOKEN": token, **settings})
        assert result.returncode == code
        assert len(result.stderr.splitlines()) == 1


def test_the_readme_shows_real_output():
    transcript = (ROOT / "README.md").read_text(encoding="utf-8").split("```text")[1]
    _, *samples = transcript.partition("```")[0].split("\n> ")
    commands, replies = zip(*(sample.split("\n", 1) for sample in samples), strict=True)
    printed = console(*commands)
    assert [reply for reply in replies if reply.strip() not in printed] == []
