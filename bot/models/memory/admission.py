"""Whether a new text will fit as a model, by the figures that loading it goes by."""

from bot.models.memory.budget import Model
from bot.models.memory.sizes import TextSize
from bot.settings import MEGABYTE
from corpora import CorpusError

# An answer takes memory for each distinct character. Chinese and Korean together use half this.
_MOST_DISTINCT_CHARACTERS = 40_000


class Admission:
    def __init__(self, file_name: str, budget: int) -> None:
        self._file_name, self._budget = file_name, budget
        self._model, self._size = Model(None, None), TextSize()
        self._alphabet: set[str] = set()

    def add(self, piece: str) -> None:
        """Count the next piece of the text. Raises CorpusError as soon as it is too much."""
        encoded = self._model.emoji.encode(piece)
        self._size = self._size.plus(encoded)
        if self._size.peak_bytes + self._model.side_bytes > self._budget:
            raise CorpusError(
                f"{self._file_name} holds more text than the {self._budget // MEGABYTE} MB of "
                "MARKOV_MEMORY_MB leave room for. Use a shorter file, or have that setting raised."
            )
        if not encoded.isascii():
            self._alphabet.update(encoded)
        if len(self._alphabet) > _MOST_DISTINCT_CHARACTERS:
            raise CorpusError(
                f"{self._file_name} has over {_MOST_DISTINCT_CHARACTERS:,} different characters, "
                "which no language does. Use a file of ordinary text."
            )
