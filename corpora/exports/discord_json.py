"""Streams the JSON of DiscordChatExporter, Discord's data package and MarkBot."""

import codecs
import json
from collections.abc import Iterator
from typing import Any, BinaryIO

import ijson

from corpora.errors import CorpusError
from corpora.exports.message import ExportedMessage, parse_author_id

_Events = Iterator[tuple[str, Any]]

_CHUNK_BYTES = 2**16
# Real exports nest about eight deep.
_MAX_DEPTH = 50
# The other types carry filler such as "Joined the server."
_WRITTEN_TYPES = ("default", "reply")
_EXPECTED = (
    "DiscordChatExporter's JSON, a messages.json from Discord's data package, "
    'or a list of {"message": "..."} would work.'
)


class _Utf8Reader:
    """ijson takes only UTF-8, and would bypass `codecs.EncodedFile` through its `readinto`."""

    def __init__(self, stream: BinaryIO, encoding: str) -> None:
        chunks = iter(lambda: stream.read(_CHUNK_BYTES), b"")
        self._texts = codecs.iterdecode(chunks, encoding)

    def read(self, size: int) -> bytes:
        return next(self._texts, "").encode() if size else b""


def read_json_export(stream: BinaryIO, name: str) -> Iterator[ExportedMessage]:
    """The messages that people wrote, holding one at a time in memory."""
    start = stream.tell()
    opening = stream.read(4)
    if not opening:
        raise CorpusError(f"{name} is empty. Export or copy it again.")
    encoding = json.detect_encoding(opening)
    stream.seek(start)
    # Without `use_float`, a number of thousands of digits breaks ijson's C parser.
    events = ijson.basic_parse(_Utf8Reader(stream, encoding), use_float=True)
    number = 0
    try:
        for number, record in enumerate(_records(events, name), start=1):
            if message := _message(record, f"{name}, message {number}"):
                yield message
    except UnicodeError as error:
        raise CorpusError(
            f"{name} is not Unicode, as JSON must be. Use the original file, or save it as UTF-8."
        ) from error
    except (ijson.JSONError, ValueError) as error:
        # The parser's later lines quote the file, which may be private.
        reason = str(error).removeprefix("b'").replace("\\n", "\n").partition("\n")[0][:80]
        raise CorpusError(
            f"{name} is cut short or not valid JSON after {number:,} messages ({reason}). "
            "Export or copy it again."
        ) from error


def _records(events: _Events, name: str) -> Iterator[object]:
    """The items of the top-level list, or of the list under the top-level key `messages`."""
    event, _ = next(events)
    if event == "start_map":
        for event, key in events:
            if event == "map_key":
                event, value = next(events)
                if (key, event) == ("messages", "start_array"):
                    break
                _value(event, value, events)
    if event != "start_array":
        raise CorpusError(f"{name} is JSON, but has no list of messages. {_EXPECTED}")
    for event, value in events:
        if event == "end_array":
            break
        yield _value(event, value, events)
    # Reading to the end is what shows a file cut short, or two files joined.
    for _ in events:
        pass


def _value(event: str, scalar: object, events: _Events, depth: int = 0) -> object:
    """The value that `event` opens, without the items of its lists, which nothing here needs.

    `ijson.items` would do, but its memory grows with the square of the nesting.
    """
    if event != "start_map" and event != "start_array":
        return scalar
    if depth > _MAX_DEPTH:
        raise ValueError("nested too deeply")
    fields = {}
    for event, key in events:
        if event == "map_key":
            event, scalar = next(events)
            fields[key] = _value(event, scalar, events, depth + 1)
        elif event == "end_map" or event == "end_array":
            break
        else:
            _value(event, key, events, depth + 1)
    return fields


def _message(record: object, place: str) -> ExportedMessage | None:
    match record:
        case {"type": str(kind), "content": str(text), "author": {"id": author_id, **author}}:
            if kind.strip().lower() in _WRITTEN_TYPES and not author.get("isBot"):
                return ExportedMessage(parse_author_id(author_id, place), text)
        case {"Contents": str(text)} | {"message": str(text)}:
            return ExportedMessage(None, text)
        case {"Contents": None} | {"message": None} | {"content": None, "author": _}:
            pass
        case _:
            raise CorpusError(f"{place}: not a chat message in a known format. {_EXPECTED}")
    return None
