"""A typed slash command, split up as Discord's client would."""

import asyncio
import re
from pathlib import Path
from typing import Any

from bot.chat import Member
from bot.errors import RefusalError
from bot.framework.command import Command, Option
from bot.framework.request import Attachment
from bot.registry import COMMANDS
from corpora import nearest_name

YOU = Member(1, "you")

_HELP = "markov help"
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
_KINDS = {
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    Member: "me, the only member here",
}


def parse(line: str) -> tuple[Command, dict[str, Any]]:
    for command in COMMANDS:
        if match := re.match("/" + r"\s+".join(command.path.split()) + r"(\s+|$)", line, re.I):
            return command, _values(command, line[match.end() :])
    paths = {command.path.replace(" ", "-"): command.path for command in COMMANDS}
    # A bare group is no nearer to one of its commands than to another.
    paths |= {command.path.split()[0]: _HELP for command in COMMANDS}
    nearest = nearest_name(" ".join(word for word in line[:100].split() if ":" not in word), paths)
    raise RefusalError("There is no such command. Try `/{}`.", paths[nearest] if nearest else _HELP)


def _values(command: Command, typed: str) -> dict[str, Any]:
    """A value runs up to the name of the next option. A required first option needs no name."""
    unused = {option.name: option for option in command.options}
    texts: dict[Option | None, str] = {}
    current, begins = None, 0
    for label in re.finditer(r"(?<!\S)(\w+):", typed):
        if option := unused.pop(label[1].lower(), None):
            texts[current], current, begins = typed[begins : label.start()], option, label.end()
    texts[current] = typed[begins:]
    if unnamed := texts.pop(None).strip():
        first = next((option for option in unused.values() if option.required), None)
        if first is None:
            raise RefusalError('I do not understand "{}". ' + _usage(command), unnamed[:100])
        texts[first] = unnamed
    return {
        option.name: _converted(command, option, text.strip())
        for option, text in texts.items()
        if option and text.strip()
    }


def _converted(command: Command, option: Option, text: str) -> object:
    try:
        if option.kind is Attachment:
            return _attachment(Path(text.strip("\"'")).expanduser())
        if option.kind is Member:
            return {"me": YOU, "you": YOU}[text.lower().lstrip("@")]
        if option.kind is bool:
            return _TRUTHS[text.lower()]
        return int(text) if option.kind is int else float(text) if option.kind is float else text
    except KeyError, ValueError, RuntimeError:
        template = '`{}` must be {}, not "{}". ' + _usage(command)
        kind = _KINDS.get(option.kind, "the path of a file")
        raise RefusalError(template, option.name, kind, text[:100]) from None


def _usage(command: Command) -> str:
    names = ", ".join(option.name for option in command.options)
    return f"The options are: {names}." if names else "This command has no options."


def _attachment(path: Path) -> Attachment:
    try:
        with path.open("rb"):
            size = path.stat().st_size
    except OSError as error:
        raise RefusalError("Cannot read {}: {}.", path, error.strerror) from None
    return Attachment(path.name, size, lambda: asyncio.to_thread(path.read_bytes))
