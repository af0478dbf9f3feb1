"""A back-off word trigram model, read in place from a CMU Sphinx binary file.

The file is little-endian, and its logarithms are to base 1.0001. Its parts, in order:

- the header: a signature, the order, the counts of words, bigrams and trigrams, and padding;
- three tables of floats, which the 16-bit values below index: bigram probabilities, bigram
  back-off weights and trigram probabilities;
- a record for each word: probability, back-off weight, first bigram;
- bit-packed bigrams: earlier word, back-off weight, probability, first trigram;
- bit-packed trigrams: earliest word, probability;
- the spellings in order of id, each ended by a NUL.

The trie runs backwards: a word's bigrams are the words that come before it, sorted by id. Each
kind of record has one extra at the end, so that a range stops where the next one starts.
"""

import mmap
import os
from collections.abc import Iterable
from math import log
from pathlib import Path
from struct import Struct

from markov.checkpoints import checkpoint

SENTENCE_START = "<s>"
SENTENCE_END = "</s>"

History = tuple[int, int, float]
"""The ids of the last word and the one before, or -1, and that bigram's log back-off weight."""

NO_HISTORY: History = (-1, -1, 0.0)

_SIGNATURE = b"Trie Language Model\x03"
_HEADER = Struct(f"<{len(_SIGNATURE)}s3I4x")
_WORD = Struct("<ffI8xI")
"""A word's record, and the next word's first bigram."""
_WORD_BYTES = 12
_VALUE_BITS = 16
_VALUE_MASK = (1 << _VALUE_BITS) - 1
_NATS = log(1.0001)
_BYTES_PER_SPELLING = 120

_read_bits = Struct("<Q").unpack_from
_read_float = Struct("<f").unpack_from


class TrigramModel:
    """The probability of a word, given the two before it. Logarithms are natural.

    Only the vocabulary is copied into memory. Any number of threads may read the model at once.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        refusal = ValueError(f"{Path(path).name} is not a whole CMU Sphinx trigram model")
        with Path(path).open("rb") as file:
            header = file.read(_HEADER.size)
            if len(header) < _HEADER.size or not header.startswith(_SIGNATURE):
                raise refusal
            self._data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        _, words, bigrams, trigrams = _HEADER.unpack(header)
        self._word_count: int = words
        self._id_bits: int = words.bit_length()
        self._link_bits: int = trigrams.bit_length()
        self._bigram_bits = self._id_bits + 2 * _VALUE_BITS + self._link_bits
        self._trigram_bits = self._id_bits + _VALUE_BITS
        self._words_at = _HEADER.size + 3 * (4 << _VALUE_BITS)
        self._bigrams_at = self._words_at + (words + 1) * _WORD_BYTES
        self._trigrams_at = self._bigrams_at + _packed_size(bigrams, self._bigram_bits)
        spellings_at = self._trigrams_at + _packed_size(trigrams, self._trigram_bits) + 4
        spellings = self._data[spellings_at:].decode(errors="replace").split("\0")[:-1]
        if len(spellings) != words:
            raise refusal
        self._ids = dict(zip(spellings, range(words), strict=True))
        self.opening = self.step(NO_HISTORY, SENTENCE_START)[1]
        """The history at the start of a sentence."""

    def __contains__(self, word: object) -> bool:
        return word in self._ids

    @property
    def nbytes(self) -> int:
        """An estimate of the memory held. The file's pages are the system's to drop."""
        return len(self._ids) * _BYTES_PER_SPELLING

    def log_probability(self, word: str, before: Iterable[str] = ()) -> float:
        """log P(word | the words before it). KeyError if the model lacks `word`."""
        history = NO_HISTORY
        for earlier in before:
            history = self.step(history, earlier)[1]
        return self._word(self._ids[word])[0] * _NATS + self.step(history, word)[0]

    def gains(self, words: Iterable[str]) -> list[float]:
        """The gain, as `step` gives it, of each word of a sentence and then of its end."""
        found, history = [], self.opening
        for word in *words, SENTENCE_END:
            checkpoint()
            gain, history = self.step(history, word)
            found.append(gain)
        return found

    def step(self, history: History, word: str) -> tuple[float, History]:
        """The gain log P(word | history) - log P(word), and the history after `word`.

        A word that the model lacks gains nothing, and clears the history.
        """
        current = self._ids.get(word)
        if current is None:
            return 0.0, NO_HISTORY
        last, before_last, back_off = history
        if last < 0:
            return 0.0, (current, -1, 0.0)
        alone, _, first, end = self._word(current)
        at = self._find(self._bigrams_at, self._bigram_bits, first, end, last)
        if at < 0:
            return back_off + self._word(last)[1] * _NATS, (current, -1, 0.0)
        values = self._bits(at)
        after = current, last, self._value(1, values)
        if before_last >= 0:
            link, mask = at + 2 * _VALUE_BITS, (1 << self._link_bits) - 1
            first, end = self._bits(link) & mask, self._bits(link + self._bigram_bits) & mask
            at = self._find(self._trigrams_at, self._trigram_bits, first, end, before_last)
            if at >= 0:
                return self._value(2, self._bits(at)) - alone * _NATS, after
        return back_off + self._value(0, values >> _VALUE_BITS) - alone * _NATS, after

    def _word(self, word: int) -> tuple[float, float, int, int]:
        return _WORD.unpack_from(self._data, self._words_at + word * _WORD_BYTES)

    def _find(self, table_at: int, record_bits: int, first: int, end: int, word: int) -> int:
        """The bit offset of the values in the record of `word`; -1 if it has none."""
        data, mask, origin = self._data, (1 << self._id_bits) - 1, 8 * table_at
        # Ids are spread about evenly, so interpolating takes fewer steps than halving.
        low, high = 0, self._word_count
        while first < end:
            middle = first + (word - low) * (end - first) // (high - low)
            at = origin + middle * record_bits
            found = _read_bits(data, at >> 3)[0] >> (at & 7) & mask
            if found < word:
                first, low = middle + 1, found + 1
            elif found > word:
                end, high = middle, found
            else:
                return at + self._id_bits
        return -1

    def _bits(self, at: int) -> int:
        bits: int = _read_bits(self._data, at >> 3)[0]
        return bits >> (at & 7)

    def _value(self, table: int, bits: int) -> float:
        at = _HEADER.size + 4 * (table << _VALUE_BITS | bits & _VALUE_MASK)
        value: float = _read_float(self._data, at)[0]
        return value * _NATS


def _packed_size(records: int, record_bits: int) -> int:
    return ((records + 1) * record_bits + 7) // 8 + 8
