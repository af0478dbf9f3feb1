"""What of a chat message is worth learning."""

import re

from corpora import normalize_text
from corpora.references import DISCORD_REFERENCE, LINK, MASKED_LINK
from markov.text import characters

CUSTOM_EMOJI = r"<a?:\w{1,32}:\d{1,20}>"

# Discord's own limit. Only a file can hold a longer message.
_LONGEST_MESSAGE = 4000

_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\uf8ff\ufeff"
    r"\U000f0000-\U0010ffff]"
)
_HIDDEN = re.compile(r"```.*?(?:```|\Z)|\|\|.+?\|\|", re.S)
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


def clean(content: str) -> str:
    """One line of plain words and emoji; "" if nothing is left."""
    text = normalize_text(_UNPRINTABLE.sub("", trimmed(content)))
    text = _HIDDEN.sub(" ", text)
    text = MASKED_LINK.sub(r"\1", text)
    text = _LINE_MARKER.sub("", DISCORD_REFERENCE.sub(" ", text))
    # The remaining patterns are slow, and a quick look shows that most messages need none.
    if _ANY_MARKER.search(text):
        text = _EMPHASIS.sub(lambda match: match[1] or match[2] or "", text)
    if _ANY_ADDRESS.search(text):  # After the markers are gone, so that none can hide a link.
        text = LINK.sub(" ", text)
    words = text.split()
    text = " ".join(words)
    if len(words) - len(set(words)) >= 3:
        text = _REPEATED_WORDS.sub(r"\1\1\1", text + " ").rstrip()
    return _REPEATED_SOUNDS.sub(_shortened, text) if _ANY_RUN.search(text) else text


def trimmed(text: str) -> str:
    """No longer than a message may be, so that no pattern runs long on it."""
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
