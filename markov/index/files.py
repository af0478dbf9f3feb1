"""Saved indexes: a header, the sorted positions, and the text. docs/library.md has the format."""

import mmap
import os
from os import PathLike
from pathlib import Path
from struct import Struct

from markov.checkpoints import checkpoint
from markov.index.grouping import chunks
from markov.index.ring import text_length
from markov.index.suffixes import SORT_DEPTH, SuffixArray

_MAGIC = b"\x89MARKOV\n"
_VERSION = 1

_HEADER = Struct("=8sHHIQQ")
"""The magic, a byte order mark, the version, the kind, the text's length and the ring's bytes."""

_BYTE_ORDER_MARK = 0xFEFF
_KINDS = ("TextIndex", "MessageIndex")
_WRITTEN_AT_ONCE = 1 << 18

StrPath = str | PathLike[str]


class IndexFileError(ValueError):
    """A file is not a whole saved index that this version can read. The message names it."""


def is_saved_index(path: Path) -> bool:
    """Whether `path` is a file that begins as a saved index does. A pipe is left unread."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_MAGIC)) == _MAGIC


def save(suffixes: SuffixArray, path: StrPath, *, kind: str) -> None:
    """Sort the array and write it. `path` is replaced in one step, or not at all."""
    suffixes.sort()
    path = Path(path)
    partial = path.with_name(f".{os.urandom(8).hex()}.partial")
    try:
        with partial.open("xb") as file:
            file.seek(_HEADER.size)
            # Other threads may be sorting deeper, and a position must not move between chunks.
            with suffixes.locked():
                file.writelines(chunks(suffixes.positions, 0, suffixes.length, _WRITTEN_AT_ONCE))
            ring, ring_bytes = suffixes.ring, 0
            for start in range(0, len(ring), _WRITTEN_AT_ONCE):
                checkpoint()
                piece = ring[start : start + _WRITTEN_AT_ONCE]
                ring_bytes += file.write(piece.encode("utf-8", "surrogatepass"))
            file.seek(0)
            fields = _BYTE_ORDER_MARK, _VERSION, _KINDS.index(kind), suffixes.length, ring_bytes
            file.write(_HEADER.pack(_MAGIC, *fields))
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def load(path: StrPath, *, kind: str) -> SuffixArray:
    with Path(path).open("rb") as file:
        length, ring_bytes = _read_header(file.read(_HEADER.size), path, kind)
        ring_start = _HEADER.size + 4 * length
        size, expected = os.fstat(file.fileno()).st_size, ring_start + ring_bytes
        if size != expected:
            fault = "is cut short" if size < expected else "is damaged"
            raise IndexFileError(f"{path} {fault}: it has {size:,} bytes, not {expected:,}")
        # Copy-on-write, since a very long context sorts a few positions deeper.
        data = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))
    try:
        ring = str(data[ring_start:], "utf-8", "surrogatepass")
    except UnicodeDecodeError:
        raise IndexFileError(f"{path} is damaged: its text is not UTF-8") from None
    if text_length(ring) != length:
        raise IndexFileError(f"{path} is damaged: its text has the wrong length")
    return SuffixArray(ring, data[_HEADER.size : ring_start].cast("I"), SORT_DEPTH)


def _read_header(header: bytes, path: StrPath, kind: str) -> tuple[int, int]:
    if not header or not _MAGIC.startswith(header[: len(_MAGIC)]):
        raise IndexFileError(f"{path} is not a saved index")
    if len(header) < _HEADER.size:
        raise IndexFileError(f"{path} is cut short: it ends inside its header")
    _, mark, version, saved_kind, length, ring_bytes = _HEADER.unpack(header)
    if mark != _BYTE_ORDER_MARK:
        raise IndexFileError(f"{path} was saved on a machine of another byte order")
    if version > _VERSION:
        raise IndexFileError(
            f"{path} was saved by a newer version of markov, in format {version}; "
            f"this one reads format {_VERSION}"
        )
    if version != _VERSION or saved_kind >= len(_KINDS):
        raise IndexFileError(f"{path} is damaged: its header makes no sense")
    if _KINDS[saved_kind] != kind:
        raise IndexFileError(f"{path} holds a {_KINDS[saved_kind]}, not a {kind}")
    return length, ring_bytes
