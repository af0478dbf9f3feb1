"""Project Gutenberg's header, credits and licence."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

_LEFT_OUT = "Project Gutenberg's header and licence"
_LONGEST_HEADER = 500
# No licence goes on for this many lines without one of its words.
_LONGEST_GAP = 150
_LONGEST_MARKER = 300
_CREDIT_LINES = 60
_LONGEST_CREDIT = 1000

_START = re.compile(r"\W*(?:start of th\w+ project gutenberg|end\W*the small print)", re.I)
_END = re.compile(r"\W*end of (?:th\w+ )?project gutenberg", re.I)
_LICENCE_WORD = re.compile(r"gutenberg|ebook|etext")
_CREDIT = re.compile(
    r"\A\W*(?:produced|transcribed|prepared|scanned) (?:by|from)\b"
    r"|project\s+gutenberg|distributed\s+proofread|\be-?text\b|internet\s+archive|pglaf",
    re.I,
)


def without_boilerplate(lines: Iterable[str], left_out: set[str]) -> Iterator[str]:
    """The books alone, from a file that may hold any number of them, and other text too."""
    remaining = iter(lines)
    held: list[str] = []  # Lines that may yet turn out to be part of a header or a licence.
    in_licence = False
    for line in remaining:
        lowered = line[:_LONGEST_MARKER].lower()
        is_named = "gutenberg" in lowered or "small print" in lowered
        if is_named and _START.match(lowered):
            left_out.add(_LEFT_OUT)
            held = []
            opening, in_licence = _opening(line, remaining)
            yield from opening
        elif is_named and _END.match(lowered):
            left_out.add(_LEFT_OUT)
            yield from [] if in_licence else held
            held, in_licence = [], True
        elif in_licence and _LICENCE_WORD.search(lowered):
            held = []
        elif in_licence or held or (is_named and "project gutenberg" in lowered):
            held.append(line)
            if len(held) > (_LONGEST_GAP if in_licence else _LONGEST_HEADER):
                yield from held
                held, in_licence = [], False
        else:
            yield line
    yield from [] if in_licence else held


def _opening(marker: str, lines: Iterator[str]) -> tuple[list[str], bool]:
    """A book's first paragraphs without the credits among them, and whether the book has ended."""
    # A long title wraps the marker.
    in_marker = "small print" not in marker.lower() and not marker.rstrip().endswith("*")
    kept, paragraph, ended = ["\n"], [], False
    for line in chain(islice(lines, _CREDIT_LINES), [""]):
        if ended := bool(_END.match(line[:_LONGEST_MARKER])):
            line = ""
        if in_marker and line.strip():
            in_marker = not line.rstrip().endswith("*")
            continue
        in_marker = False
        paragraph.append(line)
        if not line.strip():
            if not _CREDIT.search("".join(paragraph)[:_LONGEST_CREDIT]):
                kept += filter(None, paragraph)
            paragraph = []
        if ended:
            break
    return kept, ended
