"""What a file gives, whatever its format."""

from collections.abc import Iterator
from typing import NamedTuple


class ExportedMessage(NamedTuple):
    """`author_id` is a Discord id, or None where the format has none. `text` keeps its markup."""

    author_id: int | None
    text: str


class Chat(NamedTuple):
    kind: str
    """What the file was taken for, such as "a WhatsApp chat"."""
    messages: Iterator[ExportedMessage]
    left_out: set[str]
    """The kinds of thing left out, such as "notices". Complete once all has been read."""


class Text(NamedTuple):
    """Running text, in short pieces. `kind` and `left_out` are as in Chat."""

    kind: str
    pieces: Iterator[str]
    left_out: set[str]


Document = Chat | Text
