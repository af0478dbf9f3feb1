"""The texts that the writers are measured on."""

import re
from pathlib import Path

import corpora
from bot.learning.filter import learnable
from corpora.exports import Text, read_document

# The Ubuntu IRC logs have ids for nicknames, and tags for what was taken out.
_NICKNAME = re.compile(r"\bu\d{4,}\b[:,]?")
_PLACEHOLDER = re.compile(r"<\w+>")


def read_chat(path: Path, *, skip: int = 0) -> list[str]:
    """What the bot would learn from lines of `speaker<TAB>text`, after the first `skip`."""
    lines = path.read_text(encoding="utf-8").split("\n")[skip:]
    texts = [_NICKNAME.sub("", line.partition("\t")[2]).strip() for line in lines]
    return [kept for text in texts if not _PLACEHOLDER.search(text) and (kept := learnable(text))]


def read_prose(name: str) -> str:
    """A named corpus, or a file as the bot would prepare it."""
    if not Path(name).suffix:
        return corpora.Catalog().read(name)
    with Path(name).open("rb") as file:
        document = read_document(file, name)
        if not isinstance(document, Text):
            raise corpora.CorpusError(f"{name} is a chat, not prose")
        return "".join(document.pieces)


def stretches(messages: list[str], size: int, most: int) -> list[list[str]]:
    """Up to `most` runs of `size` messages, evenly spaced and with none in common."""
    count = min(most, len(messages) // size)
    starts = [number * (len(messages) // count) for number in range(count)]
    return [messages[start : start + size] for start in starts]
