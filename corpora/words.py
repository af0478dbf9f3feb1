"""What is known of each language's words: frequency lists, and English trigrams."""

from pathlib import Path

from corpora.errors import CorpusError

_ENGLISH_TRIGRAMS = Path(__file__).parent / "bundled" / "english" / "en-us.lm.bin"


def english_trigrams_path() -> Path:
    """The file of CMU Sphinx's English word trigram model."""
    if not _ENGLISH_TRIGRAMS.is_file():
        raise CorpusError("The English word model is missing: run `pip install -e .` again.")
    return _ENGLISH_TRIGRAMS
