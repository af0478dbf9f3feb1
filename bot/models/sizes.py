"""How much memory a text takes once it is a model."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TextSize:
    length: int = 0
    width: int = 1
    """Bytes a character. A Python string gives each as many as its widest needs."""

    def plus(self, text: str) -> "TextSize":
        widest = 0 if text.isascii() else ord(max(text))
        width = 1 if widest < 0x100 else 2 if widest < 0x10000 else 4
        return TextSize(self.length + len(text), max(self.width, width))

    @property
    def peak_bytes(self) -> int:
        """The most that building and sorting take."""
        return 20_000 + self.length * (self.width + 8)
