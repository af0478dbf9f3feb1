"""The kinds of text that a model can be built from."""

from collections.abc import Hashable
from dataclasses import dataclass


@dataclass(frozen=True)
class Shared:
    """A bundled corpus, or one of the operator's files."""

    name: str
    version: Hashable


@dataclass(frozen=True)
class Uploaded:
    guild_id: int
    name: str


@dataclass(frozen=True)
class History:
    guild_id: int
    channel_id: int
    author_id: int | None = None


Key = Shared | Uploaded | History
