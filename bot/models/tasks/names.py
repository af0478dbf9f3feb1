"""Inventing names, in plain text."""

from random import Random

from bot.models.snapshot import Snapshot
from markov import invent_names


def names(snapshot: Snapshot, *, count: int, start: str, rng: Random) -> list[str]:
    snapshot.require_text()
    (source,) = snapshot.sources
    invented = invent_names(
        source,
        count=count,
        start=snapshot.encode_unblocked(start),
        blocklist=snapshot.blocklist,
        rng=rng,
    )
    # Two innocent names, one above the other, can make a blocked phrase.
    shown: list[str] = []
    for name in invented:
        if not snapshot.blocklist.find("\n".join([*shown, name])):
            shown.append(name)
    return list(map(snapshot.codec.decode, shown))
