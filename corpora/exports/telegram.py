"""Telegram Desktop's `result.json` of one chat."""

from collections.abc import Iterator

from corpora.exports.document import Chat, ExportedMessage
from corpora.exports.json_file import JsonFile

_KEYS = frozenset(("type", "text", "via_bot"))
_UNWANTED_PARTS = {
    "mention": "mentions",
    "mention_name": "mentions",
    "link": "links",
    "email": "links",
    "phone": "phone and card numbers",
    "bank_card": "phone and card numbers",
    "spoiler": "spoilers",
    "pre": "code blocks",
}


def read(file: JsonFile) -> Chat | None:
    match file.first_record:
        case {"type": str(), "text": _}:
            left_out = {"senders", "times"}
            return Chat("a Telegram chat", _messages(file, left_out), left_out)
    return None


def _messages(file: JsonFile, left_out: set[str]) -> Iterator[ExportedMessage]:
    for number, record in file.records(_KEYS):
        match record:
            case {"via_bot": str()} | {"text": [{"type": "bot_command"}, *_]}:
                left_out.add("bots' commands")
            case {"type": str(kind)} if kind.strip().lower() != "message":
                left_out.add("notices")
            case {"text": str(text)}:
                yield ExportedMessage(None, text)
            case {"text": list(parts)}:
                yield ExportedMessage(None, "".join(_words(p, left_out) for p in parts).strip())
            case {"type": str()}:
                pass
            case _:
                raise file.unknown_record(number)


def _words(part: object, left_out: set[str]) -> str:
    match part:
        case {"type": str(kind)} if kind in _UNWANTED_PARTS:
            left_out.add(_UNWANTED_PARTS[kind])
        case str(text) | {"text": str(text)}:
            return text
    return ""
