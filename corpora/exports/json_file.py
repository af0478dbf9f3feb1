"""Streams the list of messages in a JSON export, one record at a time."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any
lazy import json

lazy import ijson

from corpora.errors import CorpusError
from corpora.text import TextFile

_Events = Iterator[tuple[str, Any]]

# An object, or a list of objects, in any Unicode encoding once its NUL bytes are dropped.
_OPENING = re.compile(rb'(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')
# Real exports nest about eight deep.
_MAX_DEPTH = 50
# The parser scans an unfinished string again with each block, which is quadratic.
_MAX_STRING_BYTES = 500_000
_MAX_KEPT_VALUES = 20_000
_STARTS, _ENDS = ("start_map", "start_array"), ("end_map", "end_array")
_TELLING_KEYS = frozenset(("type", "content", "author", "text", "date", "Contents", "message"))
_EXPECTED = (
    "DiscordChatExporter's JSON, a messages.json from Discord's data package, Telegram's "
    'result.json of one chat, or a list of {"message": "..."} would work.'
)


def is_json(file: TextFile) -> bool:
    opening = file.first_block.replace(b"\0", b"")
    return file.name.lower().endswith(".json") or bool(_OPENING.match(opening))


class JsonFile:
    """A top-level list of records, or one under the top-level key `messages`."""

    def __init__(self, file: TextFile) -> None:
        self.name, self.checkpoint, self._file = file.name, file.checkpoint, file
        for _, record in self.records(_TELLING_KEYS):
            self.first_record = record
            return
        raise CorpusError(f"{self.name} has no messages with text written by people.")

    def records(self, keys: frozenset[str]) -> Iterator[tuple[int, object]]:
        """Each record's number, and the record with only `keys` in its objects, at any depth."""
        number, events = 0, chain.from_iterable(self._events())
        try:
            self._find_list(events)
            for event, scalar in events:
                if event == "end_array":
                    break
                record = _RecordBuilder(events, keys).value(event, scalar)
                number += 1
                yield number, record
            # Reading to the end is what shows a file cut short, or two files joined.
            for _ in events:
                pass
        except UnicodeError as error:
            raise CorpusError(
                f"{self.name} is not Unicode, as JSON must be. "
                "Use the original file, or save it as UTF-8."
            ) from error
        except (ijson.JSONError, _TooLargeError) as error:
            # The parser's later lines quote the file, which may be private.
            reason = str(error).removeprefix("b'").replace("\\n", "\n").partition("\n")[0][:80]
            raise CorpusError(
                f"{self.name} is cut short or not valid JSON after {number:,} messages ({reason}). "
                "Export or copy it again."
            ) from error

    def unknown_record(self, number: int) -> CorpusError:
        return CorpusError(
            f"{self.name}, message {number}: not a chat message in a known format. {_EXPECTED}"
        )

    def _find_list(self, events: _Events) -> None:
        event, _ = next(events)
        if event == "start_map":
            for event, key in events:
                if event == "map_key":
                    event, _ = next(events)
                    if (key, event) == ("messages", "start_array"):
                        break
                    if key in ("chats", "personal_information"):
                        raise CorpusError(
                            f"{self.name} is a whole Telegram account, private chats included. "
                            'Open one chat, and choose "Export chat history" with JSON.'
                        )
                    _skip(event, events)
        if event != "start_array":
            raise CorpusError(f"{self.name} is JSON, but has no list of messages. {_EXPECTED}")

    def _events(self) -> Iterator[_Events]:
        """The parser's events, a block's worth at a time."""
        events = ijson.sendable_list()
        # Without `use_float`, a number of thousands of digits breaks ijson's C parser.
        parser = ijson.basic_parse_coro(events, use_float=True)
        encoding, unparsed = json.detect_encoding(self._file.first_block), 0
        for text in codecs.iterdecode(self._file.blocks(), encoding):
            parser.send(block := text.encode())
            unparsed = 0 if events else unparsed + len(block)
            if unparsed > _MAX_STRING_BYTES:
                raise _TooLargeError(f"a value is over {_MAX_STRING_BYTES // 1000} KB")
            yield events
            events.clear()
        parser.close()
        yield events


class _TooLargeError(Exception):
    """Valid JSON, perhaps, but nothing like a chat message."""


class _RecordBuilder:
    """`ijson.items` would do, but it keeps all, and its memory is quadratic in the nesting."""

    def __init__(self, events: _Events, keys: frozenset[str]) -> None:
        self._events, self._keys, self._kept = events, keys, 0

    def value(self, event: str, scalar: object, depth: int = 0) -> object:
        self._kept += 1
        if self._kept > _MAX_KEPT_VALUES:
            raise _TooLargeError("a message has too many parts")
        if event not in _STARTS:
            return scalar
        if depth > _MAX_DEPTH:
            raise _TooLargeError("nested too deeply")
        return self._object(depth + 1) if event == "start_map" else self._list(depth + 1)

    def _object(self, depth: int) -> dict[str, object]:
        events, fields = self._events, {}
        for event, key in events:
            if event == "end_map":
                break
            event, scalar = next(events)
            if key in self._keys:
                fields[key] = self.value(event, scalar, depth)
            elif event in _STARTS:
                _skip(event, events)
        return fields

    def _list(self, depth: int) -> list[object]:
        items = []
        for event, scalar in self._events:
            if event == "end_array":
                break
            items.append(self.value(event, scalar, depth))
        return items


def _skip(event: str, events: _Events) -> None:
    """Pass over the value that `event` opens."""
    depth = int(event in _STARTS)
    while depth:
        event, _ = next(events)
        if event in _STARTS:
            depth += 1
        elif event in _ENDS:
            depth -= 1
