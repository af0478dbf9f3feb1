"""How much a source holds."""

from dataclasses import dataclass

from bot.models.snapshot import Snapshot


@dataclass(frozen=True)
class SourceSize:
    characters: int
    messages: int
    is_whole: bool


def measure(snapshot: Snapshot) -> SourceSize:
    (source,) = snapshot.sources
    messages = source.count(source.boundary) if source.boundary else 0
    return SourceSize(len(source) - messages, messages, snapshot.is_whole)
