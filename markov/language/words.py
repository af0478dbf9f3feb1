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

_CACHE_BYTES = 6_000_000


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

    PEAK_BYTES = 32_000_000
    """The most memory that loading any language takes, and so more than `nbytes`."""

    def __init__(self, language: Language, *, trigrams: TrigramModel | None = None) -> None:
        """`trigrams` is the language's model, if the caller has it open and accounts for it."""
        self.name, self.prior = language.name, language.prior
        self.question_words = frozenset(language.question_words)
        self.slurs = tuple(language.slurs)
        self.capitalized = frozenset(language.capitalized())
        self.frequencies = WordList(language.frequencies(_LISTED_WORDS))
        common = chain.from_iterable(words for _, words in language.frequencies(_SPELLED_WORDS))
        self._indexes = TextIndex(" ".join(common) + " "), TextIndex(sample_shapes())
        self._indexes[0].prepare()
        spellings, shapes = (ContextCounts(index, folded=False) for index in self._indexes)
        self.spelling = Smoothed(spellings, SPELLING_ORDER)
        """How unlisted words are spelled, learned from each common word once."""
        self.shapes = Smoothed(shapes, SHAPE_ORDER)
        path = language.trigrams_path()
        self._own_trigrams = TrigramModel(path) if path and not trigrams else None
        self.trigrams = trigrams or self._own_trigrams

    @property
    def nbytes(self) -> int:
        """An estimate of the memory held."""
        parts = self.frequencies, self._own_trigrams, *self._indexes
        return sum(part.nbytes for part in parts if part) + _CACHE_BYTES
