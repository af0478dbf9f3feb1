"""Prints docs/commands.md from the commands themselves."""

from collections.abc import Iterator

from bot.chat import Member
from bot.framework.command import Command
from bot.framework.request import Attachment
from bot.registry import COMMANDS, MESSAGE_COMMAND

_KINDS = {
    str: "text",
    int: "whole number",
    float: "number",
    bool: "true or false",
    Member: "member",
    Attachment: "file",
}
_OPENING = r"""# Commands

<!-- Written by `make docs` from bot/commands. -->

`/markov` is for everyone. `/markov-admin` is for members with Manage Server, unless the server
changes that under Integrations. [Using the bot](using.md) explains how they behave.

Discord trims spaces from the edges of an option. In `kgram`, `next` and `start`, type `\s` or `␣`
for a space, `\n` or `⏎` for a line break, `\t` for a tab and `\\` for a backslash.
"""


def reference() -> str:
    sections = ["\n".join(_section(command)) + "\n" for command in COMMANDS]
    menu = f"## {MESSAGE_COMMAND.path}\n\n{MESSAGE_COMMAND.description}.\n"
    return "\n".join([_OPENING, *sections, menu])


def _section(command: Command) -> Iterator[str]:
    yield f"## /{command.path}\n"
    yield command.description + (". Only you see the reply." if command.private else ".")
    if command.example:
        yield f"\n    /{command.path} {command.example}"
    if command.options:
        yield "\n| Option | Takes | Meaning |\n|---|---|---|"
    for option in command.options:
        takes = [_KINDS[option.kind], option.range, "required" if option.required else ""]
        meaning = option.description.replace("\\", "\\\\")
        yield f"| `{option.name}` | {', '.join(filter(None, takes))} | {meaning} |"


if __name__ == "__main__":
    print(reference(), end="")
