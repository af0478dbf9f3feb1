"""What is known of one language's words, with no text in that language."""

import os
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Protocol

from markov.index.text import TextIndex
from markov.language.counts import ContextCounts
from markov.language.punctuation import SHAPE_ORDER, sample_shapes
from markov.language.smoothing import Smoothed
from markov.language.trigrams import TrigramModel
from markov.language.wordlist import WordList

SPELLING_ORDER = 3

_LISTED_WORDS = 150_000
_SPELLED_WORDS = 25_000

_BYTES_PER_WORD = 130
_TRIGRAM_BYTES = 9_000_000
_SPELLING_BYTES = 4_000_000
_CACHE_BYTES = 7_000_000


class Language(Protocol):
    """Where a language's word models come from. `corpora.LANGUAGES` holds one for each."""

    @property
    def name(self) -> str: ...

    @property
    def prior(self) -> float:
        """The odds of a message in this language, against one in a language with no list."""

    @property
    def slurs(self) -> Sequence[str]:
        """What no gap may complete. A space stands for the edge of a word."""

    @property
    def question_words(self) -> Iterable[str]:
        """Words that mostly open a question when they open a sentence."""

    def frequencies(self, limit: int) -> Iterable[tuple[float, Sequence[str]]]:
        """About `limit` words in lower case, commonest first, in bands of equal frequency."""

    def trigrams_path(self) -> os.PathLike[str] | None:
        """A file for `TrigramModel`, if there is one."""

    def capitalized(self) -> Iterable[str]:
        """Words that take a capital anywhere in a sentence, in lower case."""


class WordModels:
    """A language's models, loaded. Any number of threads may read them at once."""

    def __init__(self, language: Language) -> None:
        self.name, self.prior = language.name, language.prior
        self.question_words = frozenset(language.question_words)
        self.slurs = tuple(language.slurs)
        self.capitalized = frozenset(language.capitalized())
        bands = list(language.frequencies(_LISTED_WORDS))
        self.frequencies = WordList(bands)
        common = list(chain.from_iterable(words for _, words in bands))[:_SPELLED_WORDS]
        self._indexes = TextIndex(" ".join(common) + " "), TextIndex(sample_shapes())
        self._indexes[0].prepare()
        spellings, shapes = (ContextCounts(index, folded=False) for index in self._indexes)
        self.spelling = Smoothed(spellings, SPELLING_ORDER)
        """How unlisted words are spelled, learned from each common word once."""
        self.shapes = Smoothed(shapes, SHAPE_ORDER)
        path = language.trigrams_path()
        self.trigrams = TrigramModel(path) if path else None

    @staticmethod
    def estimate(language: Language) -> int:
        """The most that `nbytes` will be, without loading anything."""
        trigrams = _TRIGRAM_BYTES if language.trigrams_path() else 0
        return _LISTED_WORDS * _BYTES_PER_WORD + _SPELLING_BYTES + _CACHE_BYTES + trigrams

    @property
    def nbytes(self) -> int:
        """An estimate of the memory held."""
        parts = self.frequencies, self.trigrams, *self._indexes
        return sum(part.nbytes for part in parts if part) + _CACHE_BYTES
