"""What generating and restoring need to know about a body of text."""

from collections.abc import Mapping
from typing import Protocol

BOUNDARY = "\0"
"""Stands before and after each message in a source of messages."""


class Source(Protocol):
    """Counts of what follows what. Any number of threads may read a source at once."""

    @property
    def boundary(self) -> str:
        """`BOUNDARY` for a source of messages, and "" for running text.

        A context may begin with the boundary, and the boundary may be a follower.
        No context spans one.
        """

    def __len__(self) -> int:
        """The number of characters, one boundary a message included."""

    def count(self, context: str) -> int:
        """How often `context` occurs, overlaps included."""

    def followers(self, context: str) -> Mapping[str, int]:
        """How often each character follows `context`; empty if it never occurs."""
