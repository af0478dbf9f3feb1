"""Text for people to read, as the bot writes it."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from random import Random

import corpora
from markov.cli import arguments
from markov.cli.reading import read_prepared, read_text
from markov.cli.terminal import Output
from markov.index.messages import MessageIndex
from markov.index.text import TextIndex
from markov.language.trigrams import TrigramModel
from markov.source import BOUNDARY, Source
from markov.writing.compose import compose
from markov.writing.errors import TooLittleTextError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--corpus",
        action="append",
        metavar="NAME|FILE",
        help="a file, or a name such as shakespeare; repeat it to blend (default: standard input)",
    )
    parser.add_argument(
        "--weights", type=float, nargs="+", metavar="W", help="each corpus's share (default: equal)"
    )
    parser.add_argument("--messages", action="store_true", help="read each line as a chat message")
    size = parser.add_mutually_exclusive_group()
    size.add_argument("--count", type=arguments.whole_number, help="how many messages or passages")
    size.add_argument("--length", type=arguments.whole_number, help="exactly this many characters")
    parser.add_argument("--start", type=arguments.text, default="", help="text to begin with")
    parser.add_argument(
        "-k", type=arguments.whole_number, help="characters of context (default: whole words)"
    )
    parser.add_argument(
        "--temperature", type=float, default=1.0, help="below 1 is tamer, above 1 is wilder"
    )
    parser.add_argument(
        "--words",
        action=BooleanOptionalAction,
        help="use only the text's own words (default: yes, unless -k is given)",
    )
    parser.add_argument(
        "--block",
        type=arguments.text,
        nargs="+",
        action="extend",
        metavar="WORD",
        help="words or phrases never to write",
    )
    arguments.add_seed(parser)


def run(options: Namespace, output: Output) -> None:
    sources = [_source(corpus, options.messages, output) for corpus in options.corpus or ["-"]]
    try:
        text = compose(
            sources,
            weights=options.weights,
            k=options.k,
            length=options.length,
            count=options.count,
            start=options.start,
            temperature=options.temperature,
            words=options.words,
            blocklist=options.block,
            word_model=TrigramModel(corpora.english_trigrams_path()),
            rng=Random(options.seed),
        )
    except TooLittleTextError as error:
        raise arguments.UsageError(f"{error}; give it more, or use -k 2 for nonsense") from error
    output.write(text + "\n")


def _source(corpus: str, as_messages: bool, output: Output) -> Source:
    if as_messages:
        return MessageIndex(line.strip() for line in read_text(corpus, output).split("\n"))
    found = read_prepared(corpus, output)
    if not isinstance(found, str):
        return found
    return MessageIndex(found.split(BOUNDARY)) if found.startswith(BOUNDARY) else TextIndex(found)
