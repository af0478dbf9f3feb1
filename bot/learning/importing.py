"""Turning a manager's or operator's file into a corpus."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import BinaryIO

from bot.chat import Message
from bot.learning.filter import MessageFilter, Verdict
from bot.reply import counted
from bot.storage.guilds import GuildSettings
from bot.storage.uploads import Upload
from corpora import CorpusError
from corpora.exports import read_file


@dataclass(frozen=True)
class Imported:
    upload: Upload
    summary: str


def import_file(
    stream: BinaryIO, name: str, guild: GuildSettings, most_characters: int
) -> Imported:
    too_large = CorpusError(
        f"{name} holds more than {most_characters:,} characters of text, which is all that "
        "MARKOV_MEMORY_MB leaves room for. Use a shorter file, or have that setting raised."
    )
    content = read_file(stream, name)
    if isinstance(content, str):
        if len(content) > most_characters:
            raise too_large
        return Imported(Upload({None: content}, is_chat=False), counted(len(content), "character"))

    message_filter, tally, characters = MessageFilter(), Counter[Verdict](), 0
    lines: defaultdict[int | None, list[str]] = defaultdict(list)
    for author_id, raw in content:
        # Id 0 is older than any opt-out, so a member who ever opted out stays out.
        verdict, text = message_filter.judge(Message(0, author_id or 0, raw), guild, 0)
        tally[verdict] += 1
        if verdict is Verdict.LEARNED:
            lines[author_id].append(text + "\n")
            characters += len(text) + 1
            if characters > most_characters:
                raise too_large
    if not lines:
        raise CorpusError(f"{name} has no message with text that can be learned.")
    learned = tally[Verdict.LEARNED]
    return Imported(
        Upload({author: "".join(own) for author, own in lines.items()}, is_chat=True),
        f"{counted(learned, 'message')}, {tally.total() - learned:,} skipped",
    )
