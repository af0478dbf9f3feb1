"""Every k-gram with its followers."""

from argparse import ArgumentParser, Namespace

from markov.cli import arguments
from markov.cli.reading import read_index
from markov.cli.terminal import Output
from markov.textbook.model import table_lines


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_order(parser)
    arguments.add_corpus(parser)


def run(options: Namespace, output: Output) -> None:
    index = read_index(options.corpus, output)
    arguments.check_order(options.K, index)
    for number, line in enumerate(table_lines(index, options.K)):
        output.write_line(line)
        if not number % 10_000:
            output.status = f"Writing line {number:,}"
