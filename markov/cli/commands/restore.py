"""Filling in gaps as the bot does."""

from argparse import ArgumentParser, Namespace

import corpora
from markov.cli import arguments
from markov.cli.arguments import UsageError
from markov.cli.reading import read_index, read_text
from markov.cli.terminal import Output, complain
from markov.language.words import WordModels
from markov.repair.languages import LanguageFinder, knows_alphabet
from markov.repair.restore import restore

_ADVICE = "pass --corpus FILE with a text in that language"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "TEXT",
        type=arguments.text,
        help=r"the damaged text, or - for standard input; \~ is a real tilde; put -- before a "
        "text that begins with a dash",
    )
    parser.add_argument("-k", type=arguments.whole_number, help="the longest context to use")
    parser.add_argument(
        "--corpus",
        metavar="NAME|FILE",
        help="use this text alone, or - for standard input (default: the language's word models)",
    )


def run(options: Namespace, output: Output) -> None:
    if options.TEXT == options.corpus == "-":
        raise UsageError("only one of TEXT and --corpus can be standard input")
    noisy = read_text("-", output).removesuffix("\n") if options.TEXT == "-" else options.TEXT
    sources, words = [], None
    if options.corpus is not None:
        sources = [read_index(options.corpus, output)]
    elif language := LanguageFinder(corpora.LANGUAGES).find(noisy):
        words = WordModels(language)
    if not words and not knows_alphabet(sources, noisy):
        missing = "the corpus lacks" if sources else "no word list has"
        raise UsageError(f"{missing} most of those letters; {_ADVICE}")
    output.status = "Filling in the gaps"
    result = restore(
        sources,
        noisy,
        words=words,
        k=options.k,
        line_breaks="\n" in noisy,
        readings=0,
    )
    output.write(result.text + "\n")
    if not result.familiar:
        complain(f"the language seems unknown, so the guesses are weak; {_ADVICE}")
