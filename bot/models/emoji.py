"""Custom emoji as single private-use characters, so that a model never takes one apart.

Private-use characters in the text itself are given symbols too, so none can pass for an emoji.
"""

import re
from collections.abc import Callable, Mapping
from itertools import chain

from bot.learning.cleaning import CUSTOM_EMOJI
from markov import Source

_PRIVATE_USE = "[\ue000-\uf8ff\U000f0000-\U0010ffff]"
_SYMBOL = re.compile(_PRIVATE_USE)
_NEEDS_SYMBOL = re.compile(f"{CUSTOM_EMOJI}|{_PRIVATE_USE}")
# The first range keeps a string at two bytes a character.
_MODEL_CODES = range(0xE000, 0xF900), range(0xF0000, 0xFFFFE)
_REQUEST_CODES = range(0x100000, 0x10FFFE)
_BYTES_PER_ENTRY = 350


class EmojiTable:
    """The symbols of one model. Entries never change, so encoding is repeatable."""

    def __init__(self, *codes: range) -> None:
        self.symbols: dict[str, str] = {}
        self.meanings: dict[str, str] = {}
        self._unused = chain(*(codes or _MODEL_CODES))

    @property
    def nbytes(self) -> int:
        return _BYTES_PER_ENTRY * len(self.symbols)

    def encode(self, text: str) -> str:
        if text.isascii() and "<" not in text:
            return text
        return _NEEDS_SYMBOL.sub(lambda match: self.symbol(match[0]), text)

    def symbol(self, meaning: str) -> str:
        """Empty once the table is full."""
        if meaning not in self.symbols and (code := next(self._unused, None)):
            self.meanings[chr(code)] = meaning
            self.symbols[meaning] = chr(code)
        return self.symbols.get(meaning, "")


class Codec:
    """One request's symbols: those of one model, and spare ones for whatever that lacks."""

    def __init__(self, table: EmojiTable) -> None:
        self._table, self._spare = table, EmojiTable(_REQUEST_CODES)

    def encode(self, text: str) -> str:
        return _NEEDS_SYMBOL.sub(lambda match: self._symbol(match[0]), text)

    def decode(self, text: str) -> str:
        return _SYMBOL.sub(lambda match: self._meaning(match[0]), text)

    def view(self, source: Source, table: EmojiTable) -> Source:
        """A model's source, in this request's symbols."""
        if table is self._table or not table.symbols:
            return source
        return _Translated(
            source,
            # The model has no spare symbol, so one stands for an emoji that it never saw.
            inward=lambda symbol: table.symbols.get(self._meaning(symbol), chr(_REQUEST_CODES[0])),
            outward=lambda symbol: self._symbol(table.meanings[symbol]),
        )

    def _symbol(self, meaning: str) -> str:
        # Spare first: a new message may add to the model's table in mid-request.
        known = self._spare.symbols.get(meaning) or self._table.symbols.get(meaning)
        return known or self._spare.symbol(meaning)

    def _meaning(self, symbol: str) -> str:
        return self._spare.meanings.get(symbol) or self._table.meanings.get(symbol, "")


class _Translated:
    """A source whose symbols stand for other emoji than the request's do."""

    def __init__(
        self, source: Source, *, inward: Callable[[str], str], outward: Callable[[str], str]
    ) -> None:
        self._source, self._inward, self._outward = source, inward, outward

    @property
    def boundary(self) -> str:
        return self._source.boundary

    def __len__(self) -> int:
        return len(self._source)

    def count(self, context: str) -> int:
        return self._source.count(_replaced(context, self._inward))

    def followers(self, context: str) -> Mapping[str, int]:
        counts = self._source.followers(_replaced(context, self._inward))
        if not _SYMBOL.search("".join(counts)):
            return counts
        renamed = ((_replaced(char, self._outward), count) for char, count in counts.items())
        return {char: count for char, count in renamed if char}


def _replaced(text: str, symbol_for: Callable[[str], str]) -> str:
    return text if text.isascii() else _SYMBOL.sub(lambda match: symbol_for(match[0]), text)
