"""Finding a noisy text's language, from the commonest words of each."""

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import groupby, islice
from math import exp, log
from operator import add

from markov.checkpoints import checkpoint
from markov.language.folding import fold
from markov.language.words import Language
from markov.repair.gaps import GAP, parse
from markov.source import Source
from markov.text import is_unspaced, is_word_character

_COMMON_WORDS = 4000
_LONGEST_WORD = 20
_CHARACTERS_READ = 400
_DECISIVE_LEAD = 12.0
_RARE_LETTER = 2e-4
_UNSEEN_LETTER = 1e-6
_UNLISTED = 0.2
_LETTER_PER_GAP = 0.85
_BYTES_PER_WORD = 30


class LanguageFinder[L: Language]:
    """A naive Bayes classifier over words, which may have gaps. Threads may share it."""

    def __init__(self, languages: Sequence[L]) -> None:
        self._languages = languages
        self._letters: dict[str, list[float]] = {}
        # By length: the words of all languages end to end, and each one's language and frequency.
        self._words = [""] * (_LONGEST_WORD + 1)
        self._owners = [array("H") for _ in self._words]
        self._frequencies = [array("f") for _ in self._words]
        for number, language in enumerate(languages):
            checkpoint()
            letters: list[str] = []
            joined: list[list[str]] = [[] for _ in self._words]
            for frequency, words in language.frequencies(_COMMON_WORDS):
                letters += words
                for word in words:
                    if (size := len(word)) <= _LONGEST_WORD:
                        joined[size].append(word)
                        self._owners[size].append(number)
                        self._frequencies[size].append(frequency)
            self._count_letters(number, " ".join(letters))
            self._words = list(map(add, self._words, map("".join, joined), strict=False))
        self._unseen = [log(_UNSEEN_LETTER)] * len(languages)

    @staticmethod
    def peak_bytes(languages: Sequence[Language]) -> int:
        """The most memory that loading takes, which is more than `nbytes`."""
        return 2 * len(languages) * _COMMON_WORDS * _BYTES_PER_WORD

    @property
    def nbytes(self) -> int:
        """An estimate of the memory held."""
        return len(self._languages) * _COMMON_WORDS * _BYTES_PER_WORD

    def find(self, noisy: str) -> L | None:
        """The likeliest language, or None if most of the letters are not of its alphabet."""
        text = "".join(
            GAP if cell is None else " " if cell == GAP else fold(cell)
            for cell in parse(noisy[:_CHARACTERS_READ])
        )
        scores = [log(language.prior) for language in self._languages]
        # Whole words are the quicker to look up, and mostly settle it.
        for word in sorted(dict.fromkeys(_words(text)), key=lambda word: word.count(GAP)):
            checkpoint()
            scores = list(map(add, scores, map(log, self._likelihoods(word)), strict=False))
            if len(scores) > 1 and (top := nlargest(2, scores))[0] - top[1] > _DECISIVE_LEAD:
                break
        best = scores.index(max(scores))
        return self._languages[best] if self._covers(best, text) else None

    def _count_letters(self, language: int, sample: str) -> None:
        for letter, count in Counter(sample).items():
            if letter not in self._letters:
                self._letters[letter] = [log(_UNSEEN_LETTER)] * len(self._languages)
            self._letters[letter][language] = log(count / len(sample))

    def _covers(self, language: int, text: str) -> bool:
        balance = 0
        for letter in filter(str.isalpha, text):
            if self._letters.get(letter, self._unseen)[language] > log(_RARE_LETTER):
                balance += 1
            else:
                # One character of an unspaced script says about as much as three letters.
                balance -= 3 if is_unspaced(letter) else 1
        return balance >= 0

    def _likelihoods(self, word: str) -> list[float]:
        """By language. The word's gaps are letters, or else they all part words."""
        whole = self._as_one_word(word)
        if GAP not in word:
            return whole
        parted = [(1 - _LETTER_PER_GAP) ** word.count(GAP)] * len(whole)
        for piece in filter(None, word.split(GAP)):
            parted = [a * b for a, b in zip(parted, self._as_one_word(piece), strict=True)]
        return list(map(add, whole, parted, strict=False))

    def _as_one_word(self, word: str) -> list[float]:
        letters = [self._letters.get(c, self._unseen) for c in word.replace(GAP, "") + " "]
        found = [_UNLISTED * exp(sum(column)) for column in zip(*letters, strict=True)]
        owners, frequencies = self._owners[len(word)], self._frequencies[len(word)]
        for entry in self._matches(word):
            found[owners[entry]] += frequencies[entry]
        return found

    def _matches(self, word: str) -> Iterator[int]:
        """The numbers of the entries that fit the word, found by its longest intact piece."""
        size, words = len(word), self._words[len(word)]
        piece = max(word.split(GAP), key=len)
        offset = word.index(piece)
        intact = [(at, char) for at, char in enumerate(word) if char != GAP]
        at = words.find(piece, offset)
        while at >= 0:
            entry, shift = divmod(at - offset, size)
            if not shift and all(words[at - offset + n] == char for n, char in intact):
                yield entry
            at = words.find(piece, (entry + 1) * size + offset)


def _words(text: str) -> Iterator[str]:
    """The runs of letters and gaps that have a letter and no digit."""
    for is_word, run in groupby(text, lambda char: char in (GAP, "'") or is_word_character(char)):
        word = "".join(islice(run, _LONGEST_WORD)).strip("'")
        if is_word and any(map(str.isalpha, word)) and not any(map(str.isdigit, word)):
            yield word


def knows_alphabet(sources: Sequence[Source], noisy: str) -> bool:
    """Whether most of the text's letters occur in the sources.

    If not, there is no point in a repair: Latin letters in a Russian word can even look right.
    """
    known = {fold(char) for source in sources for char in source.followers("")}
    letters = [fold(char) in known for char in noisy if char.isalpha()]
    return 2 * sum(letters) >= len(letters)
