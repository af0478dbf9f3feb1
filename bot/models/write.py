"""Writing, in plain text."""

from dataclasses import dataclass
from random import Random

from bot.models.errors import ModelError
from bot.models.snapshot import Snapshot
from markov.writing.compose import compose, compose_reply, suitable_order


@dataclass(eq=False)
class StartTooLongError(ModelError):
    length: int


@dataclass(frozen=True, kw_only=True)
class WriteOptions:
    k: int | None = None
    length: int | None = None
    temperature: float = 1.0
    words: bool = False
    start: str = ""
    after: str = ""


@dataclass(frozen=True)
class Written:
    text: str
    k: int


def write(snapshot: Snapshot, *, options: WriteOptions, seed: int) -> Written:
    """From the first source, blended with the second if there is one."""
    snapshot.require_text()
    start = snapshot.encode_unblocked(options.start)
    if options.length is not None and options.length < len(start):
        raise StartTooLongError(len(start))
    source, *others = snapshot.sources
    k = min(map(suitable_order, snapshot.sources)) if options.k is None else options.k
    text = compose(
        source,
        k=k,
        length=options.length,
        start=start,
        after=snapshot.codec.encode(options.after),
        blend=others[0] if others else None,
        temperature=options.temperature,
        words=options.words,
        blocklist=snapshot.blocklist,
        rng=Random(seed),
    )
    return Written(snapshot.codec.decode(text), k)


def write_reply(snapshot: Snapshot, *, said: str) -> str:
    snapshot.require_text()
    (source,) = snapshot.sources
    heard, k = snapshot.codec.encode(said), suitable_order(source)
    return snapshot.codec.decode(compose_reply(source, heard, k=k, blocklist=snapshot.blocklist))
