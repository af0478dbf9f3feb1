"""Arguments that several commands take."""

from argparse import ArgumentParser, ArgumentTypeError

from corpora import normalize_text
from markov.source import Source


class UsageError(Exception):
    """The arguments or the input cannot be used."""


def whole_number(argument: str) -> int:
    if not argument.isdecimal():
        raise ArgumentTypeError(f"must be a whole number, 0 or more, not {argument!r}")
    return int(argument)


def text(argument: str) -> str:
    """Typed text in the form that a corpus has, so that the two can match."""
    # Python keeps the bytes that it could not decode as these, which match no text.
    if any("\udc80" <= char <= "\udcff" for char in argument):
        raise ArgumentTypeError("is not in the locale's encoding; use a UTF-8 locale")
    return normalize_text(argument)


def add_corpus(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--corpus",
        default="-",
        metavar="NAME|FILE",
        help="a text file, a saved index, or a name such as hamlet (default: standard input)",
    )


def add_seed(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, help="the same seed gives the same text")


def add_order(parser: ArgumentParser) -> None:
    parser.add_argument("K", type=whole_number, help="the order: characters of context")


def check_order(k: int, source: Source) -> None:
    if k > len(source):
        raise UsageError(f"K must be at most the text's length, {len(source):,}, not {k:,}")
