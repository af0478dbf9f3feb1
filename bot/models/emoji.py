"""Custom emoji as single private-use characters, so that a model never takes one apart."""

import re
from itertools import chain

from bot.learning.cleaning import CUSTOM_EMOJI

_EMOJI = re.compile(CUSTOM_EMOJI)
_PRIVATE_USE = "[\ue000-\uf8ff\U000f0000-\U0010ffff]"
_SYMBOL = re.compile(_PRIVATE_USE)
_EMOJI_OR_SYMBOL = re.compile(f"{CUSTOM_EMOJI}|{_PRIVATE_USE}")
_FIRST_SPARE = 0x100000


class EmojiTable:
    """The symbols of one server's models. Entries never change, so encoding is repeatable."""

    def __init__(self) -> None:
        self.symbols: dict[str, str] = {}
        self.emoji: dict[str, str] = {}
        # The first range keeps a string at two bytes a character.
        self._unused = chain(range(0xE000, 0xF900), range(0xF0000, 0xFFFFE))

    def encode(self, text: str) -> str:
        return _EMOJI.sub(self._symbol, text) if "<" in text else text

    def _symbol(self, match: re.Match[str]) -> str:
        if match[0] not in self.symbols and (code := next(self._unused, None)):
            self.symbols[match[0]], self.emoji[chr(code)] = chr(code), match[0]
        return self.symbols.get(match[0], "")


class Codec:
    """Translates one request. Emoji that no model knows get symbols that last only as long."""

    def __init__(self, table: EmojiTable) -> None:
        self._table = table
        self._spare: dict[str, str] = {}
        self._meanings: dict[str, str] = {}

    def encode(self, text: str) -> str:
        return _EMOJI_OR_SYMBOL.sub(self._symbol, text)

    def decode(self, text: str) -> str:
        return _SYMBOL.sub(
            lambda match: self._meanings.get(match[0]) or self._table.emoji.get(match[0], match[0]),
            text,
        )

    def _symbol(self, match: re.Match[str]) -> str:
        if known := self._spare.get(match[0]) or self._table.symbols.get(match[0]):
            return known
        symbol = self._spare[match[0]] = chr(_FIRST_SPARE + len(self._spare))
        self._meanings[symbol] = match[0]
        return symbol
