"""Which texts exist, and how a file becomes text."""

from corpora.catalog import Catalog
from corpora.errors import CorpusError
from corpora.exports import read_corpus
from corpora.names import nearest_name, normalize_name
from corpora.normalization import normalize_text
from corpora.text import MAX_FILE_BYTES, read_text
lazy from corpora.words import ENGLISH, LANGUAGES, Language, english_trigrams_path

__all__ = [
    "ENGLISH",
    "LANGUAGES",
    "MAX_FILE_BYTES",
    "Catalog",
    "CorpusError",
    "Language",
    "english_trigrams_path",
    "nearest_name",
    "normalize_name",
    "normalize_text",
    "read_corpus",
    "read_text",
]
