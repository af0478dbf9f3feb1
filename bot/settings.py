"""Settings, from the environment and from `.env` in the working folder."""

import io
import logging
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

import dotenv
import platformdirs
from dotenv.parser import parse_stream

from bot.errors import ExitCode, StartupError
from corpora import CorpusError, read_text

log = logging.getLogger(__name__)

ENV_FILE = Path(".env")
MEGABYTE = 1024 * 1024


@dataclass(frozen=True)
class Split:
    """Which of Discord's shards a process serves."""

    count: int = 1
    ids: tuple[int, ...] = (0,)

    def serves(self, guild_id: int) -> bool:
        return (guild_id >> 22) % self.count in self.ids

    def __str__(self) -> str:
        """Stored in the database, and read back by `parse`."""
        listed = ",".join(map(str, self.ids))
        return "all shards" if self.count == 1 else f"shards {listed} of {self.count}"

    @classmethod
    def parse(cls, text: str) -> Split:
        numbers = [int(digits) for digits in re.findall(r"\d+", text)]
        return cls(numbers[-1], tuple(numbers[:-1])) if numbers else cls()


@dataclass(frozen=True)
class Settings:
    data_dir: Path
    token: str = field(default="", repr=False)
    secret_key: str = field(default="", repr=False)
    corpora_dir: Path | None = None
    privacy_url: str | None = None
    max_messages: int = 200_000
    max_upload_mb: int = 10
    max_corpora: int = 20
    memory_mb: int = 512
    recheck_seconds: int = 2
    shard_count: int | None = None
    shard_ids: tuple[int, ...] | None = None

    @property
    def split(self) -> Split:
        if self.shard_count and self.shard_ids and len(self.shard_ids) < self.shard_count:
            return Split(self.shard_count, self.shard_ids)
        return Split()


_NUMBERS = ("max_messages", "max_upload_mb", "max_corpora", "memory_mb", "recheck_seconds")
_OTHERS = ("data_dir", "secret_key", "corpora_dir", "privacy_url", "shard_count", "shard_ids")
NAMES = ("DISCORD_TOKEN", *(f"MARKOV_{name.upper()}" for name in _NUMBERS + _OTHERS))


def load_settings() -> Settings:
    """The environment wins over `.env`. An empty value counts as unset."""
    values = {
        name.upper(): value.strip()
        for source in (_read_env_file(), os.environ)
        for name, value in source.items()
        if value and value.strip()
    }
    for name in values:
        if name.startswith("MARKOV_") and name not in NAMES:
            nearest = get_close_matches(name, NAMES, n=1, cutoff=0.75)
            hint = f"Did you mean {nearest[0]}?" if nearest else "See docs/settings.md."
            raise _bad(f"{name} is not a setting. {hint}")
    defaults = Settings(platformdirs.user_data_path("markov-discord-bot", appauthor=False))
    numbers = {
        name: _number(values, f"MARKOV_{name.upper()}") or getattr(defaults, name)
        for name in _NUMBERS
    }
    corpora_dir = _folder(values, "MARKOV_CORPORA_DIR")
    if corpora_dir and not corpora_dir.is_dir():
        raise _bad(f"MARKOV_CORPORA_DIR names {corpora_dir}, which is not a folder.")
    shard_count = _number(values, "MARKOV_SHARD_COUNT")
    return Settings(
        data_dir=_folder(values, "MARKOV_DATA_DIR") or defaults.data_dir,
        token=_secret(values, "DISCORD_TOKEN"),
        secret_key=_secret(values, "MARKOV_SECRET_KEY"),
        corpora_dir=corpora_dir,
        privacy_url=_web_address(values, "MARKOV_PRIVACY_URL"),
        shard_count=shard_count,
        shard_ids=_shard_ids(values.get("MARKOV_SHARD_IDS"), shard_count),
        **numbers,
    )


def save_secret_key(key: str) -> bool:
    """Add the key to `.env`. False if there is no such file that can be written."""
    if not ENV_FILE.is_file() or not os.access(ENV_FILE, os.W_OK):
        return False
    target = ENV_FILE.resolve()
    draft = target.with_name(target.name + ".new")
    text = _env_text().rstrip("\n")
    try:
        # Written whole and on disk before any text is encrypted with it.
        draft.touch(mode=0o600)
        with draft.open("w", encoding="utf-8") as file:
            file.write(f"{text}\nMARKOV_SECRET_KEY={key}\n".lstrip("\n"))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        log.warning("Could not add a key to .env: %s", error.strerror)
        return False
    return True


def _env_text() -> str:
    try:
        data = ENV_FILE.read_bytes() if ENV_FILE.is_file() else b""
        return read_text(data, ".env") if data.strip() else ""
    except (OSError, CorpusError) as error:
        raise _bad(f"Cannot read .env: {error}") from None


def _read_env_file() -> Mapping[str, str | None]:
    text = _env_text()
    for binding in parse_stream(io.StringIO(text)):
        if binding.error or (binding.key and binding.value is None):
            blank_lines = len(binding.original.string) - len(binding.original.string.lstrip("\n"))
            line = binding.original.line + blank_lines
            raise _bad(f"Line {line} of .env is not of the form NAME=value.")
    return dotenv.dotenv_values(stream=io.StringIO(text))


def _bad(message: str) -> StartupError:
    return StartupError(ExitCode.BAD_SETTING, message)


def _secret(values: Mapping[str, str], name: str) -> str:
    secret = values.get(name, "")
    if not (secret.isascii() and secret.isprintable()) or " " in secret:
        raise _bad(f"{name} holds a space, curly quote or other stray character. Paste it alone.")
    return secret


def _number(values: Mapping[str, str], name: str) -> int | None:
    text = values.get(name)
    if text is not None and not (text.isdecimal() and len(text) < 12 and int(text) > 0):
        raise _bad(f"{name} must be a whole number above 0 in plain digits, not {text!r}.")
    return None if text is None else int(text)


def _folder(values: Mapping[str, str], name: str) -> Path | None:
    if name not in values:
        return None
    if not values[name].isprintable():
        raise _bad(f"{name} holds a control character. Write a Windows path without quotes.")
    try:
        os.fsencode(values[name])
    except UnicodeError:
        raise _bad(f"{name} cannot be spelled in this system's locale. Set PYTHONUTF8=1.") from None
    return Path(os.path.expanduser(values[name]))  # noqa: PTH111 - Path's raises on a bad ~name


def _web_address(values: Mapping[str, str], name: str) -> str | None:
    address = values.get(name)
    if address is not None and not re.fullmatch(r"https?://[^\s<>]{1,200}", address):
        raise _bad(f"{name} must be a web address, such as https://example.org/privacy.")
    return address


def _shard_ids(text: str | None, count: int | None) -> tuple[int, ...] | None:
    if text is None:
        return None
    if count is None:
        raise _bad("MARKOV_SHARD_IDS needs MARKOV_SHARD_COUNT, the total over all processes.")
    parts = text.replace(",", " ").split()
    if not parts or not all(part.isdecimal() and int(part[:12]) < count for part in parts):
        raise _bad(f"MARKOV_SHARD_IDS must list numbers from 0 to {count - 1}, such as 0,1.")
    return tuple(sorted(set(map(int, parts))))
