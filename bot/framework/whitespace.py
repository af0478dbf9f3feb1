"""Whitespace that Discord would trim or hide: how it is typed, and how it is shown."""

import re
import unicodedata

from markov.text import characters

_SYMBOLS = {" ": "␣", "\n": "⏎", "\t": "⇥"}
_TYPED = {r"\s": " ", r"\n": "\n", r"\t": "\t", "\\\\": "\\"} | {
    symbol: char for char, symbol in _SYMBOLS.items()
}
_TYPED_PATTERN = re.compile("|".join(map(re.escape, _TYPED)))


def with_whitespace(typed: str) -> str:
    return _TYPED_PATTERN.sub(lambda match: _TYPED[match[0]], typed)


def visible(text: str) -> str:
    """A joiner or selector that is part of a visible character, as in an emoji, is left alone."""
    return "".join(
        "".join(map(_symbol, char)) if _is_invisible(char) else char for char in characters(text)
    )


def _symbol(code_point: str) -> str:
    return _SYMBOLS.get(code_point) or f"U+{ord(code_point):04X}"


def _is_invisible(char: str) -> bool:
    return unicodedata.category(char[0]) in ("Cc", "Cf", "Zs", "Zl", "Zp") or char[0] == "\ufe0f"
