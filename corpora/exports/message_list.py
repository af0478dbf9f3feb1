"""A JSON list of messages with no authors: Discord's data package, or MarkBot's training file."""

from collections.abc import Iterator

from corpora.exports.document import Chat, ExportedMessage
from corpora.exports.json_file import JsonFile

_KINDS = {"Contents": "a channel from Discord's data package", "message": "a list of messages"}


def read(file: JsonFile) -> Chat | None:
    for key, kind in _KINDS.items():
        if isinstance(file.first_record, dict) and key in file.first_record:
            return Chat(kind, _messages(file), set())
    return None


def _messages(file: JsonFile) -> Iterator[ExportedMessage]:
    for number, record in file.records(frozenset(_KINDS)):
        match record:
            case {"Contents": str(text)} | {"message": str(text)}:
                yield ExportedMessage(None, text)
            case {"Contents": None} | {"message": None}:
                pass
            case _:
                raise file.unknown_record(number)
