"""DiscordChatExporter's JSON."""

from collections.abc import Iterator

from corpora.exports.discord_markup import ReferenceRemover, parse_author_id
from corpora.exports.document import Chat, ExportedMessage
from corpora.exports.json_file import JsonFile

_KEYS = frozenset(
    ("type", "content", "author", "mentions", "id", "isBot", "name", "nickname", "roles")
)
# The other types carry filler such as "Joined the server."
_WRITTEN_TYPES = ("default", "reply")


def read(file: JsonFile) -> Chat | None:
    match file.first_record:
        case {"content": _, "author": _}:
            left_out: set[str] = set()
            return Chat("a DiscordChatExporter export", _messages(file, left_out), left_out)
    return None


def _messages(file: JsonFile, left_out: set[str]) -> Iterator[ExportedMessage]:
    references = ReferenceRemover(left_out, file.checkpoint)
    for number, record in file.records(_KEYS):
        match record:
            case {"type": str(kind), "content": str(text), "author": {"id": id_} as author, **rest}:
                _add_names(references, [author, rest.get("mentions")])
                if kind.strip().lower() not in _WRITTEN_TYPES:
                    left_out.add("notices")
                elif author.get("isBot"):
                    left_out.add("bots' messages")
                else:
                    author_id = parse_author_id(id_, f"{file.name}, message {number}")
                    yield ExportedMessage(author_id, references.remove(text))
            case {"content": None, "author": _}:
                pass
            case _:
                raise file.unknown_record(number)


def _add_names(references: ReferenceRemover, value: object) -> None:
    """The names of the members in `value`, and of their roles."""
    if isinstance(value, list):
        for item in value:
            _add_names(references, item)
    elif isinstance(value, dict):
        references.add_name(value.get("name"))
        references.add_name(value.get("nickname"))
        _add_names(references, value.get("roles"))
