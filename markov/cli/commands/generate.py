"""The textbook's generator program."""

from argparse import ArgumentParser, Namespace
from random import Random

from markov.cli import arguments
from markov.cli.reading import read_index
from markov.cli.terminal import Output
from markov.generate import generate_pieces


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_order(parser)
    parser.add_argument("T", type=arguments.whole_number, help="the length, start included")
    arguments.add_seed(parser)
    parser.add_argument(
        "--start", type=arguments.text, help="opening text (default: the text's first K characters)"
    )
    arguments.add_corpus(parser)


def run(options: Namespace, output: Output) -> None:
    index = read_index(options.corpus, output)
    k, length = options.K, options.T
    arguments.check_order(k, index)
    if options.start is None and length < k:
        raise arguments.UsageError(
            f"T must be at least K, {k}: the output starts with K characters"
        )
    start = index.text[:k] if options.start is None else options.start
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
