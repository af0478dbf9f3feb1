"""From a file of any format to its text or its messages."""

import io
from collections.abc import Iterator
from typing import BinaryIO

from corpora.errors import CorpusError
from corpora.exports.document import Chat, Document, ExportedMessage, Text
from corpora.normalization import Checkpoint, no_checkpoint, normalize_text
from corpora.text import MAX_FILE_BYTES, TextFile, check_size
lazy from corpora.exports.formats import recognise
lazy from corpora.plain.preparing import prepare


def read_document(
    stream: BinaryIO,
    name: str,
    *,
    raw: bool = False,
    most_unpacked: int = MAX_FILE_BYTES,
    checkpoint: Checkpoint = no_checkpoint,
) -> Document:
    """The words in a seekable `stream`, with all that nobody would want repeated left out.

    With `raw`, plain text stays exact, even if it looks like a chat log or subtitles. An archive
    may unpack to `most_unpacked` bytes. `checkpoint` is called every few milliseconds, and what it
    raises ends the work.

    The file is streamed, so it must stay open, and CorpusError can come while iterating: keep
    nothing until the end.
    """
    file = _opened(stream, name, checkpoint)
    if document := _recognised(file, raw=raw, most_unpacked=most_unpacked):
        return document
    if raw:
        return Text("plain text, kept exactly as it is", file.pieces(), set())
    left_out: set[str] = set()
    pieces = prepare(file.lines(), left_out)
    return Text("plain text", _with_words(pieces, file), left_out)


def read_file(stream: BinaryIO, name: str) -> str | Iterator[ExportedMessage]:
    """The exact plain text in a seekable `stream`, or what people wrote if it is a chat export.

    An export is streamed, as by `read_document`. Subtitles give their lines.
    """
    file = _opened(stream, name, no_checkpoint)
    document = _recognised(file, raw=False, most_unpacked=MAX_FILE_BYTES)
    if isinstance(document, Chat):
        return document.messages
    return "".join(document.pieces if document else file.pieces())


def read_corpus(data: bytes, name: str) -> str:
    """The text to model: a plain file's own, or a chat export's messages, one a line."""
    check_size(len(data), name)
    content = read_file(io.BytesIO(data), name)
    if isinstance(content, str):
        return content
    return "".join(message.text.replace("\n", " ") + "\n" for message in content)


def _opened(stream: BinaryIO, name: str, checkpoint: Checkpoint) -> TextFile:
    start = stream.tell()
    size = stream.seek(0, io.SEEK_END) - start
    stream.seek(start)
    return TextFile(stream, name, size=size, checkpoint=checkpoint)


def _recognised(file: TextFile, *, raw: bool, most_unpacked: int) -> Document | None:
    document = recognise(file, raw=raw, most_unpacked=most_unpacked)
    if isinstance(document, Chat):
        return document._replace(messages=_with_text(document.messages, file))
    if isinstance(document, Text):
        return document._replace(pieces=_with_words(document.pieces, file))
    return None


def _with_text(messages: Iterator[ExportedMessage], file: TextFile) -> Iterator[ExportedMessage]:
    found = False
    for author_id, text in messages:
        # JSON's escapes can spell NUL and half a surrogate pair, which are not text.
        text = text.encode("utf-8", "ignore").decode().replace("\0", "")
        if text.strip():
            found = True
            yield ExportedMessage(author_id, normalize_text(text, checkpoint=file.checkpoint))
    if not found:
        raise CorpusError(f"{file.name} has no messages with text written by people.")


def _with_words(pieces: Iterator[str], file: TextFile) -> Iterator[str]:
    found = False
    for piece in pieces:
        file.checkpoint()  # Lines that were held back come all at once.
        found = found or bool(piece.strip())
        yield piece
    if not found:
        raise CorpusError(f"{file.name} has no text besides links, ids, times or a licence.")
