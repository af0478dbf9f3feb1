"""Saving an index, so that later commands need not build it."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from markov.cli import arguments
from markov.cli.reading import read_index
from markov.cli.terminal import Output
from markov.index.files import is_saved_index


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("FILE", type=Path, help="where to write it, such as book.markov")
    arguments.add_corpus(parser)


def run(options: Namespace, output: Output) -> None:
    path = options.FILE
    try:
        # FILE is easily mistaken for the input, which must not be lost.
        if path.exists() and not is_saved_index(path):
            raise arguments.UsageError(
                f"{path} exists and is not a saved index. FILE is the output; "
                "give the text with --corpus"
            )
        read_index(options.corpus, output).save(path)
    except OSError as error:
        raise OSError(error.errno, f"{path}: {error.strerror}") from error
