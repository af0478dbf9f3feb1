"""What of a chat message is worth learning."""

import re

from corpora import normalize_text
from markov.text import characters

CUSTOM_EMOJI = r"<a?:\w{1,32}:\d{1,20}>"

# Discord's own limit. Only a file can hold a longer message.
_LONGEST_MESSAGE = 4000

_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\uf8ff\ufeff"
    r"\U000f0000-\U0010ffff]"
)
_HIDDEN = re.compile(r"```.*?(?:```|\Z)|\|\|.+?\|\|", re.S)
_MASKED_LINK = re.compile(r"\[([^\[\]\n]*)\]\(<?https?://[^\s()]*(?:\([^\s()]*\))?>?\)", re.I)
_REFERENCE = re.compile(
    r"<(?:@[!&]?|#)\d+>[:,]?|<t:-?\d+(?::\w)?>|</[^<>:]{1,100}:\d+>|<id:\w+>|@everyone|@here"
)
_LINK = re.compile(
    r"""<?(?:\b[a-z][a-z0-9+]{1,15}://|https?://|\bwww\.)\S*
    | (?<![\w.+-]) [\w.+-]+ @ [\w-]+ \. [\w.-]+
    | (?<![\w.-]) (?:[\w-]+\.)+ (?: [a-z]{2,12}/\S* | (?:com|net|org|gg|io)\b )""",
    re.I | re.X | re.A,
)
_LINE_MARKER = re.compile(r"^ *(?:(?:>>>|>|-#|#{1,3}|[-*]) +)+", re.M)
_EMPHASIS = re.compile(
    rf"""({CUSTOM_EMOJI}|¯\\_\(ツ\)_/¯) | \\([^\w\s]|_)
    | `+ | ~~ | \*{{2,}} | __+
    | (?<!\S)\*(?=\S) | (?<=\S)\*(?!\w) | (?<!\w)_(?=\w) | (?<=\w)_(?!\w)""",
    re.X,
)
_REPEATED_WORDS = re.compile(r"(?<!\S)((?:\S+ ){1,8}?)\1{3,}")
_REPEATED_SOUNDS = re.compile(rf"(<a?:\w+:\d+>)\1{{3,}}|{CUSTOM_EMOJI}|(\D{{1,10}}?)\2{{5,}}")
_ANY_MARKER = re.compile(r"[*_`~\\]")
_ANY_ADDRESS = re.compile(r"\.\w|://")
_ANY_RUN = re.compile(r"(\S)\1{5}|\S{12}")
# Nothing tells where a name with spaces ends, so the capitalised words after it go too.
_EXPORT_NAME = re.compile(
    r"""(?<!\w) @[^\s@]\S*+ (?: (?<![,:.!?]) [ ] (?!I\b) [A-ZÀ-ÞА-Я]\S*+ ){0,3}
    | (?<!\S) \#(?!\d+\b)[^\s\#]\S*+
    | (?<![\w<]) :\w{2,32}: """,
    re.X,
)


def clean(content: str) -> str:
    """One line of plain words and emoji; "" if nothing is left."""
    text = normalize_text(_UNPRINTABLE.sub("", _trimmed(content)))
    text = _HIDDEN.sub(" ", text)
    text = _MASKED_LINK.sub(r"\1", text)
    text = _LINE_MARKER.sub("", _REFERENCE.sub(" ", text))
    # The remaining patterns are slow, and a quick look shows that most messages need none.
    if _ANY_MARKER.search(text):
        text = _EMPHASIS.sub(lambda match: match[1] or match[2] or "", text)
    if _ANY_ADDRESS.search(text):  # After the markers are gone, so that none can hide a link.
        text = _LINK.sub(" ", text)
    words = text.split()
    text = " ".join(words)
    if len(words) - len(set(words)) >= 3:
        text = _REPEATED_WORDS.sub(r"\1\1\1", text + " ").rstrip()
    return _REPEATED_SOUNDS.sub(_shortened, text) if _ANY_RUN.search(text) else text


def without_export_names(text: str) -> str:
    """A cleaned message without what an export spells out: `@name`, `#channel` and `:emoji:`."""
    text = _trimmed(text)
    if "@" in text or "#" in text or ":" in text:
        return " ".join(_EXPORT_NAME.sub(" ", text).split())
    return text


def _trimmed(text: str) -> str:
    if len(text) <= _LONGEST_MESSAGE:
        return text
    end = text.rfind(" ", _LONGEST_MESSAGE // 2, _LONGEST_MESSAGE + 1)
    if end < 0:
        end = _LONGEST_MESSAGE - len(characters(text[: _LONGEST_MESSAGE + 1])[-1]) + 1
    return text[:end]


def _shortened(run: re.Match[str]) -> str:
    if run[1]:
        return run[1] * 3
    return run[2] * 5 if run[2] else run[0]
