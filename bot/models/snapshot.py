"""What a worker thread is given to answer one request."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from bot.models.emoji import Codec
from bot.models.errors import BlockedWordError, EmptySourceError
from bot.models.keys import Resource, Sized
from markov import Blocklist, Source


@dataclass(frozen=True)
class Snapshot:
    """Sources that do not change, and the server's blocklist.

    Both are in the codec's symbols. Only this package uses the codec: `write`, `repair` and
    `count` take and give plain text.
    """

    sources: Sequence[Source]
    codec: Codec
    blocklist: Blocklist
    is_whole: bool
    """False if a history was too large, and holds only its newest messages."""
    _held: Callable[[Resource[Any]], Any]

    def require[S: Sized](self, key: Resource[S]) -> S:
        """A resource from the cache. If it is not there, it is loaded and the work starts again."""
        resource: S = self._held(key)
        return resource

    def require_text(self) -> None:
        for position, source in enumerate(self.sources):
            if not len(source):
                raise EmptySourceError(position)

    def encode_unblocked(self, text: str) -> str:
        """For what a member typed, which the bot echoes: that must not be a way round the list."""
        encoded = self.codec.encode(text)
        if self.blocklist.find(encoded):
            raise BlockedWordError
        return encoded
