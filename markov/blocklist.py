"""Words that composed text must not contain."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import dataclass
from itertools import accumulate

from markov.checkpoints import checkpoint
from markov.text import characters, is_character_boundary
from markov.text.skeletons import skeleton

_PRIVATE_USE = re.compile("[\ue000-\uf8ff\U000f0000-\U0010ffff]")


@dataclass(frozen=True)
class Match:
    """Where a blocked word stands, with the methods of `re.Match`. A wildcard's part is outside."""

    _start: int
    _end: int

    def start(self) -> int:
        return self._start

    def end(self) -> int:
        return self._end


class Blocklist:
    """Whole words and phrases, as a reader sees them: `ass` matches "Àss!" but not "class".

    Case, width, accents, curly quotes and invisible characters make no difference. Marks that
    tell words apart, as in Hindi, do. A `*` at either end stands for the rest of a word.

    >>> bool(Blocklist(["spoil*"]).find("no ＳＰＯＩＬＥＲＳ, please"))
    True
    """

    def __init__(self, words: Iterable[str] = ()) -> None:
        if isinstance(words, str):
            raise TypeError("expected words, not one str: pass a list")
        self.longest = 0
        """The most code points that a match spans, unless marks or blanks pad it out."""
        self._spell: Callable[[str], str] | None = None
        # Each pattern is filed under a whole word of it, so that a search tries very few.
        self._by_word: dict[str, list[str]] = {}
        self._without_whole_word: list[str] = []
        for word in words:
            if pattern := search_pattern(word):
                self.longest = max(self.longest, len(word), len(pattern))
                if whole_words := pattern.split(" ")[1:-1]:
                    self._by_word.setdefault(max(whole_words, key=len), []).append(pattern)
                else:
                    self._without_whole_word.append(pattern)

    def __bool__(self) -> bool:
        return self.longest > 0

    def with_spellings(self, spell: Callable[[str], str]) -> Blocklist:
        """A view of this list that reads each private-use character as `spell(char)`."""
        view = copy(self)
        view._spell = spell
        return view

    def find(self, text: str, start: int = 0) -> Match | None:
        """The first blocked word that begins at or after `start`."""
        if not self.longest:
            return None
        checkpoint()
        while not is_character_boundary(text, start):
            start += 1
        pieces = characters(text[start:])
        skeletons = self._skeletons(pieces, text[start:])
        # A word that runs on from before `start` does not begin there.
        lead = "\0" if start and self._is_in_word(text, start) else ""
        words = (lead + "".join(skeletons)).split()
        searched = f" {' '.join(words)} "
        patterns = [pattern for pattern in self._without_whole_word if pattern in searched]
        if not self._by_word.keys().isdisjoint(words):
            for word in self._by_word.keys() & words:
                patterns += [pattern for pattern in self._by_word[word] if pattern in searched]
        if not patterns:
            return None
        first, last = min(_span(pattern, searched) for pattern in patterns)
        widths = list(accumulate(len("".join(each.split())) for each in skeletons))
        offsets = list(accumulate(map(len, pieces), initial=start))
        return Match(
            offsets[bisect_right(widths, first - len(lead))],
            offsets[bisect_left(widths, last - len(lead)) + 1],
        )

    def _skeletons(self, pieces: list[str], text: str) -> list[str]:
        if self._spell is None or text.isascii() or not _PRIVATE_USE.search(text):
            return list(map(skeleton, pieces))
        return [
            f" {_skeleton_of(self._spell(piece[0]))} "
            if _PRIVATE_USE.match(piece)
            else skeleton(piece)
            for piece in pieces
        ]

    @staticmethod
    def _is_in_word(text: str, end: int) -> bool:
        """Whether the last thing visible before `end` can run on into a word."""
        for position in range(end - 1, -1, -1):
            if is_character_boundary(text, position):
                if found := skeleton(text[position:end]):
                    return not found[-1].isspace()
                end = position
        return False


def search_pattern(word: str) -> str:
    """What a list looks for to find `word`; "" if nothing. Words that block alike share one.

    It is the word's skeleton, with a space at each end that has no wildcard.
    """
    before, stem, after = _split_wildcards(word.strip())
    if not (stem := " ".join(_skeleton_of(stem).split())):
        return ""
    return ("" if before else " ") + stem + ("" if after else " ")


def _split_wildcards(word: str) -> tuple[bool, str, bool]:
    """One star at an end is a wildcard. Several, as in "f***", are part of the word."""
    before = len(word) - len(word.lstrip("*")) == 1 < len(word)
    after = len(word) - len(word.rstrip("*")) == 1 < len(word)
    return before, word[before : len(word) - after], after


def _skeleton_of(text: str) -> str:
    return "".join(map(skeleton, characters(text)))


def _span(pattern: str, searched: str) -> tuple[int, int]:
    """Where the pattern first occurs, counting all but spaces."""
    position = searched.index(pattern)
    first = position - searched.count(" ", 0, position)
    return first, first + len(pattern) - pattern.count(" ")
