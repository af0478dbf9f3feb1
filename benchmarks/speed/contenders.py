"""This library and its peers behind one interface, each used in its own fastest way.

A peer with a model for each order keeps only the latest, which flatters its memory.
"""

import json
from array import array
from importlib import import_module
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks import textbook


class Contender:
    """Making one does the imports, which are not timed; `read` or `load` starts the work."""

    builds_ahead = True
    """Whether all building is done before any output, so that one build serves every length."""

    def read(self, text: str) -> None:
        self.text = text
        self.k: int | None = None
        self.model: Any = None

    def use_order(self, k: int) -> None:
        if k != self.k:
            self.model = None
            self.k, self.model = k, self.build(k)

    def build(self, k: int) -> Any:
        raise NotImplementedError

    def write(self, k: int, length: int) -> str:
        raise NotImplementedError

    def save(self, folder: Path) -> None:
        raise NotImplementedError

    def load(self, folder: Path) -> None:
        raise NotImplementedError


class Ours(Contender):
    builds_ahead = False

    def __init__(self) -> None:
        library = import_module("markov")
        self.index_type, self.generate = library.TextIndex, library.generate

    def read(self, text: str) -> None:
        self.index = self.index_type(text)

    def use_order(self, k: int) -> None:
        """One index serves every order."""

    def write(self, k: int, length: int) -> str:
        return str(self.generate(self.index, k=k, length=length, rng=Random(k)))

    def save(self, folder: Path) -> None:
        self.index.save(folder / "index")

    def load(self, folder: Path) -> None:
        self.index = self.index_type.load(folder / "index")


class Textbook(Contender):
    def build(self, k: int) -> Any:
        return textbook.build(self.text, k)

    def write(self, k: int, length: int) -> str:
        return textbook.generate(self.model, self.text[:k], length)


class Markovify(Contender):
    """Compiled only for output that is long beside its number of states, where that pays."""

    def __init__(self) -> None:
        self.library = import_module("markovify")

    def build(self, k: int) -> Any:
        return self.library.Chain([list(self.text)], k)

    def write(self, k: int, length: int) -> str:
        chain = self.model.compile() if length > 2 * len(self.model.model) else self.model
        drawn: list[str] = []
        while len(drawn) < length:
            drawn += islice(chain.gen(), length - len(drawn))
        return "".join(drawn)

    def save(self, folder: Path) -> None:
        (folder / "chain").write_text(self.model.to_json())

    def load(self, folder: Path) -> None:
        self.model = self.library.Chain.from_json((folder / "chain").read_text())


class Nltk(Contender):
    """Counts the one order asked for, not all below it as nltk's usual pipeline does."""

    def __init__(self) -> None:
        self.library = import_module("nltk")

    def build(self, k: int) -> Any:
        model = self.library.lm.MLE(k + 1)
        model.fit([self.library.ngrams(self.text + self.text[:k], k + 1)], self.text)
        return model

    def write(self, k: int, length: int) -> str:
        return self.text[:k] + "".join(self.model.generate(length - k, list(self.text[:k])))


class Tokengrams(Contender):
    """Given dense token numbers, since its cost for each draw grows with the vocabulary."""

    def __init__(self) -> None:
        self.library = import_module("tokengrams")

    def read(self, text: str) -> None:
        self.alphabet = sorted(set(text))
        numbers = {ord(char): number for number, char in enumerate(self.alphabet)}
        tokens = text.translate(numbers).encode("utf-16-le")
        self.opening = array("H", tokens[:200]).tolist()
        self.scratch = TemporaryDirectory()
        self.tokens = Path(self.scratch.name, "tokens")
        self.tokens.write_bytes(tokens)
        self.model = self.library.InMemoryIndex.from_token_file(
            str(self.tokens), vocab=len(self.alphabet)
        )

    def use_order(self, k: int) -> None:
        """One index serves every order."""

    def write(self, k: int, length: int) -> str:
        [tokens] = self.model.sample_unsmoothed(self.opening[:k], k + 1, length - k, 1)
        return "".join([self.alphabet[token] for token in tokens])

    def save(self, folder: Path) -> None:
        (folder / "alphabet").write_text(json.dumps([self.alphabet, self.opening]))
        (folder / "tokens").write_bytes(self.tokens.read_bytes())
        self.library.MemmapIndex.build(*self._files(folder), vocab=len(self.alphabet))

    def load(self, folder: Path) -> None:
        self.alphabet, self.opening = json.loads((folder / "alphabet").read_text())
        self.model = self.library.MemmapIndex(*self._files(folder), vocab=len(self.alphabet))

    def _files(self, folder: Path) -> tuple[str, str]:
        return str(folder / "tokens"), str(folder / "table")


CONTENDERS: dict[str, type[Contender]] = {
    "markov": Ours,
    "textbook": Textbook,
    "markovify": Markovify,
    "nltk.lm": Nltk,
    "tokengrams": Tokengrams,
}
