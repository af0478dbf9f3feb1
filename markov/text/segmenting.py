"""Words, in scripts with spaces and without."""

import re
from collections.abc import Iterator
from functools import cache
from unicodedata import category

from markov.text.graphemes import character_pattern, extender_pattern

# Thai and Lao, Tibetan, Burmese, Khmer, Tai, kana, and the Han characters.
_UNSPACED = (
    "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u1950-\u19df\u1a20-\u1aaf\u3005-\u3007\u3040-\u312f"
    "\u31f0-\u31ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
)
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]").match
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+(?:'[A-Za-z0-9]+)*+")


def words(text: str) -> Iterator[re.Match[str]]:
    """Each run of letters and digits, with its marks and inner apostrophes.

    In a script without spaces each character counts as a word.
    """
    return (_ASCII_WORD if text.isascii() else _word()).finditer(text)


def is_word_character(char: str) -> bool:
    """Whether the code point is a letter, a digit or a mark that a letter may carry."""
    if char.isalnum():
        return True
    # Variation selectors are marks too, but they follow emoji.
    return category(char) in ("Mn", "Mc") and not "\ufe00" <= char <= "\ufe0f"


def is_unspaced(char: str) -> bool:
    """Whether the character is of a script that puts no spaces between words."""
    return char >= "\u0e00" and _IS_UNSPACED(char) is not None


@cache
def _word() -> re.Pattern[str]:
    letter = rf"[^\W_{_UNSPACED}]"
    extender = extender_pattern()
    spaced = f"{letter}++(?:{extender}++{letter}*+|['’\xad]{letter}++)*+"
    return re.compile(rf"{spaced}|(?=[^\W_]){character_pattern()}", re.S)
