"""How much memory a text takes once it is a model."""

from dataclasses import dataclass

from markov.index.memory import character_bytes, peak_index_bytes


@dataclass(frozen=True)
class TextSize:
    length: int = 0
    width: int = 1
    """Bytes a character. A Python string gives each as many as its widest needs."""

    def plus(self, text: str) -> TextSize:
        return TextSize(self.length + len(text), max(self.width, character_bytes(text)))

    @property
    def peak_bytes(self) -> int:
        """The most that building and sorting take."""
        return peak_index_bytes(self.length + 1, width=self.width)
