"""Tells the formats apart.

A format is a module whose `read(file)` gives a Document, or None if the file is something else.
It decides from the file's opening, so that its library is imported only if it is needed.
"""

from collections.abc import Callable, Iterable

from corpora.errors import CorpusError
from corpora.exports import (
    archive,
    discord_csv,
    discord_json,
    message_list,
    subtitles,
    telegram,
    whatsapp,
)
from corpora.exports.document import Document
from corpora.exports.json_file import JsonFile, is_json
from corpora.text import ZIP_SIGNATURE, TextFile

_JSON_FORMATS = (discord_json.read, telegram.read, message_list.read)
_TABLE_FORMATS = (discord_csv.read,)
_PLAIN_TEXT_FORMATS = (subtitles.read, whatsapp.read)


def recognise(file: TextFile, *, raw: bool, most_unpacked: int) -> Document | None:
    """The document in `file`, or None for plain text. `raw` skips the formats in plain text."""
    if not file.size:
        raise CorpusError(f"{file.name} is empty. It needs some text.")
    if file.first_block.startswith(ZIP_SIGNATURE):
        return archive.read(file, most_unpacked=most_unpacked)
    if is_json(file):
        json_file = JsonFile(file)
        if document := _first(_JSON_FORMATS, json_file):
            return document
        raise json_file.unknown_record(1)
    if document := _first(_TABLE_FORMATS, file):
        return document
    if file.name.lower().endswith((".csv", ".tsv")):
        raise CorpusError(
            f"{file.name} is a table, but not a chat export: no row names the columns AuthorID and "
            "Content, or Timestamp and Contents. To use it as plain text, rename it to .txt."
        )
    return None if raw else _first(_PLAIN_TEXT_FORMATS, file)


def _first[File](
    formats: Iterable[Callable[[File], Document | None]], file: File
) -> Document | None:
    return next(filter(None, (read(file) for read in formats)), None)
