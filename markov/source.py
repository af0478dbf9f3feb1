"""What generating and restoring need to know about a body of text."""

from collections.abc import Mapping
from random import Random
from typing import Protocol

BOUNDARY = "\0"
"""Stands before and after each message in a source of messages."""

_ENOUGH_PARAGRAPHS = 20
_OPENINGS = (("\n\n", ". ", "! ", "? ", ".\n", "!\n", "?\n", "。"), ("\n",), (" ",))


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


def require_source(source: object) -> None:
    if isinstance(source, str):
        raise TypeError(
            "expected a source, not a str: pass TextIndex(text), or MessageIndex(lines)"
        )


def longest_known(source: Source, context: str) -> Mapping[str, int]:
    """The followers of the longest ending of `context` that occurs in the source."""
    if followers := source.followers(context):
        return followers
    # Whatever occurs, its endings occur too, so the longest can be found by halving.
    unknown, known = 0, len(context)
    while known - unknown > 1:
        middle = (unknown + known) // 2
        if source.count(context[middle:]):
            known = middle
        else:
            unknown = middle
    return source.followers(context[known:])


def opening(source: Source, rng: Random) -> str:
    """A context that a message, paragraph, sentence or line follows; "" if there is none."""
    if source.boundary:
        return source.boundary
    if source.count("\n\n") >= _ENOUGH_PARAGRAPHS:
        return "\n\n"
    for marks in _OPENINGS:
        counts = [source.count(mark) for mark in marks]
        if any(counts):
            return rng.choices(marks, counts)[0]
    return ""
