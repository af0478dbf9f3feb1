"""Whitespace that Discord would trim or hide: how it is typed, and how it is shown."""

import re
import unicodedata

_SYMBOLS = {" ": "␣", "\n": "⏎", "\t": "⇥"}
_TYPED = {r"\s": " ", r"\n": "\n", r"\t": "\t", "\\\\": "\\"} | {
    symbol: char for char, symbol in _SYMBOLS.items()
}
_TYPED_PATTERN = re.compile("|".join(map(re.escape, _TYPED)))


def with_whitespace(typed: str) -> str:
    return _TYPED_PATTERN.sub(lambda match: _TYPED[match[0]], typed)


def visible(text: str) -> str:
    return "".join(
        _SYMBOLS.get(char) or (f"U+{ord(char):04X}" if _is_invisible(char) else char)
        for char in text
    )


def _is_invisible(char: str) -> bool:
    return unicodedata.category(char) in ("Cc", "Cf", "Zs", "Zl", "Zp") or char == "\ufe0f"
