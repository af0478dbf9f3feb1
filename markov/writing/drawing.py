"""Drawing whole characters and whole words from one source."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from math import floor, log2
from random import Random

from markov.checkpoints import checkpoint
from markov.index.messages import MessageIndex
from markov.index.ring import OVERLAP
from markov.index.text import TextIndex
from markov.source import Source, longest_known
from markov.text import is_character_boundary, is_unspaced

LONGEST_WORD = 60
_MOST_CACHED = 20_000
_FEW = 24
"""Up to this many occurrences are quicker to read than to narrow down by a letter."""
_ATTEMPTS_AT_CHARACTER = 100
_LONGEST_ROW_OF_FLAGS = 8
_FLAG_HALVES = frozenset(map(chr, range(0x1F1E6, 0x1F200)))
# A flag's half, a pictograph and an Indic consonant: what a code point before can fuse with.
_FUSIBLE = "\U0001f1e6\u2764\u0915"
# Every blank and boundary, and all scripts from the first unspaced one on.
_find_possible_ending = re.compile("[^!-~\xa1-\u0dff]").search


def suitable_order(source: Source) -> int:
    """An order at which the source makes sense without reciting itself."""
    size = len(source)
    entropy = sum(count / size * log2(size / count) for count in source.followers("").values())
    # log2(size) / entropy is the length at which random text would stop repeating itself.
    return max(1, min(8, round(1.6 * log2(size + 1) / max(entropy, 4))))


def needs_no_space(char: str) -> bool:
    """Whether a word may follow directly: in an unspaced script, or after its punctuation."""
    return char >= "\u0e00" and (is_unspaced(char) or char in "、。「」『』（），！？：；")


def _kept[T](cache: dict[str, T], context: str, value: T) -> T:
    """The drafts of one request ask about the same contexts again and again."""
    if len(cache) > _MOST_CACHED:
        cache.clear()
    cache[context] = value
    return value


class Sampler:
    """Draws from a source. In what it takes and gives, a line break stands for the boundary."""

    def __init__(self, source: Source, *, temperature: float, rng: Random) -> None:
        self._source = source
        self._boundary = source.boundary
        self._exponent = 1 / temperature
        self._random = rng.random
        self._tables: dict[str, tuple[str, Sequence[float]]] = {}
        self._found: dict[str, tuple[int, list[str]]] = {}
        """A context's count, and what follows each occurrence if they are few."""
        self._indexed = source if isinstance(source, TextIndex | MessageIndex) else None
        self._whole: dict[str, bool] = {}

    @cached_property
    def order(self) -> int:
        return suitable_order(self._source)

    def count(self, context: str) -> int:
        return (self._found.get(context) or self._look_up(context))[0]

    def count_extended(self, context: str, more: str) -> int:
        """The count of `context + more`, which a recent count of `context` mostly settles."""
        extended, size = context + more, len(more)
        _, texts = self._found.get(context, (0, None))
        if not texts or len(texts[0]) <= size or (self._boundary and not more.isprintable()):
            return self.count(extended)
        texts = [text[size:] for text in texts if text.startswith(more)]
        self._found.setdefault(extended, (len(texts), texts))
        return len(texts)

    def character(self, text: str, k: int) -> str:
        """A character as a reader sees it, given the last `k` code points of `text`."""
        context = self._in_source(text[-k:] if k else "")
        for _ in range(_ATTEMPTS_AT_CHARACTER):
            character = self._draw(context)
            if character == self._boundary:
                return "\n"
            character = self._completed(context, character, k)
            if character.isascii() or (
                is_character_boundary(text + character, len(text)) and self._is_whole(character)
            ):
                break
        return character

    def word(self, context: str) -> str:
        """A word with the whitespace after it, or one character of an unspaced script.

        The context, which must occur, grows with the word, so the word is one of the source's.
        """
        drawn = self._after_an_occurrence(context) if self._exponent == 1 else ""
        size = 0
        while size < LONGEST_WORD:
            if size == len(drawn):
                drawn += self._draw(self._in_source(context) + drawn)
            found = _find_possible_ending(drawn, size)
            size = found.end() if found else len(drawn)
            char = drawn[size - 1]
            if char == self._boundary:
                return drawn[: size - 1] + "\n"
            if char.isspace():
                return drawn[:size]
            if needs_no_space(char):
                break
        context = self._in_source(context)
        return self._completed(context, drawn[:size], len(context))

    def _after_an_occurrence(self, context: str) -> str:
        """What follows a random occurrence of `context`: a word or more, or `OVERLAP` characters.

        It is chosen by its rank in code point order, which the layout of an index does not affect.
        Letters narrow a common context down, until its occurrences are few enough to read.
        """
        count, texts = self._found.get(context) or self._look_up(context)
        if texts and len(texts[0]) < OVERLAP:
            count, texts = self._look_up(context)
        rank, drawn = floor(self._random() * count), ""
        while not texts:
            followers = self._source.followers(self._in_source(context + drawn))
            for char in sorted(followers):
                if rank < (count := followers[char]):
                    break
                rank -= count
            else:
                return drawn
            drawn += char
            if char == self._boundary or char.isspace() or needs_no_space(char):
                return drawn
            if len(drawn) == OVERLAP:
                return drawn
            if count <= _FEW and self._indexed is not None:
                _, texts = self._look_up(context + drawn)
        return (drawn + sorted(texts)[rank])[:OVERLAP]

    def _look_up(self, context: str) -> tuple[int, list[str]]:
        spelled = self._in_source(context)
        if self._indexed is None:
            return _kept(self._found, context, (self._source.count(spelled), []))
        return _kept(self._found, context, self._indexed.continuations(spelled, _FEW))

    def _in_source(self, context: str) -> str:
        if self._boundary and "\n" in context:
            return self._boundary + context.rpartition("\n")[2]
        return context

    def _draw(self, context: str) -> str:
        if not (table := self._tables.get(context)):
            followers = longest_known(self._source, context)
            # Most characters are the only one that can follow, and need no weights.
            table = ("".join(followers), ()) if len(followers) == 1 else self._table(followers)
            _kept(self._tables, context, table)
        chars, bounds = table
        if not bounds:
            return chars
        return chars[bisect(bounds, self._random() * bounds[-1], hi=len(chars) - 1)]

    def _table(self, followers: Mapping[str, int]) -> tuple[str, list[float]]:
        """The followers, and their running weights."""
        chars, most = "".join(sorted(followers)), max(followers.values())
        return chars, list(accumulate([(followers[c] / most) ** self._exponent for c in chars]))

    def _completed(self, context: str, drawn: str, k: int) -> str:
        """`drawn`, with the marks, skin tones and other parts that are drawn next."""
        for _ in range(LONGEST_WORD):
            char = self._draw((context + drawn)[-max(k, len(drawn)) :])
            if is_character_boundary(drawn + char, len(drawn)):
                break
            drawn += char
        return drawn

    def _is_whole(self, character: str) -> bool:
        """Whether the source has this character by itself, and not only as part of a longer one."""
        if not is_character_boundary("a" + character, 1):
            return False
        if character not in self._whole:
            followers = Counter(self._source.followers(character))
            # Take away the occurrences that fuse with the code point before. If that is half a
            # flag, it may itself end a flag, so the sign alternates along a row of flags.
            level = [character]
            for depth in range(2 * _LONGEST_ROW_OF_FLAGS - 1):
                checkpoint()
                level = [
                    joiner + text
                    for text in level
                    if not depth or text[0] in _FLAG_HALVES
                    for joiner in self._joiners
                    if not is_character_boundary(joiner + text, 1)
                    and self._source.count(joiner + text)
                ]
                if not level:
                    break
                for text in level:
                    change = followers.update if depth % 2 else followers.subtract
                    change(self._source.followers(text))
            self._whole[character] = any(
                is_character_boundary(character + char, len(character)) for char in +followers
            )
        return self._whole[character]

    @cached_property
    def _joiners(self) -> list[str]:
        """The source's code points that can fuse with what comes after them."""
        return [
            char
            for char in self._source.followers("")
            if not char.isalnum()
            and not all(is_character_boundary(char + other, 1) for other in _FUSIBLE)
        ]
