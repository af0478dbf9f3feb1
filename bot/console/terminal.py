"""Reading lines from a terminal or a pipe, and printing the replies."""

import asyncio
import io
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module

from bot.console.rendering import render
from bot.console.session import MENTION, Session
from bot.reply import Reply
from bot.settings import Settings
from markov.cli.terminal import show_controls

_GREETING = f"""\
Type slash commands as in Discord; /markov help lists them, and Ctrl-C leaves.
Other lines are messages in a channel, held in memory. {MENTION} mentions the bot.
Try: /markov generate k:3 length:300 corpus:shakespeare
"""


def run_console(settings: Settings) -> None:
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline=None)
    replies: list[Reply] = []
    session = Session(settings, replies.append)
    with asyncio.Runner() as runner:
        try:
            for line in _typed_lines() if sys.stdin.isatty() else _piped_lines():
                runner.run(session.enter(line))
                while replies:
                    _print(replies.pop(0))
        finally:
            runner.run(session.close())


def _typed_lines() -> Iterator[str]:
    with suppress(ImportError):
        import_module("readline")  # Gives `input` editing and history, where it exists.
    print(_GREETING)
    with suppress(EOFError):
        while True:
            yield input("> ")


def _piped_lines() -> Iterator[str]:
    for piped in sys.stdin:
        line = piped.removeprefix("\ufeff")
        if line.startswith("/") and sys.stdout.isatty():
            print(">", show_controls(line.strip()))
        yield line


def _print(reply: Reply) -> None:
    on_terminal = sys.stdout.isatty()
    print(render(reply, colour=on_terminal and os.name != "nt" and not os.environ.get("NO_COLOR")))
    if reply.buttons and (sys.stdin.isatty() or reply.private):
        print(" | ".join(f"/press {button.label.lower()}" for button in reply.buttons))
    print(flush=True)
