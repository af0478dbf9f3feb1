"""Picking up a word from what someone said, and writing backwards from it."""

import re
from random import Random

from markov.blocklist import Blocklist
from markov.source import Source
from markov.text.segmenting import UNSPACED_SCRIPTS
from markov.writing.quality import ends_sentence, is_balanced

_WORD = re.compile(
    rf"[^\W\d_{UNSPACED_SCRIPTS}]{{3,30}}|[\u30a0-\u30ff]{{2,8}}|[\u3400-\u9fff]{{2}}"
)
_MOST_WORDS = 60
_LONGEST_LEAD = 70
_LEAD_ATTEMPTS = 6


def distinctive_word(source: Source, text: str, *, blocklist: Blocklist) -> str | None:
    """The word of `text` that is rarest in the source, spelled as the source spells it."""
    ranked = []
    for word in list(dict.fromkeys(_WORD.findall(text)))[:_MOST_WORDS]:
        forms = dict.fromkeys([word.lower(), word.capitalize(), word])
        counts = {form: _occurrences(source, form) for form in forms}
        total = sum(counts.values())
        if total and not blocklist.find(word):
            # A word seen once in a channel may be known only from this very message.
            lone = total == 1 and bool(source.boundary)
            ranked.append((lone, total, -len(word), max(counts, key=counts.__getitem__)))
    return min(ranked)[-1] if ranked else None


def lead_up_to(source: Source, word: str, *, k: int, rng: Random) -> str:
    """The beginning of a message or sentence that ends with `word`, which must occur."""
    frequencies = source.followers("")
    alphabet = sorted(frequencies, key=lambda char: (-frequencies[char], char))
    for _ in range(_LEAD_ATTEMPTS):
        text = " " + word if source.count(" " + word) else word
        while len(text) < _LONGEST_LEAD:
            char = _draw_predecessor(source, text[:k], alphabet, rng)
            text = char + text
            if char == source.boundary or text.startswith("\n\n") or ends_sentence(text[:2]):
                lead = text[1:].lstrip()
                if lead and is_balanced(lead):
                    return lead
                break
    return word


def _occurrences(source: Source, word: str) -> int:
    if re.match(f"[{UNSPACED_SCRIPTS}]", word):
        return source.count(word)
    return sum(
        count
        for before in (" ", source.boundary or "\n")
        for char, count in source.followers(before + word).items()
        if not char.isalnum()
    )


def _draw_predecessor(source: Source, context: str, alphabet: list[str], rng: Random) -> str:
    while not (total := source.count(context)):
        context = context[:-1]
    remaining = rng.randrange(total)
    for char in alphabet:
        remaining -= source.count(char + context)
        if remaining < 0:
            return char
    return alphabet[0]
