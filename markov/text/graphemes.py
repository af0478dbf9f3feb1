"""Characters as a reader sees them: the extended grapheme clusters of Unicode's UAX #29.

`unicodedata` lacks the properties that the standard uses, so they are derived from general
categories and blocks. Where the two differ, this module joins what the standard would part.
"""

import re
from functools import cache
from itertools import groupby
from unicodedata import category

_CONTROL = "[\0-\x1f\x7f-\x9f\u2028\u2029]"
_FLAG_HALVES = "".join(map(chr, range(0x1F1E6, 0x1F200)))
_PICTOGRAPH = "[©®‼⁉™ℹ\u2194-\u2bff〰〽㊗㊙\U0001f000-\U0001f1e5\U0001f200-\U0001fffd]"
_PREFIX = "[\u0600-\u0605\u06dd\u070f\u0890\u0891\u08e2\u0d4e]"
# The viramas that fuse two consonants into one shape.
_LINKER = "[\u094d\u09cd\u0acd\u0b4d\u0c4d\u0d4d\u1039\u17d2\u1a60\u1b44\u1bab\ua9c0\uaaf6]"
_CONSONANT = r"(?=[^\W\d])[\u0900-\u0d7f\u1000-\u109f\u1780-\u1bbf\ua980-\uaaff]"
_HANGUL_LEAD = "\u1100-\u115f\ua960-\ua97c"
_HANGUL_VOWEL = "\u1160-\u11a7\ud7b0-\ud7c6"
_HANGUL_TAIL = "\u11a8-\u11ff\ud7cb-\ud7fb"
_HANGUL_SYLLABLE = "\uac00-\ud7a3"
# Nothing below this joins another character, apart from CR and LF.
_FIRST_MARK = "\u0300"
# All but Latin, Greek and Cyrillic letters, punctuation, kana, Han, Hangul syllables, private use.
_MAY_JOIN = re.compile(
    "[^\0-\x0c\x0e-\u02ff\u0370-\u0482\u1e00-\u1fff\u2010-\u206f\u3000-\u3029\u3041-\u3096"
    "\u30a0-\u9fff\uac00-\ud7a3\ue000-\uf8ff\uff01-\uff9d]"
)


def characters(text: str) -> list[str]:
    """The text in pieces that must stay whole: an emoji, a flag, a letter with its marks."""
    return _character().findall(text) if _MAY_JOIN.search(text) else list(text)


def is_character_boundary(text: str, position: int) -> bool:
    """Whether `text` may be cut before `position` without splitting a character."""
    if not 0 < position < len(text):
        return True
    before, after = text[position - 1], text[position]
    if before < _FIRST_MARK and after < _FIRST_MARK:
        return before != "\r" or after != "\n"
    if _joint().match(text, position):
        return False
    return after not in _FLAG_HALVES or _flag_halves_before(text, position) % 2 == 0


@cache
def extender_pattern() -> str:
    """A regular expression for one code point that belongs to the character before it."""
    # Beside the marks: Thai and Lao "am", the joiners, half-width voicing, skin tones and tags.
    basic = _marks(0x300, 0x10000) + "\u0e33\u0eb3\u200c\u200d\uff9e\uff9f"
    astral = _marks(0x10000, 0x1F000) + "\U0001f3fb-\U0001f3ff\U000e0020-\U000e01ef"
    # `re` tries astral ranges one by one, so ordinary text is kept away from them.
    return f"(?:[{basic}]|(?=[\U00010000-\U000e01ef])[{astral}])"


def _marks(start: int, stop: int) -> str:
    codes = [code for code in range(start, stop) if category(chr(code))[0] == "M"]
    runs = (
        [code for _, code in run] for _, run in groupby(enumerate(codes), lambda e: e[1] - e[0])
    )
    return "".join(f"{run[0]:c}-{run[-1]:c}" for run in runs)


def _flag_halves_before(text: str, position: int) -> int:
    reach = 16
    while True:
        window = text[max(0, position - reach) : position]
        if (run := len(window) - len(window.rstrip(_FLAG_HALVES))) < reach:
            return run
        reach *= 8


@cache
def _joint() -> re.Pattern[str]:
    """Matches, with no width, between two code points of one character. Flags aside."""
    rules = (
        "(?<=\r)(?=\n)",
        f"(?={extender_pattern()})(?<!{_CONTROL})",
        f"(?<=\u200d)(?={_PICTOGRAPH})",
        f"(?:(?<={_LINKER})|(?<={_LINKER}\u200d))(?={_CONSONANT})",
        f"(?<={_PREFIX})(?=\\w)",
        f"(?<=[{_HANGUL_LEAD}])(?=[{_HANGUL_LEAD}{_HANGUL_SYLLABLE}])",
        f"(?<=[{_HANGUL_LEAD}{_HANGUL_VOWEL}{_HANGUL_SYLLABLE}])(?=[{_HANGUL_VOWEL}])",
        f"(?<=[{_HANGUL_VOWEL}{_HANGUL_TAIL}{_HANGUL_SYLLABLE}])(?=[{_HANGUL_TAIL}])",
    )
    return re.compile("|".join(rules))


@cache
def _character() -> re.Pattern[str]:
    return re.compile(f"(?:[{_FLAG_HALVES}]{{2}}|.)(?:(?:{_joint().pattern}).)*+", re.S)


def character_pattern() -> str:
    """A regular expression for one whole character. It needs `re.S`."""
    return _character().pattern
