"""`python -m markov`: choosing a command, and turning its outcome into an exit code."""

import os
import sys
from argparse import ArgumentParser
from importlib import import_module
from typing import NoReturn

import corpora
from markov.cli.arguments import UsageError
from markov.cli.terminal import Output, complain

COMMANDS = {
    "write": "write a message or a short passage for people to read",
    "generate": "write T characters from the model of order K",
    "fix": "fill in each ~ in TEXT from the model of order K",
    "restore": "fill in each ~ in TEXT as the bot does, with no corpus needed",
    "score": "rank corpora by how well they predict TEXT",
    "names": "invent names like those in a list, or like a text's proper names",
    "freq": "count KGRAM and the characters that follow it",
    "table": "list every K-gram with its followers",
    "index": "save an index of the text in FILE, for --corpus to read at once",
    "corpora": "list the names that --corpus takes",
}
"""Each is a module in `markov.cli.commands`."""

_BAD_INPUT = 2
_INTERRUPTED = 130


def main(arguments: list[str]) -> int:
    """Run one command, and return the exit code."""
    output = Output()
    try:
        try:
            options = _parser(arguments[0] if arguments else "").parse_args(arguments)
            options.run(options, output)
            sys.stdout.flush()
        finally:
            output.stop_progress()
    except (UsageError, ValueError, corpora.CorpusError) as error:
        complain(str(error))
        return _BAD_INPUT
    except OSError as error:
        # Python flushes standard output again on exit, which would fail again, loudly.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 0
        complain(f"cannot write the output: {error.strerror}")
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    return 0


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")


def _parser(chosen: str) -> ArgumentParser:
    """Imports only the chosen command, since start-up is most of the time on a small text."""
    parser = _Parser(
        prog="python -m markov",
        description="Character-level Markov models. The text comes from standard input or "
        "--corpus, and is circular: its first character follows its last.",
        epilog="example: python -m markov generate 7 300 --corpus shakespeare",
    )
    commands = parser.add_subparsers(required=True, dest="command", prog=parser.prog)
    for name in [chosen] if chosen in COMMANDS else COMMANDS:
        command = commands.add_parser(name, help=COMMANDS[name], description=COMMANDS[name])
        module = import_module(f"markov.cli.commands.{name}")
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser
