"""How often a k-gram occurs, and what follows it."""

from argparse import ArgumentParser, Namespace

from markov.cli import arguments
from markov.cli.reading import read_index
from markov.cli.terminal import Output


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "KGRAM", type=arguments.text, help="any characters; their number is the order"
    )
    arguments.add_corpus(parser)


def run(options: Namespace, output: Output) -> None:
    followers = read_index(options.corpus, output).followers(options.KGRAM)
    total = sum(followers.values())
    output.write(f"{_quoted(options.KGRAM)} occurs {total:,} time{'' if total == 1 else 's'}\n")
    for char, count in sorted(followers.items(), key=lambda item: -item[1]):
        output.write(f"{_quoted(char):5} {count:{len(f'{total:,}')},} {count / total:6.1%}\n")


def _quoted(text: str) -> str:
    return '"' + "".join('\\"' if char == '"' else repr(char)[1:-1] for char in text) + '"'
