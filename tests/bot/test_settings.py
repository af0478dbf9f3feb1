import re
from pathlib import Path

import pytest

from bot.errors import ExitCode, StartupError
from bot.settings import NAMES, Split, load_settings

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def _clean_environment(monkeypatch):
    for name in NAMES:
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_env_as_people_save_it(encoding):
    text = 'discord_token = "a.b.c" \r\n# née\r\nexport MARKOV_MEMORY_MB=64 # small\r\n'
    Path(".env").write_bytes(text.encode(encoding))
    assert (load_settings().token, load_settings().memory_mb) == ("a.b.c", 64)


def test_the_environment_wins_unless_it_is_empty(monkeypatch):
    Path(".env").write_text("DISCORD_TOKEN=file\nMARKOV_MAX_CORPORA=3")
    monkeypatch.setenv("DISCORD_TOKEN", "environment")
    monkeypatch.setenv("MARKOV_MAX_CORPORA", "")
    assert (load_settings().token, load_settings().max_corpora) == ("environment", 3)
    assert "environment" not in repr(load_settings())


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("MARKOV_MEMORY_MB=lots", "MARKOV_MEMORY_MB"),
        ("MARKOV_MAX_MESSAGES=0", "above 0"),
        ("MARKOV_MEMORY=64", "Did you mean MARKOV_MEMORY_MB"),
        ("MARKOV_SHARD_IDS=0", "MARKOV_SHARD_COUNT"),
        ("MARKOV_SHARD_COUNT=2\nMARKOV_SHARD_IDS=2", "from 0 to 1"),
        ("MARKOV_CORPORA_DIR=missing", "not a folder"),
        ('MARKOV_DATA_DIR="C:\\new\\table"', "without quotes"),
        ("DISCORD_TOKEN=“hunter2”", "curly quote"),
        ("# a comment\n\nhunter2", "Line 3"),
    ],
)
def test_a_bad_setting_is_named_and_no_secret_is_echoed(line, named):
    Path(".env").write_text(line, encoding="utf-8")
    with pytest.raises(StartupError, match=named) as raised:
        load_settings()
    assert raised.value.code is ExitCode.BAD_SETTING
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("split", [Split(), Split(4, (1, 3))])
def test_a_split_reads_back(split):
    assert Split.parse(str(split)) == split


@pytest.mark.parametrize("file", [".env.example", "docs/settings.md"])
def test_every_setting_is_documented(file):
    text = (ROOT / file).read_text(encoding="utf-8")
    assert set(re.findall(r"DISCORD_TOKEN|MARKOV_[A-Z_]+", text)) == set(NAMES)
