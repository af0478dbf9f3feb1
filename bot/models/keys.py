"""What the cache can hold."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Protocol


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
    """The messages of some channels as one source, or those of one author in them."""

    guild_id: int
    channel_ids: frozenset[int]
    author_id: int | None = None


SourceKey = Shared | Uploaded | History


class Sized(Protocol):
    @property
    def nbytes(self) -> int: ...


class Resource[S: Sized](Hashable, Protocol):
    """The key of anything else that counts against the budget, such as a language's word list."""

    @property
    def peak_bytes(self) -> int:
        """The most memory that `load` needs. It must be quick to find."""

    def load(self) -> S:
        """Runs in a worker thread."""


Key = SourceKey | Resource[Sized]
