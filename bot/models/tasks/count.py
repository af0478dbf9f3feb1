"""Counting, in plain text and in whole characters."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from bot.models.errors import ModelError
from bot.models.snapshot import Snapshot
from markov import Source
from markov.checkpoints import checkpoint
from markov.text import characters, is_character_boundary

# Stacked marks make every letter a different character. This bounds the search among them.
_MOST_LOOKUPS = 20_000


class NotOneCharacterError(ModelError):
    pass


@dataclass(frozen=True)
class Counts:
    k: int
    total: int
    followers: Mapping[str, int]
    """The commonest first. Any that would complete a blocked word is left out."""
    others: tuple[int, int]
    """How many different followers are left out, and how often they occur in all."""
    of_follower: int


def count(snapshot: Snapshot, *, kgram: str, follower: str | None, most: int) -> Counts:
    """The count of `kgram`, of the `most` commonest characters after it, and of `follower`."""
    (source,), codec = snapshot.sources, snapshot.codec
    if follower is not None and len(characters(codec.encode(follower))) != 1:
        raise NotOneCharacterError
    snapshot.encode_unblocked(kgram + (follower or ""))
    shown, wanted = snapshot.encode_unblocked(kgram), snapshot.encode_unblocked(follower or "")
    # To a reader, a message begins and ends with a line break.
    edge = source.boundary or "\n"
    context = shown.replace("\n", edge)
    total = source.count(context) - sum(_extensions(source, context).values())
    counts = _whole_followers(source, context)
    listed: dict[str, int] = {}
    for char, times in sorted(
        counts.items(), key=lambda row: (-row[1], row[0].replace(edge, "\n"))
    ):
        if len(listed) == most:
            break
        if not (snapshot.blocklist.find(shown + char) or snapshot.blocklist.find(char)):
            listed[codec.decode(char.replace(edge, "\n"))] = times
    others = len(counts) - len(listed), counts.total() - sum(listed.values())
    of_follower = _count_after(source, context, wanted.replace("\n", edge)) if wanted else 0
    return Counts(len(context), total, listed, others, of_follower)


def _whole_followers(source: Source, context: str) -> Counter[str]:
    counts = Counter(source.followers(context))
    for joined in _extensions(source, context):
        del counts[joined]
    unfinished = [char for char, _ in reversed(counts.most_common())]
    for _ in range(_MOST_LOOKUPS):
        if not unfinished:
            break
        checkpoint()
        char = unfinished.pop()
        for extension, times in _extensions(source, context + char).items():
            counts[char] -= times
            counts[char + extension] = times
            unfinished.append(char + extension)
    return +counts


def _count_after(source: Source, context: str, char: str) -> int:
    text = context + char
    if not is_character_boundary(text, len(context)):
        return 0
    return source.count(text) - sum(_extensions(source, text).values())


def _extensions(source: Source, text: str) -> dict[str, int]:
    """The followers of `text` that are part of its last character."""
    return {
        char: times
        for char, times in source.followers(text).items()
        if not is_character_boundary(text + char, len(text))
    }
