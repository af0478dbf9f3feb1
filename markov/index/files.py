"""Saved indexes: a header, the trie, the positions and the text. See docs/library.md."""

import mmap
import os
from itertools import accumulate, pairwise
from os import PathLike
from pathlib import Path
from struct import Struct

from markov.checkpoints import checkpoint
from markov.index.grouping import chunks
from markov.index.ring import text_length
from markov.index.suffixes import SORT_DEPTH, SuffixArray
from markov.index.trie import FlatTrie

_MAGIC = b"\x89MARKOV\n"
_VERSION = 1

_HEADER = Struct("=8sHHIQQQQ")
"""The magic, a byte order mark, the version, the kind, and the sizes that `load` names."""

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
    trie = suffixes.flat_trie()
    path = Path(path)
    partial = path.with_name(f".{os.urandom(8).hex()}.partial")
    try:
        with partial.open("xb") as file:
            file.seek(_HEADER.size)
            file.writelines(trie)
            # Other threads may be sorting deeper, and a position must not move between chunks.
            with suffixes.locked():
                file.writelines(chunks(suffixes.positions, 0, suffixes.length, _WRITTEN_AT_ONCE))
            ring, ring_bytes = suffixes.ring, 0
            for start in range(0, len(ring), _WRITTEN_AT_ONCE):
                checkpoint()
                piece = ring[start : start + _WRITTEN_AT_ONCE]
                ring_bytes += file.write(piece.encode("utf-8", "surrogatepass"))
            file.seek(0)
            sizes = suffixes.length, len(trie.keys), len(trie.symbols), ring_bytes
            file.write(_HEADER.pack(_MAGIC, _BYTE_ORDER_MARK, _VERSION, _KINDS.index(kind), *sizes))
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def load(path: StrPath, *, kind: str) -> SuffixArray:
    with Path(path).open("rb") as file:
        length, branches, symbols, ring_bytes = _read_header(file.read(_HEADER.size), path, kind)
        sizes = 8 * branches, 4 * (branches + 1), 4 * symbols, 4 * symbols, 4 * length, ring_bytes
        bounds = list(accumulate(sizes, initial=_HEADER.size))
        size = os.fstat(file.fileno()).st_size
        if size != bounds[-1]:
            fault = "is cut short" if size < bounds[-1] else "is damaged"
            raise IndexFileError(f"{path} {fault}: it has {size:,} bytes, not {bounds[-1]:,}")
        # Copy-on-write, since a very long context sorts a few positions deeper.
        data = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))
    keys, *arrays, positions, encoded = (data[start:end] for start, end in pairwise(bounds))
    try:
        ring = str(encoded, "utf-8", "surrogatepass")
    except UnicodeDecodeError:
        raise IndexFileError(f"{path} is damaged: its text is not UTF-8") from None
    if text_length(ring) != length:
        raise IndexFileError(f"{path} is damaged: its text has the wrong length")
    trie = FlatTrie(keys.cast("Q"), *[each.cast("I") for each in arrays])
    return SuffixArray(ring, positions.cast("I"), depth=SORT_DEPTH, saved_trie=trie)


def _read_header(header: bytes, path: StrPath, kind: str) -> list[int]:
    if not header or not _MAGIC.startswith(header[: len(_MAGIC)]):
        raise IndexFileError(f"{path} is not a saved index")
    if len(header) < _HEADER.size:
        raise IndexFileError(f"{path} is cut short: it ends inside its header")
    _, mark, version, saved_kind, *sizes = _HEADER.unpack(header)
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
    return sizes
