"""Turning a manager's or operator's file into a corpus."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import BinaryIO

from bot.chat import Message
from bot.learning.filter import MessageFilter, Verdict
from bot.reply import counted
from bot.storage.guilds import GuildSettings
from bot.storage.uploads import Upload
from corpora import MAX_FILE_BYTES, Catalog, CorpusError
from corpora.exports import Chat, Text, read_document
from markov.checkpoints import checkpoint

_CHUNK_LENGTH = 500_000
# Each author costs memory, and no real export spends fewer bytes than this on one.
_FILE_BYTES_PER_AUTHOR = 60
_MOST_AUTHORS_OF_ANY_FILE = 1000
_SKIPS = {
    Verdict.OPTED_OUT: "messages of members who opted out",
    Verdict.COMMAND: "bots' commands",
    Verdict.SECRET: "messages with a password or phone number",
    Verdict.REPEAT: "repeats",
}


@dataclass(frozen=True)
class Imported:
    upload: Upload
    summary: str
    """What the file was taken for, how much it gave and what was left out, in whole sentences."""


def memory_to_import(unpacked_bytes: int) -> int:
    """The most bytes that `import_file` takes, besides the file itself."""
    # The text is held in pieces and then whole, at 4 bytes a character if emoji widen it.
    text = 8 * unpacked_bytes
    # The memory of copies, one record of JSON, or an archive's list of files.
    working = min(30 * unpacked_bytes, 24 * 2**20)
    return text + working + 2**18


def import_file(
    stream: BinaryIO,
    name: str,
    guild: GuildSettings,
    *,
    on_text: Callable[[str], object],
    raw: bool = False,
    most_unpacked: int = MAX_FILE_BYTES,
) -> Imported:
    """`on_text` is shown each piece that is kept, and may raise to refuse a text too large."""
    document = read_document(
        stream, name, raw=raw, most_unpacked=most_unpacked, checkpoint=checkpoint
    )
    if isinstance(document, Text):
        pieces = []
        for piece in document.pieces:
            on_text(piece)
            pieces.append(piece)
        text = "".join(pieces)
        amount = counted(len(text), "character")
        return Imported(Upload({None: text}, is_chat=False), _summary(document, amount))

    tally = Counter[Verdict]()
    # As UTF-8, since a list of short strings would take several times the file's size.
    encoded: defaultdict[int | None, bytearray] = defaultdict(bytearray)
    for author_id, line in _learned(document, name, guild, tally):
        on_text(line)
        encoded[author_id] += line.encode()
        excess = len(encoded) - _MOST_AUTHORS_OF_ANY_FILE
        if excess > 0 and excess > stream.tell() // _FILE_BYTES_PER_AUTHOR:
            raise CorpusError(f"{name} has too many authors for its size. Export it again as JSON.")
    by_author = {}
    for author_id in list(encoded):
        checkpoint()
        by_author[author_id] = encoded.pop(author_id).decode()
    learned = tally[Verdict.LEARNED]
    amount = counted(learned, "message")
    if skipped := tally.total() - learned:
        amount += f", {skipped:,} skipped"
    return Imported(Upload(by_author, is_chat=True), _summary(document, amount))


def read_shared(catalog: Catalog, name: str) -> Iterator[tuple[bool, str]]:
    """Whether a corpus of the catalog is a chat, with each chunk of what an upload of it holds."""
    with catalog.open(name, checkpoint=checkpoint) as document:
        if isinstance(document, Text):
            pieces = document.pieces
        else:
            pieces = (line for _, line in _learned(document, name, GuildSettings(), Counter()))
        for chunk in _chunks(pieces):
            yield isinstance(document, Chat), chunk


def _learned(
    chat: Chat, name: str, guild: GuildSettings, tally: Counter[Verdict]
) -> Iterator[tuple[int | None, str]]:
    """Each message that passes the filter, as a line."""
    message_filter = MessageFilter()
    for author_id, raw in chat.messages:
        checkpoint()
        # Id 0 is older than any opt-out, so a member who ever opted out stays out.
        verdict, text = message_filter.judge(Message(0, author_id or 0, raw), guild, 0)
        tally[verdict] += 1
        if verdict is Verdict.LEARNED:
            yield author_id, text + "\n"
        elif verdict in _SKIPS:
            chat.left_out.add(_SKIPS[verdict])
    if not tally[Verdict.LEARNED]:
        raise CorpusError(f"{name} has no message with text that can be learned.")


def _chunks(pieces: Iterable[str]) -> Iterator[str]:
    waiting, length = [], 0
    for piece in pieces:
        waiting.append(piece)
        length += len(piece)
        if length >= _CHUNK_LENGTH:
            yield "".join(waiting)
            waiting, length = [], 0
    if length:
        yield "".join(waiting)


def _summary(document: Chat | Text, amount: str) -> str:
    left_out = f" Left out: {'; '.join(sorted(document.left_out))}." if document.left_out else ""
    return f"Read as {document.kind}: {amount}.{left_out}"
