"""The ZIP that a phone makes of a WhatsApp chat. Only the chat's text is ever unpacked."""

from collections.abc import Iterator
from contextlib import contextmanager
lazy import struct
lazy import zipfile
lazy import zlib

from corpora.errors import CorpusError
from corpora.exports import whatsapp
from corpora.exports.document import Chat, ExportedMessage
from corpora.text import ZIP_REFUSAL, TextFile

_ENTRY_SIGNATURE = b"PK\x01\x02"
_ENCRYPTED = 1
_MOST_ENTRIES = 10_000
# A larger archive may list more, since each photo in it is far larger than this.
_BYTES_PER_ENTRY = 10_000
_UNPACK_IT = "Unpack it, and use the .txt file inside."


def read(file: TextFile, *, most_unpacked: int) -> Chat:
    # zipfile lists all entries at once, whatever their number is claimed to be.
    entries = sum(block.count(_ENTRY_SIGNATURE) for block in file.blocks())
    if entries > max(_MOST_ENTRIES, file.size // _BYTES_PER_ENTRY):
        raise CorpusError(f"{file.name} holds too many files. Export the chat without media.")
    with _refusing_damage(file.name):
        archive = zipfile.ZipFile(file.stream)
        texts = [entry for entry in archive.infolist() if _rank(entry.filename)]
        if not texts:
            raise CorpusError(f"{file.name} {ZIP_REFUSAL}")
        entry = max(texts, key=lambda entry: _rank(entry.filename))
        # zipfile stops at the claimed size, except that it unpacks other methods without bound.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise CorpusError(f"{file.name} is compressed in an unusual way. {_UNPACK_IT}")
        if entry.flag_bits & _ENCRYPTED:
            raise CorpusError(f"{file.name} needs a password. {_UNPACK_IT}")
        if entry.file_size > most_unpacked:
            raise CorpusError(
                f"{file.name} unpacks to {entry.file_size:,} bytes, and the limit is "
                f"{most_unpacked:,}. Unpack it, and use a part of the .txt file inside."
            )
        unpacked = archive.open(entry)
        chat = whatsapp.read(
            TextFile(unpacked, file.name, size=entry.file_size, checkpoint=file.checkpoint)
        )
    if chat is None:
        raise CorpusError(f"{file.name} {ZIP_REFUSAL}")
    return chat._replace(messages=_unpacked(chat.messages, file.name))


def _rank(path: str) -> int:
    """How likely a file is to be the chat, and not a document that was sent in it."""
    name = path.lower().rpartition("/")[2]
    if name.startswith(".") or not name.endswith(".txt"):
        return 0
    return 3 if name == "_chat.txt" else 2 if "whatsapp" in name else 1


def _unpacked(messages: Iterator[ExportedMessage], name: str) -> Iterator[ExportedMessage]:
    with _refusing_damage(name):
        yield from messages


@contextmanager
def _refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    except (
        zipfile.BadZipFile,
        zlib.error,
        struct.error,
        EOFError,
        NotImplementedError,
        OverflowError,
        ValueError,
    ) as error:
        raise CorpusError(f"{name} is a damaged ZIP archive. Export the chat again.") from error
