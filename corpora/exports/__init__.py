"""The formats that people bring. Each is one module with a `read` function: see `formats`."""

from corpora.exports.document import Chat, Document, ExportedMessage, Text
from corpora.exports.reading import read_corpus, read_document, read_file

__all__ = [
    "Chat",
    "Document",
    "ExportedMessage",
    "Text",
    "read_corpus",
    "read_document",
    "read_file",
]
