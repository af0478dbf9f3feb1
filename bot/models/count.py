"""Counting, in plain text."""

from collections.abc import Mapping
from dataclasses import dataclass

from bot.models.errors import ModelError
from bot.models.snapshot import Snapshot


class NotOneCharacterError(ModelError):
    pass


@dataclass(frozen=True)
class Counts:
    k: int
    total: int
    followers: Mapping[str, int]


def count(snapshot: Snapshot, *, kgram: str, follower: str | None) -> Counts:
    """`follower` is only checked: it must be one character, and complete no blocked word."""
    (source,) = snapshot.sources
    if follower is not None and len(snapshot.codec.encode(follower)) != 1:
        raise NotOneCharacterError
    snapshot.encode_unblocked(kgram + (follower or ""))
    # To a reader, a message begins and ends with a line break.
    edge = source.boundary or "\n"
    context = snapshot.codec.encode(kgram).replace("\n", edge)
    followers = {
        snapshot.codec.decode(char.replace(edge, "\n")): times
        for char, times in source.followers(context).items()
    }
    return Counts(len(context), source.count(context), followers)
