"""`python -m markov`: the textbook's programs, and two views of the counts.

Each command imports what only it needs, since start-up is most of the time on a small text.
"""

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import NoReturn
from unicodedata import normalize

import corpora
from markov.cli.terminal import Output, harmless, is_terminal
from markov.index.text import TextIndex

_BAD_INPUT = 2
_INTERRUPTED = 130


class _UsageError(Exception):
    """The arguments or the input cannot be used."""


def main(arguments: list[str]) -> int:
    """Run one command, and return the exit code."""
    output = Output()
    try:
        try:
            options = _parser().parse_args(arguments)
            index = TextIndex(_read(options.corpus, output))
            options.run(index, options, output)
            sys.stdout.flush()
        finally:
            output.stop_progress()
    except (_UsageError, ValueError, corpora.CorpusError) as error:
        _complain(str(error))
        return _BAD_INPUT
    except OSError as error:
        # Python flushes standard output again on exit, which would fail again, loudly.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 0
        _complain(f"cannot write the output: {error.strerror}")
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    return 0


def _generate(index: TextIndex, options: Namespace, output: Output) -> None:
    from random import Random

    from markov.generate import generate_pieces

    k, length = _order(index, options.K), options.T
    if options.start is None and length < k:
        raise _UsageError(f"T must be at least K, {k}: the output starts with K characters")
    start = index.text[:k] if options.start is None else normalize("NFC", options.start)
    pieces = generate_pieces(index, k=k, length=length, start=start, rng=Random(options.seed))
    # Held back, so that the progress line stays up while the index is being built.
    opening = next(pieces)
    written = 0
    for piece in pieces:
        output.write(opening + piece)
        opening = ""
        written += len(piece)
        output.status = f"Generating: {written / length:.0%}"
    output.write(opening + "\n")


def _fix(index: TextIndex, options: Namespace, output: Output) -> None:
    from markov.textbook.rule import restore_textbook

    output.status = "Filling in the gaps"
    output.write(restore_textbook(index, options.TEXT, _order(index, options.K)) + "\n")


def _freq(index: TextIndex, options: Namespace, output: Output) -> None:
    kgram = normalize("NFC", options.KGRAM)
    followers = index.followers(kgram)
    total = sum(followers.values())
    output.write(f"{_quoted(kgram)} occurs {total:,} time{'' if total == 1 else 's'}\n")
    for char, count in sorted(followers.items(), key=lambda item: -item[1]):
        output.write(f"{_quoted(char):5} {count:{len(f'{total:,}')},} {count / total:6.1%}\n")


def _table(index: TextIndex, options: Namespace, output: Output) -> None:
    from markov.textbook.model import table_lines

    for number, line in enumerate(table_lines(index, _order(index, options.K))):
        output.write(line + "\n")
        if not number % 10_000:
            output.status = f"Writing line {number:,}"


def _order(index: TextIndex, k: int) -> int:
    if k > len(index):
        raise _UsageError(f"K must be at most the text's length, {len(index):,}, not {k:,}")
    return k


def _quoted(text: str) -> str:
    return '"' + "".join('\\"' if char == '"' else repr(char)[1:-1] for char in text) + '"'


def _read(corpus: str, output: Output) -> str:
    output.status = "Reading the text"
    try:
        text = _read_standard_input(output) if corpus == "-" else _read_corpus(corpus, output)
    except OSError as error:
        name = "standard input" if corpus == "-" else corpus
        raise _UsageError(f"cannot read {name}: {error.strerror}") from error
    output.status = f"Indexing {len(text):,} characters"
    return text


def _read_standard_input(output: Output) -> str:
    if sys.stdin is None:
        raise _UsageError("standard input is closed; pass --corpus NAME or --corpus FILE")
    if is_terminal(sys.stdin):
        end = "Ctrl-Z and Enter" if os.name == "nt" else "Ctrl-D"
        _complain(f"type the text and end it with {end}, or run again with --corpus shakespeare")
        data = sys.stdin.buffer.read()
        output.start_progress()
    else:
        output.start_progress()
        data = sys.stdin.buffer.read(corpora.MAX_FILE_BYTES + 1)
    return corpora.read_corpus(data, "standard input")


def _read_corpus(corpus: str, output: Output) -> str:
    output.start_progress()
    path = Path(corpus)
    # A folder that happens to share a corpus's name must not hide the corpus.
    if path.suffix or len(path.parts) > 1 or (path.exists() and not path.is_dir()):
        with path.open("rb") as file:
            return corpora.read_corpus(file.read(corpora.MAX_FILE_BYTES + 1), corpus)
    extra_dir = os.environ.get("MARKOV_CORPORA_DIR")
    return corpora.Catalog(Path(extra_dir) if extra_dir else None).read(corpus)


def _complain(message: str) -> None:
    print("markov:", harmless(message).replace("\n", " "), file=sys.stderr)


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise _UsageError(f"{message} (see {self.prog} --help)")


def _whole_number(argument: str) -> int:
    if not argument.isdecimal():
        raise ArgumentTypeError(f"must be a whole number, 0 or more, not {argument!r}")
    return int(argument)


def _parser() -> ArgumentParser:
    parser = _Parser(
        prog="python -m markov",
        description="Character-level Markov models. The text comes from standard input or "
        "--corpus, and is circular: its first character follows its last.",
        epilog="example: python -m markov generate 7 300 --corpus shakespeare",
    )
    commands = parser.add_subparsers(required=True, dest="command", prog=parser.prog)

    generate = commands.add_parser("generate", help="write T characters from the model of order K")
    generate.set_defaults(run=_generate)
    fix = commands.add_parser("fix", help="fill in each ~ in TEXT from the model of order K")
    fix.set_defaults(run=_fix)
    freq = commands.add_parser("freq", help="count KGRAM and the characters that follow it")
    freq.set_defaults(run=_freq)
    table = commands.add_parser("table", help="list every K-gram with its followers")
    table.set_defaults(run=_table)

    for command in generate, fix, table:
        command.add_argument("K", type=_whole_number, help="the order: characters of context")
    generate.add_argument("T", type=_whole_number, help="the length, start included")
    generate.add_argument("--seed", type=int, help="the same seed gives the same text")
    generate.add_argument("--start", help="opening text (default: the text's first K characters)")
    fix.add_argument("TEXT", help="the damaged text; put -- before one that begins with a dash")
    freq.add_argument("KGRAM", help="any characters; their number is the order")
    for command in generate, fix, freq, table:
        command.add_argument(
            "--corpus",
            default="-",
            metavar="NAME|FILE",
            help="a file, or a name such as shakespeare or hamlet (default: standard input)",
        )
    return parser
