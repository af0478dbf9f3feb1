"""What is known of each language's words: wordfreq's lists, and CMU Sphinx's English trigrams.

Nothing is cached here, so whoever loads a list decides how long it stays in memory.
"""

import gzip
import re
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

lazy from msgpack import Unpacker

from corpora.errors import CorpusError
from corpora.slurs import slurs

_ENGLISH = Path(__file__).parent / "bundled" / "english"
_REINSTALL = "{} is missing: run `pip install -e .` in the project."

# wordfreq writes every number of several digits in zeros.
_NUMBERS = {"00": range(10, 100), "000": range(100, 1000), "0000": range(1900, 2040)}
_NOT_A_WORD = re.compile(r"[\d._,:·]|[\u2000-\u2bff\ufe00-\ufe0f\U0001f000-\U000effff©®°]")

# It parts an elided word from the next one, and drops its apostrophe.
_ELIDED = {"fr": "c d j l m n qu s t", "it": "c d l un", "ca": "d l m n s"}
_ALSO_UNELIDED = {"un"}

# Its case folding turns ß into ss. These are the stems after which ß is likely.
_SHARP_S = re.compile(
    r"(ei|ie|(?<=[a-z])au|äu|^au(?=sse[nr])|gr[oöuü]|stra|spa|f[uü]|sü|blo|st[oö]|^m[aä]|gemä)ss"
)

_ENGLISH_QUESTION_WORDS = (
    "what who whose which when where why how am is are was were do does did have has can could "
    "will would shall should may isn aren wasn doesn didn anyone anybody"
)


@dataclass(frozen=True)
class Language:
    """One language's data, in the form that `markov.WordModels` loads."""

    code: str
    name: str
    prior: float
    """A rough guess at the odds of chat in this language, against chat in one with no list."""

    @property
    def slurs(self) -> tuple[str, ...]:
        return slurs(self.code)

    @property
    def question_words(self) -> list[str]:
        return _ENGLISH_QUESTION_WORDS.split() if self.code == "en" else []

    def frequencies(self, limit: int) -> Iterator[tuple[float, list[str]]]:
        """About `limit` words in lower case, commonest first, in bands of equal frequency."""
        for frequency, words in self._bands(limit):
            yield frequency, self._as_typed([w for w in words if w.isalpha() or _is_word(w)])
            for zeros in _NUMBERS.keys() & words:
                numbers = _NUMBERS[zeros]
                yield frequency / len(numbers), list(map(str, numbers))

    def trigrams_path(self) -> Path | None:
        return english_trigrams_path() if self.code == "en" else None

    def capitalized(self) -> list[str]:
        """Words that take a capital anywhere in a sentence, in lower case."""
        return _english_file("capitalized.txt").read_text().split() if self.code == "en" else []

    def _bands(self, limit: int) -> Iterator[tuple[float, list[str]]]:
        """A list is a msgpack array: a header, then the words at 0, 1, 2... centibels below 1.

        It is read here because wordfreq reads a list whole and keeps it for good.
        """
        with gzip.open(self._list_path()) as file:
            unpacker = Unpacker(file, read_size=16_384)
            bands = unpacker.read_array_header() - 1
            unpacker.skip()
            for centibels in range(bands):
                if limit <= 0:
                    return
                if words := unpacker.unpack():
                    yield 10 ** (-centibels / 100), words
                    limit -= len(words)

    def _list_path(self) -> Path:
        spec = find_spec("wordfreq")
        if spec is None or spec.origin is None:
            raise CorpusError(_REINSTALL.format("wordfreq"))
        large = Path(spec.origin).parent / "data" / f"large_{self.code}.msgpack.gz"
        return large if large.is_file() else large.with_name(f"small_{self.code}.msgpack.gz")

    def _as_typed(self, words: list[str]) -> list[str]:
        """Undo what wordfreq's tokenizer and case folding did to the spelling."""
        if self.code == "el":
            return [word[:-1] + "ς" if word[-1] == "σ" else word for word in words]
        if self.code == "de":
            sharp = [_SHARP_S.sub(r"\1ß", word) for word in words if "ss" in word]
            return words + [word for word in sharp if "ß" in word]
        if elided := set(_ELIDED.get(self.code, "").split()).intersection(words):
            kept = [word for word in words if word not in elided or word in _ALSO_UNELIDED]
            return kept + [word + "'" for word in sorted(elided)]
        return words


def english_trigrams_path() -> Path:
    """The file of CMU Sphinx's English word trigram model."""
    return _english_file("en-us.lm.bin")


def _english_file(name: str) -> Path:
    if not (_ENGLISH / name).is_file():
        raise CorpusError(_REINSTALL.format("The English word model"))
    return _ENGLISH / name


def _is_word(token: str) -> bool:
    return (len(token) == 1 and token.isdecimal()) or not _NOT_A_WORD.search(token)


# wordfreq also has Chinese, Japanese and Korean, in tokens that spaces do not set apart.
_NAMES_BY_PRIOR = {
    40: "en English",
    2: "es Spanish,pt Portuguese,fr French,de German,ru Russian",
    0.8: "it Italian,pl Polish,tr Turkish,nl Dutch,id Indonesian,uk Ukrainian,ar Arabic,"
    "vi Vietnamese,sv Swedish,fil Filipino,hi Hindi",
    0.4: "bg Bulgarian,bn Bengali,cs Czech,da Danish,el Greek,fa Persian,fi Finnish,he Hebrew,"
    "hu Hungarian,nb Norwegian,ro Romanian,sh Serbo-Croatian",
    0.2: "ca Catalan,is Icelandic,lt Lithuanian,lv Latvian,mk Macedonian,ms Malay,sk Slovak,"
    "sl Slovenian,ta Tamil,ur Urdu",
}
LANGUAGES = tuple(
    Language(code, name, prior)
    for prior, names in _NAMES_BY_PRIOR.items()
    for code, name in map(str.split, names.split(","))
)
"""Every language that has a word list, English first."""

ENGLISH = LANGUAGES[0]
