"""Tells chat exports from plain text, and gives their messages."""

import io
import re
from collections.abc import Iterator
from typing import BinaryIO

from corpora.errors import CorpusError
from corpora.exports.discord_csv import find_header, read_csv_export
from corpora.exports.message import ExportedMessage
from corpora.normalization import normalize_text
from corpora.text import MAX_FILE_BYTES, check_size, read_text

__all__ = ["ExportedMessage", "read_corpus", "read_file"]

_OPENING_BYTES = 4096
# An object, or a list of objects, in any Unicode encoding once its NUL bytes are dropped.
_JSON_OPENING = rb'(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*(\[\s*)?\{\s*"[^"\n]*"\s*:'


def read_file(stream: BinaryIO, name: str) -> str | Iterator[ExportedMessage]:
    """The plain text in a seekable `stream`, or what people wrote if it is a chat export.

    JSON is streamed, so the stream must stay open, and CorpusError can come while iterating:
    keep nothing until the last message has been read.
    """
    start = stream.tell()
    opening = stream.read(_OPENING_BYTES).replace(b"\0", b"")
    stream.seek(start)
    if name.lower().endswith(".json") or re.match(_JSON_OPENING, opening):
        from corpora.exports.discord_json import read_json_export

        return _with_text(read_json_export(stream, name), name)
    text = read_text(stream.read(MAX_FILE_BYTES + 1), name)
    if header := find_header(text):
        return _with_text(read_csv_export(text, header, name), name)
    if name.lower().endswith((".csv", ".tsv")):
        raise CorpusError(
            f"{name} is a table, but not a chat export: no row names the columns AuthorID and "
            "Content, or Timestamp and Contents. To use it as plain text, rename it to .txt."
        )
    return text


def read_corpus(data: bytes, name: str) -> str:
    """The text to model: a plain file's own, or a chat export's messages, one a line."""
    check_size(data, name)
    content = read_file(io.BytesIO(data), name)
    if isinstance(content, str):
        return content
    return "".join(message.text.replace("\n", " ") + "\n" for message in content)


def _with_text(messages: Iterator[ExportedMessage], name: str) -> Iterator[ExportedMessage]:
    found = False
    for author_id, raw_text in messages:
        # JSON's escapes can spell NUL and half a surrogate pair, which are not text.
        text = normalize_text(raw_text.encode("utf-8", "ignore").decode().replace("\0", ""))
        if text.strip():
            found = True
            yield ExportedMessage(author_id, text)
    if not found:
        raise CorpusError(f"{name} has no messages with text written by people.")
