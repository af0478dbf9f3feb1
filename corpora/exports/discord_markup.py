"""What DiscordChatExporter's formats share: author ids, and references written out as text."""

import re

from corpora.errors import CorpusError
from corpora.normalization import Checkpoint, normalize_text

_ID_LIMIT = 2**63
_LONGEST_NAME = 64
_MOST_NAMES = 20_000

# None of these is inside a raw reference (`<@1>`, `<:wave:1>`), an address or a time of day.
_AT_SIGN = re.compile(r"(?<![A-Za-z0-9_</])@(?=\S)")
_NEXT_AT_SIGN = re.compile(r"@(?=\S)")
_CHANNEL = re.compile(
    r"""(?<![\w</&\#]) \# (?![\s\#]|\d+(?![\w-]))
    (?: [^\#\n]{1,100}? [ ]\[voice\] | [^\s,.!?;:()"'’*`]+ )""",
    re.X,
)
_SHORTCODES = re.compile(r"(?<![:<])(?<!<a)(?<!<t)(?:(?!(?<=\d):\d):\w{2,32}:)+(?!\d)", re.A)
# An unknown name is one word, and the capitalised words after a capitalised one.
_FIRST_WORD = re.compile(r"""[^\s,!?;:()]*[^\s,.!?;:()"*]|\S""")
_NEXT_WORD = re.compile(r" ([^\W\d_]{2,32})(?![\w'’])")
_MOST_WORDS = 3
_AFTER_NAME = re.compile(r"(?:['’]s\b)?[,:]?")
_SPACE_BEFORE_STOP = re.compile(r" ([,.!?]+)(?= |$)")


def parse_author_id(value: object, place: str) -> int:
    """The id in `value`. A damaged one is refused: its author could never erase the message."""
    digits = str(value).strip()
    if digits.isascii() and digits.isdigit() and len(digits) < 20 and int(digits) < _ID_LIMIT:
        return int(digits)
    raise damaged_id(place, digits)


def damaged_id(place: str, written: str) -> CorpusError:
    return CorpusError(
        f"{place}: the author id {written[:30]!r} is damaged, as happens in a spreadsheet, so its "
        "author could not be forgotten on request. Use the original file, or export again as JSON."
    )


class ReferenceRemover:
    """Removes `@Annabel Lee`, `#mod-room` and `:blobwave:`, and notes so in `left_out`."""

    def __init__(self, left_out: set[str], checkpoint: Checkpoint) -> None:
        self._left_out, self._checkpoint = left_out, checkpoint
        self._names: set[str] = set()

    def add_name(self, name: object) -> None:
        """Only a known name shows for certain where a mention ends."""
        if isinstance(name, str) and len(name) <= _LONGEST_NAME and name not in self._names:
            if len(self._names) >= _MOST_NAMES:
                self._names.clear()  # A name comes again with each message that mentions it.
            self._names.add(normalize_text(name))

    def remove(self, text: str) -> str:
        kept = whole = normalize_text(text, checkpoint=self._checkpoint)
        if "@" in kept:
            kept = self._noted("mentions", kept, self._without_mentions(kept))
        if "#" in kept:
            kept = self._noted("channel names", kept, _CHANNEL.sub(self._gap, kept))
        if ":" in kept:
            kept = self._noted("emoji shortcodes", kept, _SHORTCODES.sub(self._gap, kept))
        if kept == whole:
            return whole
        kept = "\n".join(" ".join(line.split()) for line in kept.split("\n"))
        return _SPACE_BEFORE_STOP.sub(r"\1", kept).strip()

    def _noted(self, kind: str, before: str, after: str) -> str:
        if after != before:
            self._left_out.add(kind)
        return after

    def _gap(self, _: re.Match[str]) -> str:
        self._checkpoint()
        return " "

    def _without_mentions(self, text: str) -> str:
        kept, position = [], 0
        while sign := _NEXT_AT_SIGN.match(text, position) or _AT_SIGN.search(text, position):
            self._checkpoint()
            kept.append(text[position : sign.start()])
            rest = text[sign.end() : sign.end() + 2 * _LONGEST_NAME]
            length = self._known_length(rest) or _guessed_length(rest)
            after = _AFTER_NAME.match(rest, length)
            position = sign.end() + (after.end() if after else length)
        return " ".join([*kept, text[position:]])

    def _known_length(self, rest: str) -> int:
        for length in range(min(len(rest), _LONGEST_NAME), 0, -1):
            if rest[:length] in self._names and not rest[length : length + 1].isalnum():
                return length
        return 0


def _guessed_length(rest: str) -> int:
    first = _FIRST_WORD.match(rest)
    length = first.end() if first else 0
    for _ in range(_MOST_WORDS - 1 if rest[0].isupper() else 0):
        if (word := _NEXT_WORD.match(rest, length)) and word[1][0].isupper():
            length = word.end()
    return length
