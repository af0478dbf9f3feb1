"""From a `--corpus` argument to its text or its index."""

import os
import sys
from pathlib import Path

import corpora
from markov.cli.arguments import UsageError
from markov.cli.terminal import Output, complain, is_terminal
from markov.index.text import TextIndex


def read_index(corpus: str, output: Output) -> TextIndex:
    """The index of a file, of a named corpus or, for "-", of standard input."""
    text = read_text(corpus, output)
    output.status = f"Indexing {len(text):,} characters"
    return TextIndex(text)


def read_text(corpus: str, output: Output) -> str:
    output.status = "Reading the text"
    try:
        return _read_standard_input(output) if corpus == "-" else _read_corpus(corpus, output)
    except OSError as error:
        name = "standard input" if corpus == "-" else corpus
        raise UsageError(f"cannot read {name}: {error.strerror}") from error


def catalog() -> corpora.Catalog:
    extra_dir = os.environ.get("MARKOV_CORPORA_DIR")
    return corpora.Catalog(Path(extra_dir) if extra_dir else None)


def _read_standard_input(output: Output) -> str:
    if sys.stdin is None:
        raise UsageError("standard input is closed; pass --corpus NAME or --corpus FILE")
    if is_terminal(sys.stdin):
        end = "Ctrl-Z and Enter" if os.name == "nt" else "Ctrl-D"
        complain(f"type the text and end it with {end}, or run again with --corpus shakespeare")
        data = sys.stdin.buffer.read()
        output.start_progress()
    else:
        output.start_progress()
        data = sys.stdin.buffer.read(corpora.MAX_FILE_BYTES + 1)
    return corpora.read_corpus(data, "standard input")


def _read_corpus(corpus: str, output: Output) -> str:
    output.start_progress()
    path = Path(corpus)
    # A folder that happens to share a corpus's name must not hide the corpus.
    if path.suffix or len(path.parts) > 1 or (path.exists() and not path.is_dir()):
        with path.open("rb") as file:
            return corpora.read_corpus(file.read(corpora.MAX_FILE_BYTES + 1), corpus)
    return catalog().read(corpus)
