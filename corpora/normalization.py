"""Unicode normalisation in linear time.

`unicodedata.normalize` sorts each run of combining marks by insertion, which is quadratic, and
holds the interpreter lock throughout. So long runs are trimmed, and long texts go in pieces.
"""

import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from typing import Literal

Checkpoint = Callable[[], object]
_Form = Literal["NFC", "NFKC"]

# The limit of Unicode's Stream-Safe Text Format (UAX #15), far above any language's needs.
_MOST_MARKS = 30
_PIECE_LENGTH = 2**14
# Marks are not word characters, except the two half-width kana marks.
_POSSIBLE_MARKS = re.compile(rf"(?:[^\w\x00-\u02ff]|[\uff9e\uff9f]){{{_MOST_MARKS + 1},}}")


def no_checkpoint() -> None:
    """The checkpoint of a caller that never ends work early."""


def normalize_text(text: str, *, checkpoint: Checkpoint = no_checkpoint) -> str:
    """`text` with `\\n` line ends, composed accents (NFC) and at most 30 combining marks in a row.

    `checkpoint` is called every few milliseconds, and what it raises ends the work.
    """
    if len(text) <= _PIECE_LENGTH:
        return normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))
    pieces = (text[start : start + _PIECE_LENGTH] for start in range(0, len(text), _PIECE_LENGTH))
    return "".join(normalize_pieces(pieces, checkpoint))


def normalize_pieces(pieces: Iterable[str], checkpoint: Checkpoint) -> Iterator[str]:
    """`normalize_text` for a text that arrives in short pieces, cut anywhere."""
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    held = ""
    for piece in pieces:
        checkpoint()
        text = normalize("NFC", held + line_ends.decode(piece))
        # The last letter and its marks may yet combine with the next piece.
        cut = len(text) - 1
        while cut > 0 and unicodedata.combining(text[cut]):
            cut -= 1
        held = text[cut:]
        yield text[:cut]
    yield held + line_ends.decode("", final=True)


def normalize(form: _Form, text: str) -> str:
    """`unicodedata.normalize`, with at most 30 combining marks in a row."""
    if text.isascii():
        return text
    trimmed = _POSSIBLE_MARKS.sub(_trimmed, text)
    result = unicodedata.normalize(form, trimmed)
    # A character may decompose into several marks, which lengthens its run.
    return result if result == trimmed else _POSSIBLE_MARKS.sub(_trimmed, result)


def _trimmed(run: re.Match[str]) -> str:
    marks = {character for character in set(run[0]) if _is_mark(character)}
    kept, in_a_row = [], 0
    for character in run[0]:
        in_a_row = in_a_row + 1 if character in marks else 0
        if in_a_row <= _MOST_MARKS:
            kept.append(character)
    return "".join(kept)


def _is_mark(character: str) -> bool:
    """Some characters, such as U+0F73, have no combining class but decompose into marks."""
    return unicodedata.combining(unicodedata.normalize("NFKD", character)[0]) != 0
