"""Letter case, which word models fold away: as evidence in the text, and for filled gaps."""

from collections.abc import Callable, Sequence
from re import Match

from markov.checkpoints import checkpoint
from markov.text import ends_sentence, words

_CAPITALS_TO_SHOUT = 3
_LOOK_BACK = 40


def is_shouted(cells: Sequence[str | None]) -> bool:
    intact = "".join(filter(None, cells))
    return intact.isupper() and sum(map(str.isupper, intact)) >= _CAPITALS_TO_SHOUT


def is_formal(cells: Sequence[str | None]) -> bool:
    """Whether the writer starts sentences with capitals, as far as can be seen."""
    first = next((cell for cell in cells if cell is None or cell.isalpha()), None)
    if first:
        return first.isupper()
    return cells[-1] in (".", "!") or any(cell and cell.isupper() for cell in cells)


def recased(text: str, cells: Sequence[str | None], is_name: Callable[[str], bool]) -> str:
    """`text` with capitals in the gaps that call for them.

    `is_name` says whether a word in lower case takes a capital inside a sentence.
    """
    shouted, formal = is_shouted(cells), is_formal(cells)
    uses_capitals = formal or any(cell and cell.isupper() for cell in cells)
    found = list(words(text))
    # A word's first letter is often intact in another place.
    seen = {
        word[0].lower(): word[0][0].isupper()
        for word in found
        if cells[word.start()] and not _opens_sentence(text, word)
    }
    chars = list(text)
    for word in found:
        own = cells[word.start() : word.end()]
        if None not in own:
            continue
        checkpoint()
        rest = "".join(filter(None, own[1:]))
        if shouted or (rest.isupper() and (own[0] or "A").isupper()):
            capitals = len(own)
        elif own[0]:
            continue
        elif _opens_sentence(text, word):
            capitals = formal
        elif (lower := word[0].lower()) in seen:
            capitals = seen[lower]
        else:
            capitals = uses_capitals and is_name(lower)
        for at in range(word.start(), word.start() + capitals):
            if cells[at] is None:
                chars[at] = capital(chars[at])
    return "".join(chars)


def capital(char: str) -> str:
    """The character's capital, if that is one code point too."""
    return upper if len(upper := char.upper()) == 1 else char


def _opens_sentence(text: str, word: Match[str]) -> bool:
    before = text[max(0, word.start() - _LOOK_BACK) : word.start()].rstrip("\"'“‘«¿¡(*_")
    return not before.strip() or (before[-1].isspace() and ends_sentence(before))
