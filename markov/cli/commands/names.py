"""Names that are not in the text, one a line."""

from argparse import ArgumentParser, Namespace
from random import Random

from markov.cli import arguments
from markov.cli.reading import read_text
from markov.cli.terminal import Output, complain
from markov.index.text import TextIndex
from markov.writing.names import invent_names


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--count", type=arguments.whole_number, default=10, help="how many (default: 10)"
    )
    parser.add_argument("--start", type=arguments.text, default="", help="how each one begins")
    arguments.add_corpus(parser)
    arguments.add_seed(parser)


def run(options: Namespace, output: Output) -> None:
    # The index is circular: without a line break the last name would run into the first.
    source = TextIndex(read_text(options.corpus, output) + "\n")
    names = invent_names(source, count=options.count, start=options.start, rng=Random(options.seed))
    for name in names:
        output.write_line(name)
    if len(names) < options.count:
        output.stop_progress()
        complain(f"found only {len(names):,} new names; a longer list gives more")
