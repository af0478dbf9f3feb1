"""The bundled English word model."""

from functools import cache

from corpora import english_trigrams_path
from markov.language.trigrams import TrigramModel


@cache
def english_trigrams() -> TrigramModel:
    """Nearly every answer uses it, so it stays loaded: 9 MB of the process's fixed overhead."""
    return TrigramModel(english_trigrams_path())
