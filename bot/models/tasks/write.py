"""Writing, in plain text."""

from dataclasses import dataclass
from random import Random

from bot.models.errors import ModelError
from bot.models.snapshot import Snapshot
from bot.models.tasks.english import english_trigrams
from markov import compose, compose_reply


@dataclass(eq=False)
class StartTooLongError(ModelError):
    length: int


@dataclass(frozen=True, kw_only=True)
class WriteOptions:
    """As `compose` takes them."""

    k: int | None = None
    length: int | None = None
    count: int | None = None
    temperature: float = 1.0
    words: bool | None = None
    start: str = ""
    after: str = ""


def write(snapshot: Snapshot, *, options: WriteOptions, seed: int) -> str:
    """From all of the snapshot's sources, each with an equal say."""
    snapshot.require_text()
    start = snapshot.encode_unblocked(options.start)
    if options.length is not None and options.length < len(start):
        raise StartTooLongError(len(start))
    text = compose(
        snapshot.sources,
        k=options.k,
        length=options.length,
        count=options.count,
        start=start,
        after=snapshot.codec.encode(options.after),
        temperature=options.temperature,
        words=options.words,
        blocklist=snapshot.blocklist,
        word_model=english_trigrams(),
        rng=Random(seed),
    )
    return snapshot.codec.decode(text)


def write_reply(
    snapshot: Snapshot, *, said: str, k: int | None, temperature: float, seed: int
) -> str:
    snapshot.require_text()
    (source,) = snapshot.sources
    text = compose_reply(
        source,
        snapshot.codec.encode(said),
        k=k,
        temperature=temperature,
        blocklist=snapshot.blocklist,
        word_model=english_trigrams(),
        rng=Random(seed),
    )
    return snapshot.codec.decode(text)
