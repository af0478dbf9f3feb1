"""Characters that differ only in how people type them: case, line breaks and curly quotes."""

from functools import lru_cache

from markov.source import BOUNDARY

_SPELLINGS = {" ": " \n" + BOUNDARY, "'": "'’‘", '"': '"“”'}
_FOLDED = {spelling: char for char, spellings in _SPELLINGS.items() for spelling in spellings}


@lru_cache(maxsize=8192)
def fold(char: str) -> str:
    """The plainest character that `char` may stand for."""
    lower = char.lower()
    return _FOLDED.get(char) or (lower if lower.upper() == char else char)


@lru_cache(maxsize=8192)
def spellings(folded: str) -> str:
    """Every character that folds to this one."""
    if folded in _SPELLINGS:
        return _SPELLINGS[folded]
    upper = folded.upper()
    return folded + upper if upper != folded and upper.lower() == folded else folded
