"""The textbook's repair program."""

from argparse import ArgumentParser, Namespace

from markov.cli import arguments
from markov.cli.reading import read_index
from markov.cli.terminal import Output
from markov.textbook.rule import restore_textbook


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_order(parser)
    parser.add_argument(
        "TEXT",
        type=arguments.text,
        help="the damaged text; put -- before one that begins with a dash",
    )
    arguments.add_corpus(parser)


def run(options: Namespace, output: Output) -> None:
    index = read_index(options.corpus, output)
    arguments.check_order(options.K, index)
    output.status = "Filling in the gaps"
    output.write(restore_textbook(index, options.TEXT, options.K) + "\n")
