"""From a `--corpus` argument to its index."""

import io
import os
import sys
from pathlib import Path

import corpora
from corpora.exports import Document, Text, read_document
from markov.cli.arguments import UsageError
from markov.cli.terminal import Output, complain, is_terminal
from markov.index.files import is_saved_index
from markov.index.text import TextIndex
from markov.source import BOUNDARY


def read_index(corpus: str, output: Output) -> TextIndex:
    """The index of a text file, a saved index, a named corpus or, for "-", standard input."""
    found = _read(corpus, output)
    output.status = f"Indexing {len(found):,} characters"
    return TextIndex(found) if isinstance(found, str) else found


def read_text(corpus: str, output: Output) -> str:
    found = _read(corpus, output)
    return found if isinstance(found, str) else found.text


def read_prepared(corpus: str, output: Output) -> str | TextIndex:
    """As the bot reads an upload: prepared text, or a chat with a boundary before each message."""
    return _read(corpus, output, prepared=True)


def _read(corpus: str, output: Output, *, prepared: bool = False) -> str | TextIndex:
    output.status = "Reading the text"
    try:
        if corpus == "-":
            return _decoded(_read_standard_input(output), "standard input", prepared)
        return _read_corpus(corpus, output, prepared)
    except OSError as error:
        name = "standard input" if corpus == "-" else corpus
        raise UsageError(f"cannot read {name}: {error.strerror}") from error


def catalog() -> corpora.Catalog:
    extra_dir = os.environ.get("MARKOV_CORPORA_DIR")
    return corpora.Catalog(Path(extra_dir) if extra_dir else None)


def _read_standard_input(output: Output) -> bytes:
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
    return data


def _read_corpus(corpus: str, output: Output, prepared: bool) -> str | TextIndex:
    output.start_progress()
    path = Path(corpus)
    # A folder that happens to share a corpus's name must not hide the corpus.
    if path.suffix or len(path.parts) > 1 or (path.exists() and not path.is_dir()):
        if is_saved_index(path):
            return TextIndex.load(path)
        with path.open("rb") as file:
            return _decoded(file.read(corpora.MAX_FILE_BYTES + 1), corpus, prepared)
    if not prepared:
        return catalog().read(corpus)
    with catalog().open(corpus) as document:
        return _content(document)


def _decoded(data: bytes, name: str, prepared: bool) -> str:
    if prepared:
        return _content(read_document(io.BytesIO(data), name))
    return corpora.read_corpus(data, name)


def _content(document: Document) -> str:
    if isinstance(document, Text):
        return "".join(document.pieces)
    return "".join(BOUNDARY + " ".join(message.text.split()) for message in document.messages)
