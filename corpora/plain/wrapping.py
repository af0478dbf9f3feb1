"""Joins the lines of hard-wrapped prose, and leaves verse, lyrics, plays and lists alone.

A wrapped line ends because the next word did not fit, wherever the sentence stood. A poet's line
ends with room to spare, mostly at a pause, and the next often opens with a capital. A section of
a few hundred lines shows whether there is a wrapping width, and then each break is judged by it.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from statistics import fmean

_SECTION_LINES = 400
_SECTION_CHARACTERS = 100_000
_WIDEST = 140
# Narrower lines may well be verse in lower case, so they need more and clearer evidence.
_NARROWEST, _NARROWEST_USUAL = 30, 55
_MANY_BREAKS = 8
# A block quotation is wrapped to as little as this share of the width.
_QUOTATION_WIDTH = 0.6

_OPENERS = " \t\u3000\"'“‘«„([_*¿¡"
_PAUSES = ".,;:!?…。、，！？।۔،"
_INNER_PAUSE = re.compile(r"[.,;:!?।۔،]\W?\s+\S|[。、，].")
_ITEM = re.compile(r"\s*(?:[-*+•·–—>#|]+\s|\(?\d{1,3}[.)]\s|\(?[a-z]\)\s)")
_SPEAKER = re.compile(r"\s*(?:[A-Z][\w']*(?: [A-Z][\w']*){0,2}:|[A-Z]{4,}(?: [A-Z]+)?\.)\s")


def unwrap(lines: Iterable[str], left_out: set[str]) -> Iterator[str]:
    """`lines` have their line ends, and no spaces before them."""
    for section in _sections(lines):
        width = _wrapping_width(section)
        if width is None:
            yield from section
            continue
        among_verse = _continuing_share(section) < 0.4
        for is_blank, group in groupby(section, key="\n".__eq__):
            paragraph = list(group)
            if is_blank or not _is_prose(paragraph, width, among_verse=among_verse):
                yield from paragraph
            else:
                left_out.add("line breaks inside paragraphs")
                yield from _joined(paragraph, width)


def _sections(lines: Iterable[str]) -> Iterator[list[str]]:
    """Runs of lines, cut between paragraphs where there are any, and else after a sentence."""
    section: list[str] = []
    characters = 0
    for line in lines:
        section.append(line)
        characters += len(line)
        count = len(section)
        if characters > _SECTION_CHARACTERS or (
            count > _SECTION_LINES
            and (
                line == "\n"
                or (count > 2 * _SECTION_LINES and line.endswith(".\n"))
                or count > 3 * _SECTION_LINES
            )
        ):
            yield section
            section, characters = [], 0
    yield section


def _wrapping_width(section: list[str]) -> int | None:
    breaks = [
        (line, following)
        for line, following in pairwise(section)
        if 1 < len(line) <= _WIDEST and _continues(following)
    ]
    if not breaks:
        return None
    # The last lines of paragraphs are not among these, and a rare long line must not count.
    lengths = sorted(len(line) for line, _ in breaks)
    lengths = [length for length in lengths if length <= 1.4 * lengths[len(lengths) // 2]]
    width = lengths[len(lengths) * 9 // 10]
    if width < _NARROWEST:
        return None
    full = fmean(_needed(line, following) > width for line, following in breaks)
    nearly_full = fmean(_needed(line, following) > 0.85 * width for line, following in breaks)
    at_pause = fmean(line.rstrip()[-1:] in _PAUSES for line, _ in breaks)
    with_inner_pause = fmean(bool(_INNER_PAUSE.search(line)) for line, _ in breaks)
    if at_pause > 0.4 or with_inner_pause < 0.15:
        return None
    is_many = len(breaks) >= _MANY_BREAKS
    if width < _NARROWEST_USUAL:
        return width if is_many and full >= 0.9 else None
    # Text that was wrapped by hand, or edited afterwards, is only nearly full.
    return width if full >= 0.6 or (is_many and nearly_full >= 0.95 and at_pause < 0.25) else None


def _is_prose(paragraph: list[str], width: int, *, among_verse: bool) -> bool:
    if len(paragraph) == 1:
        return False
    needed = [_needed(line, following) for line, following in pairwise(paragraph)]
    if _continuing_share(paragraph) >= (0.5 if among_verse else 0.25):
        return fmean(each > _QUOTATION_WIDTH * width for each in needed) >= 0.6
    # By chance, each line of a short paragraph may open with a name.
    return not among_verse and min(needed) > 0.9 * width


def _continuing_share(lines: list[str]) -> float:
    """The share of breaks that no capital follows."""
    # A long verse runs over onto a line that is indented further.
    continuing = [
        _continues(following) and _indent(following) <= _indent(line)
        for line, following in pairwise(lines)
        if line != "\n" != following
    ]
    return fmean(continuing or [False])


def _joined(paragraph: list[str], width: int) -> Iterator[str]:
    parts = [paragraph[0]]
    for line, following in pairwise(paragraph):
        if _is_wrapped(line, following, width):
            parts.append(following)
        else:
            yield _one_line(parts)
            parts = [following]
    yield _one_line(parts)


def _is_wrapped(line: str, following: str, width: int) -> bool:
    last = line.rstrip()[-1:]
    if _ITEM.match(following) or (_SPEAKER.match(following) and not last.isalpha()):
        return False
    if len(line) > 1.25 * width and (last in _PAUSES or len(line) > 3 * width):
        return False
    if _continues(following):
        return _needed(line, following) > _QUOTATION_WIDTH * width
    opens_paragraph = _indent(following) > _indent(line) and last in '.!?"”'
    return _needed(line, following) > 0.85 * width and not opens_paragraph


def _one_line(parts: list[str]) -> str:
    if len(parts) == 1:
        return parts[0]
    text = ""
    for part in parts:
        words = " ".join(part.split())
        is_hyphenated = text.endswith(("-", "—")) and not text.endswith((" -", " --", " —"))
        is_unspaced = bool(text) and _is_wide(text[-1]) and _is_wide(words[:1] or " ")
        text += words if not text or is_hyphenated or is_unspaced else " " + words
    return text + parts[-1][len(parts[-1].rstrip()) :]


def _continues(line: str) -> bool:
    """Whether it opens with a letter that is no capital, in any script."""
    first = line.lstrip(_OPENERS)[:1]
    return first.isalpha() and not first.isupper() and not line.startswith("\u3000")


def _needed(line: str, following: str) -> int:
    """The width that `line` would take with the first word of the line that follows."""
    word = following.lstrip().partition(" ")[0].rstrip()
    return len(line) + 1 + (1 if word and _is_wide(word[0]) else len(word))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_wide(character: str) -> bool:
    """Chinese and Japanese put no spaces between words. Korean does."""
    return unicodedata.east_asian_width(character) in "WF" and not "가" <= character <= "힣"
