"""`python -m bot`: arguments, logging and exit codes."""

import argparse
import asyncio
import io
import logging
import os
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

from bot.allocator import limit_fragmentation
from bot.console.rendering import render
from bot.console.terminal import run_console
from bot.errors import ExitCode, StartupError
from bot.framework.explaining import explanation
from bot.operations.adopt import adopt
from bot.operations.backup import back_up, restore
from bot.operations.check import check
from bot.operations.importing import import_corpus
from bot.settings import Settings, load_settings
from bot.storage.cipher import new_key
from markov.cli.terminal import show_controls
lazy from bot.gateway.running import serve

_PAUSE_SECONDS = 15 * 60
_NO_TOKEN = """\
There is no DISCORD_TOKEN yet. To get one:
  1. Open https://discord.com/developers/applications and press New Application.
  2. Under Bot, press Reset Token and copy it.
  3. Copy .env.example to .env, or make that file, with the line DISCORD_TOKEN=your-token
Then start the bot again, and it will log an invite link.
`python -m bot --console` takes the same commands here, without a token."""


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m bot", description="Run the Markov bot on Discord.")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--console", action="store_true", help="take slash commands here instead")
    mode.add_argument("--check", action="store_true", help="check settings and data, offline")
    parser.add_argument(
        "--pause-on-fault",
        action="store_true",
        help="wait 15 minutes before a failing exit, for supervisors that restart on any exit",
    )
    commands = parser.add_subparsers(dest="command", title="other commands")
    commands.add_parser("key", help="print a new MARKOV_SECRET_KEY")
    backup = commands.add_parser("backup", help="copy the database, even while the bot runs")
    backup.add_argument("file", type=Path)
    commands.add_parser("restore", help="put a backup in place").add_argument("file", type=Path)
    load = commands.add_parser("import", help="load a large text or chat export for a server")
    load.add_argument("file", type=Path)
    load.add_argument("--server", type=int, required=True, metavar="ID")
    load.add_argument("--name", help="the corpus's name; default: the file's")
    load.add_argument("--raw", action="store_true", help="keep plain text exactly as it is")
    reshard = commands.add_parser("adopt", help="carry data over to a new split into shards")
    reshard.add_argument("folders", type=Path, nargs="+", metavar="OLD_FOLDER")
    return parser


def _run(arguments: argparse.Namespace) -> None:
    if arguments.command == "key":
        print(new_key())
        return
    settings = load_settings()
    if arguments.command:
        print(show_controls(_operate(settings, arguments)))
    elif arguments.check:
        for line in check(settings):
            print(show_controls(line), flush=True)
    elif arguments.console:
        run_console(settings)
    elif settings.token:
        limit_fragmentation()
        asyncio.run(serve(settings))
    elif sys.stdin is not None and sys.stdin.isatty():
        print(_NO_TOKEN, end="\n\n")
        run_console(settings)
    else:
        raise StartupError(ExitCode.BAD_TOKEN, _NO_TOKEN)


def _operate(settings: Settings, arguments: argparse.Namespace) -> str:
    if arguments.command == "backup":
        return back_up(settings, arguments.file)
    if arguments.command == "restore":
        return restore(settings, arguments.file)
    if arguments.command == "adopt":
        return adopt(settings, arguments.folders)
    name = arguments.name or arguments.file.stem
    return asyncio.run(
        import_corpus(settings, arguments.file, arguments.server, name, raw=arguments.raw)
    )


def _interrupt_on_signals() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)


def main() -> ExitCode:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # On Windows a pipe has a legacy code page, which lacks many a name's letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = _parser().parse_args()
    logging.basicConfig(
        level=logging.INFO, format="%(asctime)s %(levelname)s %(name)s: %(message)s"
    )
    try:
        _interrupt_on_signals()
        _run(arguments)
        return ExitCode.OK
    except KeyboardInterrupt, BrokenPipeError:
        return ExitCode.COMMAND_FAILED if arguments.command else ExitCode.OK
    except StartupError as error:
        code, message = error.code, str(error)
    except Exception as error:
        if not (reply := explanation(error)):
            raise
        code, message = ExitCode.COMMAND_FAILED, render(reply, colour=False)
    with suppress(KeyboardInterrupt):
        _interrupt_on_signals()  # Serving replaced the handlers.
        print(show_controls(message), file=sys.stderr, flush=True)
        if arguments.pause_on_fault:
            time.sleep(_PAUSE_SECONDS)
    return code


if __name__ == "__main__":
    exit_code = main()
    with suppress(OSError):
        sys.stdout.flush()
    # All is saved by now. A normal exit would wait for any model that a thread is building.
    os._exit(exit_code)
