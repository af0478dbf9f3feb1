"""The one reader that turns a file's bytes into text."""

import codecs
import io
from collections.abc import Iterator
from typing import IO

lazy import chardet

from corpora.errors import CorpusError
from corpora.normalization import Checkpoint, no_checkpoint, normalize_pieces

MAX_FILE_BYTES = 250_000_000
ZIP_SIGNATURE = b"PK\x03\x04"
ZIP_REFUSAL = (
    "is an office document, or a ZIP archive with no WhatsApp chat in it. Save a document as a "
    "UTF-8 .txt file; from Discord's data package, take a single messages.json."
)

_BLOCK_BYTES = 2**14
_SAMPLE_BYTES = 2**20
_SAVE_AS_TEXT = "Save its text as a UTF-8 .txt file."
_EXPORT_JSON = "If it is a chat export, export it again as JSON."
_UNSUPPORTED_BYTES = {
    b"%PDF-": f"is a PDF. {_SAVE_AS_TEXT}",
    ZIP_SIGNATURE: ZIP_REFUSAL,
    b"{\\rtf": f"is a rich text document. {_SAVE_AS_TEXT}",
}
_UNSUPPORTED_TEXT = {
    ("<!doctype html", "<html"): f"is a web page. {_SAVE_AS_TEXT} {_EXPORT_JSON}",
    ("=" * 62 + "\nguild:",): (
        "is a chat export in TXT, where messages cannot be told from names and dates. "
        "Export the channel again as JSON."
    ),
}


def read_text(data: bytes, name: str) -> str:
    """The text in `data`, as `normalize_text` leaves it and with no byte order mark.

    Nothing else is changed. Raises CorpusError, which calls the file `name`, if it is blank,
    binary, of an unsupported format or over MAX_FILE_BYTES.
    """
    return "".join(TextFile(io.BytesIO(data), name, size=len(data)).pieces())


def check_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise CorpusError(f"{name} is over {MAX_FILE_BYTES // 10**6} MB. Split it into parts.")


class TextFile:
    """The `size` bytes from where a seekable stream stands.

    They are read a block at a time, with a checkpoint before each, so that no step is long and
    none holds the whole file. Each reading starts over, and ends the one before it.
    """

    def __init__(
        self, stream: IO[bytes], name: str, *, size: int, checkpoint: Checkpoint = no_checkpoint
    ) -> None:
        self.stream, self.name, self.size, self.checkpoint = stream, name, size, checkpoint
        self._start = stream.tell()
        self._encoding: str | None = None
        self.first_block = next(self.blocks(), b"")

    def blocks(self) -> Iterator[bytes]:
        self.stream.seek(self._start)
        while block := self.stream.read(_BLOCK_BYTES):
            self.checkpoint()
            yield block

    def pieces(self) -> Iterator[str]:
        """The text that `read_text` gives, in short pieces."""
        is_blank = True
        for piece in normalize_pieces(self._decoded(), self.checkpoint):
            if is_blank and piece.strip():
                is_blank = False
                self._check_opening(piece.lstrip().lower())
            yield piece
        if is_blank:
            raise CorpusError(f"{self.name} is empty. It needs some text.")

    def lines(self) -> Iterator[str]:
        """Each line with a line end. A very long one comes in parts, cut after a space."""
        unfinished = ""
        for piece in self.pieces():
            *lines, unfinished = (unfinished + piece).split("\n")
            for line in lines:
                yield line + "\n"
            if len(unfinished) > 2 * _BLOCK_BYTES:
                cut = unfinished.rfind(" ", _BLOCK_BYTES) + 1 or len(unfinished)
                yield unfinished[:cut]
                unfinished = unfinished[cut:]
        if unfinished:
            yield unfinished + "\n"

    @property
    def opening(self) -> str:
        """The first few thousand characters, by which a format is recognised."""
        return next(self.pieces())

    def _check_opening(self, opening: str) -> None:
        for openings, refusal in _UNSUPPORTED_TEXT.items():
            if opening.startswith(openings):
                raise CorpusError(f"{self.name} {refusal}")

    def _decoded(self) -> Iterator[str]:
        check_size(self.size, self.name)
        for signature, refusal in _UNSUPPORTED_BYTES.items():
            if self.first_block.startswith(signature):
                raise CorpusError(f"{self.name} {refusal}")
        self._encoding = self._encoding or self._detect_encoding()
        if self._encoding is None:
            raise CorpusError(f"{self.name} is a binary file, not text. {_SAVE_AS_TEXT}")
        try:
            for piece in codecs.iterdecode(self.blocks(), self._encoding):
                if "\0" in piece:
                    raise CorpusError(
                        f"{self.name} holds NUL bytes, so it is binary or damaged. {_SAVE_AS_TEXT}"
                    )
                yield piece
        except UnicodeError as error:
            raise CorpusError(
                f"{self.name} is cut short or mixes encodings. {_SAVE_AS_TEXT}"
            ) from error

    def _detect_encoding(self) -> str | None:
        return chardet.detect(
            self._sample(),
            encoding_era=chardet.EncodingEra.MODERN_WEB,
            max_bytes=_SAMPLE_BYTES,
            prefer_superset=True,
        )["encoding"]

    def _sample(self) -> bytes:
        """The file from its first block that is not ASCII, which may come after megabytes.

        It runs past _SAMPLE_BYTES where the file does, which tells chardet that the end is cut.
        """
        sample = bytearray()
        for block in self.blocks():
            if sample or not block.isascii():
                sample += block
            if len(sample) > _SAMPLE_BYTES:
                break
        return bytes(sample) or self.first_block
