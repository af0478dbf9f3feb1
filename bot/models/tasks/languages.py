"""Word models as keys of the cache, so that they load on demand and count against its budget."""

from dataclasses import dataclass

from bot.models.snapshot import Snapshot
from bot.models.tasks.english import english_trigrams
from corpora import ENGLISH, LANGUAGES, Language
from markov import LanguageFinder, WordModels


@dataclass(frozen=True)
class FinderKey:
    @property
    def peak_bytes(self) -> int:
        return LanguageFinder.peak_bytes(LANGUAGES)

    def load(self) -> LanguageFinder[Language]:
        return LanguageFinder(LANGUAGES)


@dataclass(frozen=True)
class WordsKey:
    language: Language

    @property
    def peak_bytes(self) -> int:
        return WordModels.PEAK_BYTES

    def load(self) -> WordModels:
        # The writer keeps the English trigrams open anyway.
        trigrams = english_trigrams() if self.language == ENGLISH else None
        return WordModels(self.language, trigrams=trigrams)


WARM_AT_START = FinderKey(), WordsKey(ENGLISH)


def words_for(snapshot: Snapshot, noisy: str) -> WordModels | None:
    """The word models of the text's language, if it has any."""
    language = snapshot.require(FinderKey()).find(noisy)
    return snapshot.require(WordsKey(language)) if language else None
