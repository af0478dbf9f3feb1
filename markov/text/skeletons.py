"""Reducing characters to what tells words apart for a reader.

Case, width, accents, styled and look-alike letters, kinds of quote and dash, skin tones and
invisible characters are lost. Whatever is no part of a spaced word is set off by spaces, so that
`str.split` finds the words.
"""

import re
from unicodedata import category, name, normalize

from markov.text.segmenting import is_unspaced, is_word_character

_MOST_REMEMBERED = 32_768
# No real character has more code points. Normalising takes time in the square of this.
_LONGEST_CHARACTER = 32
# Up to here, in Latin, Greek, Cyrillic, Hebrew and Arabic, a word is known without its marks.
_LAST_WITH_OPTIONAL_MARKS = "\u077f"
_LETTERS_OF_THEIR_OWN = "йїў"
_INVISIBLE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\u0640"
    "\U0001f3fb-\U0001f3ff\U000e0000-\U000e0fff]"
)
_ACCENT = re.compile("[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f]")
_FLAG = re.compile("[\U0001f1e6-\U0001f1ff]{2}")
_STYLED_LATIN = re.compile(r"LATIN .*LETTER (?:SMALL CAPITAL |DOTLESS )?([A-Z])(?: WITH .*)?$")
_PUNCTUATION = {
    ord(char): plain
    for chars, plain in (("‘’‚‛′ʹʻʼ`´", "'"), ("“”„‟″«»", '"'), ("‐‑‒–—―−", "-"), ("\0⠀", " "))
    for char in chars
}
_LOOK_ALIKES = str.maketrans("аеорсухіјѕο", "aeopcyxijso")


class _Skeletons(dict[str, str]):
    def __missing__(self, character: str) -> str:
        found = _skeleton(character)
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        if len(character) <= _LONGEST_CHARACTER:
            self[character] = found
        return found


# A dictionary's own look-up is twice as fast as `functools.lru_cache`.
skeleton = _Skeletons().__getitem__
"""The skeleton of one of `characters(text)`."""


def _skeleton(character: str) -> str:
    if flag := _FLAG.match(character):
        return f" {flag[0]} "
    if character.isalpha() and "\u3400" <= character[0] <= "\u9fff" and len(character) == 1:
        return f" {character} "
    seen = "".join(filter(_is_visible, character.translate(_PUNCTUATION)))[:_LONGEST_CHARACTER]
    if not seen:
        return ""
    plain = _without_accents(normalize("NFKD", normalize("NFKD", seen).casefold()))
    if not plain:
        return ""
    plain = "".join(map(_unstyled, plain)).translate(_LOOK_ALIKES)
    if not all(map(is_word_character, plain)):
        return f" {' '.join(plain)} "
    # "™" and "²" decompose into letters and digits, but do not lengthen the word before them.
    is_sign = category(seen[0]) == "No" or (len(plain) > 1 and not is_word_character(seen[0]))
    return f" {plain} " if is_sign or is_unspaced(plain[0]) else plain


def _is_visible(char: str) -> bool:
    return char.isspace() or not (category(char) in ("Cc", "Cf") or _INVISIBLE.match(char))


def _without_accents(decomposed: str) -> str:
    base = decomposed[0]
    if base > _LAST_WITH_OPTIONAL_MARKS and is_word_character(base):
        return normalize("NFC", _ACCENT.sub("", decomposed))
    if (letter := normalize("NFC", decomposed)[0]) in _LETTERS_OF_THEIR_OWN:
        return letter
    return "".join(char for char in decomposed if category(char)[0] != "M")


def _unstyled(char: str) -> str:
    """The plain letter for one such as "ø", "ɢ" or "🅶", which Unicode does not decompose."""
    styled = _STYLED_LATIN.search(name(char, ""))
    return styled[1].lower() if styled else char
