"""The textbook's Markov model, as a view of an index at one order."""

from collections.abc import Iterator
from random import Random

from markov.generate import generate
from markov.index.text import TextIndex
from markov.textbook.rule import restore_textbook


class MarkovModel:
    """Which character follows each run of `k` characters in a circular text.

    Pass a `TextIndex` in place of the text to share it between orders.

    >>> model = MarkovModel("banana", 2)
    >>> model.kgram_freq("na"), model.char_freq("na", "b")
    (2, 1)
    """

    def __init__(self, text: str | TextIndex, k: int, *, rng: Random | None = None) -> None:
        if not 0 <= k <= len(text):
            raise ValueError(f"the order must be from 0 to the text's length, {len(text)}, not {k}")
        self._index = TextIndex(text) if isinstance(text, str) else text
        self._k = k
        self._rng = rng or Random()

    def order(self) -> int:
        """The length of this model's k-grams."""
        return self._k

    def kgram_freq(self, kgram: str) -> int:
        """How often `kgram` occurs."""
        self._check_length(kgram)
        return self._index.count(kgram)

    def char_freq(self, kgram: str, c: str) -> int:
        """How often the character `c` follows `kgram`."""
        self._check_length(kgram)
        if len(c) != 1:
            raise ValueError(f"expected one character, not {c!r}")
        return self._index.followers(kgram).get(c, 0)

    def rand(self, kgram: str) -> str:
        """A follower of `kgram`, drawn in proportion to its count."""
        self._check_seen(kgram)
        counts = self._index.followers(kgram)
        return self._rng.choices(list(counts), list(counts.values()))[0]

    def gen(self, kgram: str, T: int) -> str:  # noqa: N803 (the textbook's name)
        """Exactly `T` characters, the first of them `kgram`."""
        self._check_length(kgram)
        if self._k == T:
            return kgram
        self._check_seen(kgram)
        return generate(self._index, k=self._k, length=T, start=kgram, rng=self._rng)

    def replace_unknown(self, corrupted: str) -> str:
        """`corrupted` with each `~` replaced by the likeliest character."""
        return restore_textbook(self._index, corrupted, self._k)

    def __str__(self) -> str:
        return "\n".join(table_lines(self._index, self._k))

    def _check_length(self, kgram: str) -> None:
        if len(kgram) != self._k:
            raise ValueError(f"{kgram!r} has {len(kgram)} characters, but the order is {self._k}")

    def _check_seen(self, kgram: str) -> None:
        if not self.kgram_freq(kgram):
            raise ValueError(f"{kgram!r} does not occur in the text")


def table_lines(index: TextIndex, k: int) -> Iterator[str]:
    """A line for each k-gram, such as `ag: a 3 g 2`."""
    for kgram, followers in index.kgrams(k):
        yield f"{kgram}: " + " ".join([f"{char} {count}" for char, count in followers.items()])
