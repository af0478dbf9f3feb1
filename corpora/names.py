"""Corpus names as people type them."""

import unicodedata
from collections.abc import Iterable
lazy from difflib import get_close_matches

from corpora.normalization import normalize


def normalize_name(text: str) -> str:
    """The one spelling of a name: `King_Lear!` is `king-lear`. Empty if nothing is left."""
    folded = normalize("NFKC", normalize("NFKC", text).casefold())
    words = folded.replace("_", " ").replace("-", " ").split()
    return "-".join(filter(None, map(_letters_and_digits, words)))


def nearest_name(name: str, names: Iterable[str]) -> str | None:
    """The one of `names` that was most likely meant, or None if none is close."""
    typed = normalize_name(name)
    candidates = sorted(names, key=lambda candidate: (len(candidate), candidate))
    containing = [candidate for candidate in candidates if f"-{typed}" in f"-{candidate}"]
    matches = (typed and containing) or get_close_matches(typed, candidates, n=1)
    return matches[0] if matches else None


def _letters_and_digits(word: str) -> str:
    kept, on_letter = "", False
    for character in word:
        # Scripts such as Devanagari and Thai write vowels as marks on a letter.
        is_mark = unicodedata.category(character) in ("Mn", "Mc")
        on_letter = character.isalpha() or (on_letter and is_mark)
        if on_letter or character.isdigit():
            kept += character
    return normalize("NFC", kept)
