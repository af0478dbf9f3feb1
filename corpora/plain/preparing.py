"""The steps that plain text goes through, a line at a time."""

import re
from collections.abc import Iterable, Iterator

from corpora.plain.gutenberg import without_boilerplate
from corpora.plain.wrapping import unwrap
from corpora.references import without_references

_NO_BREAK_SPACES = re.compile("[\xa0\u2007\u202f]")
_INVISIBLE = re.compile("[\x1a\xad\u200b\ufeff]")
_LINES_PER_PIECE = 200


def prepare(lines: Iterable[str], left_out: set[str]) -> Iterator[str]:
    """The prepared text in pieces. Adds the kinds of thing that it drops to `left_out`.

    Links go last, since it is a line's full length that shows it to be wrapped.
    """
    lines = unwrap(without_boilerplate(map(_evenly_spaced, lines), left_out), left_out)
    piece: list[str] = []
    started = after_blank = False
    for line in lines:
        if line == "\n":
            after_blank = started
            continue
        kept = without_references(line, left_out)
        if kept != line:
            if not any(map(str.isalnum, kept)):
                continue
            kept = _evenly_spaced(kept)
        piece.append("\n" + kept if after_blank else kept)
        started, after_blank = True, False
        if len(piece) >= _LINES_PER_PIECE or len(kept) > 1000:
            yield "".join(piece)
            piece.clear()
    yield "".join(piece)


def _evenly_spaced(line: str) -> str:
    if not line.isascii() or "\x1a" in line:
        line = _INVISIBLE.sub("", _NO_BREAK_SPACES.sub(" ", line))
    return line.rstrip() + "\n" if line.endswith("\n") else line
