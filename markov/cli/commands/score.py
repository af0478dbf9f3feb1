"""Which of several corpora would most likely have written a text."""

from argparse import ArgumentParser, Namespace

from markov.cli import arguments
from markov.cli.arguments import UsageError
from markov.cli.reading import read_index, read_text
from markov.cli.terminal import Output
from markov.language.score import score


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("TEXT", type=arguments.text, help="the text, or - for standard input")
    parser.add_argument(
        "CORPUS", nargs="+", help="files, or names such as shakespeare or state-of-the-union"
    )


def run(options: Namespace, output: Output) -> None:
    if [options.TEXT, *options.CORPUS].count("-") > 1:
        raise UsageError("standard input can be read only once")
    text = read_text("-", output) if options.TEXT == "-" else options.TEXT
    if not text:
        raise UsageError("there is no text to score")
    ranking = []
    for corpus in options.CORPUS:
        index = read_index(corpus, output)
        output.status = f"Scoring by {corpus}"
        ranking.append((score(index, text), corpus))
    for bits, corpus in sorted(ranking):
        output.write_line(f"{bits:5.2f} bits a character  {corpus}")
