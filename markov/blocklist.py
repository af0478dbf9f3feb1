"""Words that composed text must not contain."""

import re
from collections.abc import Iterable

UNSPACED_SCRIPTS = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
"""Character ranges of the scripts that put no spaces between words."""

_WORD_CHAR = rf"[^\W_{UNSPACED_SCRIPTS}]"


class Blocklist:
    """Whole words and phrases, in any letter case: `ass` matches "Ass!" but not "class"."""

    def __init__(self, words: Iterable[str] = ()) -> None:
        # Case folding respells some letters (ß as ss), so both spellings are kept.
        spellings = {form for word in words for form in (word, word.casefold()) if form.strip()}
        self.longest = max(map(len, spellings), default=0)
        self._pattern = re.compile("|".join(map(_pattern, sorted(spellings))) or "(?!)", re.I)

    def find(self, text: str, start: int = 0) -> re.Match[str] | None:
        """The first blocked word that begins at or after `start`."""
        return self._pattern.search(text, start)


def _pattern(word: str) -> str:
    first, *rest = word.split()
    # The look-behind comes after the first letter, so that most words fail at once.
    before = f"(?<!{_WORD_CHAR}.)" if re.match(_WORD_CHAR, first) else ""
    after = f"(?!{_WORD_CHAR})" if re.match(_WORD_CHAR, word.rstrip()[-1]) else ""
    return re.escape(first[0]) + before + r"\s+".join(map(re.escape, [first[1:], *rest])) + after
