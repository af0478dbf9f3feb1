"""The names that `--corpus` takes."""

from argparse import ArgumentParser, Namespace

from markov.cli.reading import catalog
from markov.cli.terminal import Output


def add_arguments(parser: ArgumentParser) -> None:
    """It takes none."""


def run(options: Namespace, output: Output) -> None:
    for name in catalog().names():
        output.write_line(name)
