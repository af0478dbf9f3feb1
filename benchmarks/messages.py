"""The texts that word models are tried on, with those for fitting kept apart from the rest."""

import re
from pathlib import Path
from random import Random

import corpora

_FOLDER = Path(__file__).parent / "samples"
_NICK_OR_LINK = re.compile(r"\bu\d+\b|https?:|www\.|<unconvertable>")
_SHORTEST, _LONGEST = 16, 89
_WINDOW = 80


# Every fifth everyday sentence, and these messages of the chat, are for fitting alone.
_FITTING_STRIDE = 5
FITTING_CHAT = slice(130_000, 160_000)
FITTING_CHANNEL = slice(110_000, 130_000)
TESTING_CHAT = slice(-10_000, None)


def everyday(path: Path, *, fitting: bool) -> list[str]:
    numbered = enumerate(lines_of(path))
    return shuffled([line for n, line in numbered if (n % _FITTING_STRIDE == 0) == fitting])


def model_written(name: str) -> list[str]:
    """The messages of one of the files in `samples`, without their language codes."""
    return [line.rpartition("\t")[2] for line in lines_of(_FOLDER / name)]


def lines_of(path: Path) -> list[str]:
    return corpora.read_text(path.read_bytes(), path.name).strip("\n").split("\n")


def chat_of(path: Path) -> list[str]:
    """The messages of a file of speaker<TAB>message."""
    return [line.partition("\t")[2] for line in lines_of(path)]


def plain(messages: list[str]) -> list[str]:
    """Those of ordinary length that have no nick or link, shuffled."""
    kept = [m for m in messages if _SHORTEST <= len(m) <= _LONGEST and not _NICK_OR_LINK.search(m)]
    return shuffled(kept)


def passages(path: Path) -> list[str]:
    """A book in runs of whole words of up to 80 characters, on one line each, shuffled."""
    text = " ".join(corpora.read_text(path.read_bytes(), path.name).split())
    return shuffled(re.findall(rf"(\S.{{0,{_WINDOW - 2}}}\S) ", text))


def shuffled(texts: list[str]) -> list[str]:
    return Random(0).sample(texts, len(texts))
