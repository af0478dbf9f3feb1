"""Counting copies of a message, and near copies such as an advert with a changing number."""

import re
from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from markov.text import words

_MOST_COPIES = 3
_KEYS_PER_GENERATION = 25_000
# Anyone may say "thanks". A longer text from many accounts is a raid or a copypasta.
_OWN_WORDS_LETTERS = 20
_FEWEST_WORDS_TO_VARY_A_NUMBER = 4
_FEWEST_WORDS_TO_VARY_A_WORD = 7
_SHARED_WORDS = 0.75
_SHINGLES = 3
_DIGIT = re.compile(r"\d")
_NOT_LETTERS = re.compile(r"\W+")
_EDGE_BYTES = 16
_ASCII_LOWER = bytes(range(256)).lower()
_ASCII_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).isalpha())
_ASCII_WORDS = bytes(code if chr(code).isalnum() else ord(" ") for code in range(256))


@dataclass(slots=True)
class _Original:
    words: array[int]
    copies: int = 0


class CopyCounter:
    """Remembers recent messages by hash, so that spam counts a few times at most."""

    def __init__(self) -> None:
        self._recent: dict[int, _Original] = {}
        self._older: dict[int, _Original] = {}

    def is_excess(self, text: str, *, channel_id: int = 0, author_id: int | None = None) -> bool:
        """Count a message, and say whether enough like it came before.

        A short one is a copy only of its own author's, so without an author it is none.
        """
        lower = text.casefold()
        plain = _words_without_digits(lower)
        gist = "".join(plain)
        if len(plain) < _FEWEST_WORDS_TO_VARY_A_NUMBER or len(gist) < _OWN_WORDS_LETTERS:
            exact = _NOT_LETTERS.sub("", lower) or lower
            if len(exact) >= _OWN_WORDS_LETTERS:
                return self._count([hash((channel_id, exact))], set())
            key = hash((channel_id, exact, author_id))
            return author_id is not None and self._count([key], set())
        if len(plain) < _FEWEST_WORDS_TO_VARY_A_WORD:
            return self._count([hash((channel_id, gist))], set())
        # As in MinHash, texts that share most runs of three words share one of their least.
        shingles = sorted(zip(plain, plain[1:], plain[2:], strict=False))[:_SHINGLES]
        return self._count([hash((channel_id, each)) for each in shingles], set(map(hash, plain)))

    def _count(self, keys: list[int], own: set[int]) -> bool:
        for key in keys:
            original = self._recent.get(key) or self._older.get(key)
            if original and _are_alike(own, original.words):
                break
        else:
            original = _Original(array("q", own))
        original.copies += 1
        for key in keys:
            self._recent[key] = original
        if len(self._recent) > _KEYS_PER_GENERATION:
            self._recent, self._older = {}, self._recent
        return original.copies > _MOST_COPIES


def possible_copies(texts: Sequence[str]) -> list[bool]:
    """Which texts begin or end with the same letters as several others: a quick first look."""
    letters = [text.encode().translate(_ASCII_LOWER, _ASCII_NOT_LETTERS) for text in texts]
    heads = [each[:_EDGE_BYTES] for each in letters]
    tails = [each[-_EDGE_BYTES:] for each in letters]
    common = {edge for edge, count in Counter(heads + tails).items() if count > _MOST_COPIES}
    return [head in common or tail in common for head, tail in zip(heads, tails, strict=True)]


def _words_without_digits(text: str) -> list[str]:
    if text.isascii():  # Much faster than `words`.
        return list(filter(str.isalpha, text.encode().translate(_ASCII_WORDS).decode().split()))
    return [match[0] for match in words(text) if not _DIGIT.search(match[0])]


def _are_alike(own: set[int], other: array[int]) -> bool:
    return len(own.intersection(other)) >= _SHARED_WORDS * max(len(own), len(other))
