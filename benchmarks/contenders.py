"""This library and its peers behind one interface, each used in its own fastest way.

A peer with a model for each order keeps only the latest, which flatters its memory.
"""

from array import array
from importlib import import_module
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks import textbook
from markov import TextIndex, generate
from markov.generate import generate_pieces


class Contender:
    """Making one does the imports, which are not timed; `load` starts the work."""

    def load(self, text: str) -> None:
        self.text = text
        self.k: int | None = None
        self.model: Any = None

    def write(self, k: int, length: int) -> str:
        """`length` characters at order `k`, building whatever that needs."""
        if k != self.k:
            self.model = None
            self.k, self.model = k, self.build(k)
        return self.draw(k, length)

    def warm_up(self, k: int) -> None:
        """Do all that makes long output faster."""
        self.write(k, k + 1)

    def build(self, k: int) -> Any:
        raise NotImplementedError

    def draw(self, k: int, length: int) -> str:
        raise NotImplementedError


class Ours(Contender):
    def load(self, text: str) -> None:
        self.index = TextIndex(text)

    def write(self, k: int, length: int) -> str:
        return generate(self.index, k=k, length=length, rng=Random(k))

    def warm_up(self, k: int) -> None:
        for _ in generate_pieces(self.index, k=k, length=len(self.index) // 2 + 1000):
            pass


class Textbook(Contender):
    def build(self, k: int) -> Any:
        return textbook.build(self.text, k)

    def draw(self, k: int, length: int) -> str:
        return textbook.generate(self.model, self.text[:k], length)


class Markovify(Contender):
    """Compiled only for long output, where compiling pays."""

    def __init__(self) -> None:
        self.library = import_module("markovify")

    def build(self, k: int) -> Any:
        return self.library.Chain([list(self.text)], k)

    def warm_up(self, k: int) -> None:
        super().warm_up(k)
        self.model.compile(inplace=True)

    def draw(self, k: int, length: int) -> str:
        drawn: list[str] = []
        while len(drawn) < length:
            drawn += islice(self.model.gen(), length - len(drawn))
        return "".join(drawn)


class Nltk(Contender):
    """Counts the one order asked for, not all below it as nltk's usual pipeline does."""

    def __init__(self) -> None:
        self.library = import_module("nltk")

    def build(self, k: int) -> Any:
        model = self.library.lm.MLE(k + 1)
        model.fit([self.library.ngrams(self.text + self.text[:k], k + 1)], self.text)
        return model

    def draw(self, k: int, length: int) -> str:
        return self.text[:k] + "".join(self.model.generate(length - k, list(self.text[:k])))


class Tokengrams(Contender):
    """Given dense token numbers, since its cost for each draw grows with the vocabulary."""

    def __init__(self) -> None:
        self.library = import_module("tokengrams")

    def load(self, text: str) -> None:
        self.alphabet = sorted(set(text))
        tokens = text.translate({ord(char): number for number, char in enumerate(self.alphabet)})
        data = tokens.encode("utf-16-le")
        self.opening = array("H", data[:200]).tolist()
        with TemporaryDirectory() as folder:
            path = Path(folder, "tokens")
            path.write_bytes(data)
            self.model = self.library.InMemoryIndex.from_token_file(
                str(path), vocab=len(self.alphabet)
            )

    def write(self, k: int, length: int) -> str:
        [tokens] = self.model.sample_unsmoothed(self.opening[:k], k + 1, length - k, 1)
        return "".join([self.alphabet[token] for token in tokens])


CONTENDERS: dict[str, type[Contender]] = {
    "markov": Ours,
    "textbook": Textbook,
    "markovify": Markovify,
    "nltk.lm": Nltk,
    "tokengrams": Tokengrams,
}
