"""Picking up a word from what someone said, and writing backwards from it."""

import re
from collections.abc import Callable
from itertools import islice, pairwise
from math import log
from random import Random

from markov.blocklist import Blocklist
from markov.checkpoints import checkpoint
from markov.language.trigrams import TrigramModel
from markov.source import Source
from markov.text import ends_sentence, is_unspaced, is_word_character, words
from markov.writing.drawing import LONGEST_WORD, needs_no_space
from markov.writing.quality import open_brackets
from markov.writing.ranking import spelled_for_model

_MOST_WORDS = 60
_MOST_TOPICS = 3
_SHORTEST_TOPIC = 3
# In nats: the commonest hundred or so English words, which are never a topic.
_FUNCTION_WORD = -6.8
_UNKNOWN_WORD = -14.0
# Japanese writes its content words in katakana and kanji, and its grammar in hiragana.
_KATAKANA_WORD = re.compile("[\u30a0-\u30ff]{2,8}")
_HIRAGANA = re.compile("[\u3040-\u309f]")

# One for each attempt. A long lead leaves little room for anything new, so it is a last resort.
_LONGEST_LEADS = (60, 60, 60, 60, 120, 120)
_LEAD_CONTEXT = 16
_ECHOED_WORDS = 3
_ECHOED_UNSPACED = 6


def topics(
    source: Source, said: str, *, blocklist: Blocklist, word_model: TrigramModel | None
) -> list[str]:
    """The most distinctive words of `said` that the source has, spelled as it spells them."""
    ranked = []
    for word in islice(dict.fromkeys(_candidates(said)), _MOST_WORDS):
        checkpoint()
        forms = dict.fromkeys([word.lower(), word.capitalize(), word])
        counts = {form: _occurrences(source, form) for form in forms}
        total = sum(counts.values())
        usual = _log_probability(word, word_model)
        if total and usual < _FUNCTION_WORD and not blocklist.find(word):
            # A word seen once in a channel may be known only from this very message.
            lone = total == 1 and bool(source.boundary)
            form = max(counts, key=counts.__getitem__)
            ranked.append((lone, log(total) + usual, -len(word), form))
    return [rank[-1] for rank in sorted(ranked)[:_MOST_TOPICS]]


def leads_up_to(source: Source, word: str, *, rng: Random) -> list[str]:
    """Beginnings of messages or sentences that end with `word`, which must occur."""
    frequencies = source.followers("")
    alphabet = sorted(frequencies, key=lambda char: (-frequencies[char], char))
    leads: list[str] = []
    endings = _endings(source, word)
    for longest in _LONGEST_LEADS:
        if leads and longest > _LONGEST_LEADS[0]:
            break
        (text,) = rng.choices(list(endings), list(endings.values()))
        # The character after the word only shows that it is whole.
        size = len(text) - 1
        while size < longest and not _opens(source, text):
            checkpoint()
            text, size = _draw_predecessor(source, text, alphabet, rng) + text, size + 1
        lead = text[1:-1].lstrip().lstrip(source.boundary)
        if size < longest and open_brackets(lead) is not None:
            leads.append(lead if word in lead else word)
    return leads


def echoes(said: str) -> Callable[[str], bool]:
    """A test for a reply that repeats a stretch of `said`, or adds no word of its own."""
    heard = spelled_for_model(said)
    size = _ECHOED_UNSPACED if any(is_unspaced(word[0]) for word in heard) else _ECHOED_WORDS
    size = max(2, min(size, len(heard)))
    known, stretches = set(heard), _stretches(heard, size)

    def is_echo(reply: str) -> bool:
        spoken = spelled_for_model(reply)
        return (
            reply.strip() == said.strip()
            or (bool(spoken) and known.issuperset(spoken))
            or not stretches.isdisjoint(_stretches(spoken, size))
        )

    return is_echo


def _stretches(wording: list[str], size: int) -> set[tuple[str, ...]]:
    return {tuple(wording[start : start + size]) for start in range(len(wording) - size + 1)}


def _candidates(said: str) -> list[str]:
    """Words, and pairs of characters in scripts that do not show where words end."""
    found = list(words(said))
    return [
        *(
            word[0]
            for word in found
            # Two Hangul syllables are as long as most words.
            if _SHORTEST_TOPIC - (word[0] >= "\uac00") <= len(word[0]) < LONGEST_WORD
            and not (is_unspaced(word[0][0]) or word[0].isdigit())
        ),
        *_KATAKANA_WORD.findall(said),
        *(
            one[0] + other[0]
            for one, other in pairwise(found)
            if one.end() == other.start() and is_unspaced(one[0][0]) and is_unspaced(other[0][0])
            if not (_HIRAGANA.search(pair := one[0] + other[0]) or _KATAKANA_WORD.match(pair))
        ),
    ]


def _log_probability(word: str, model: TrigramModel | None) -> float:
    word = word.lower().replace("’", "'")
    return model.log_probability(word) if model and word in model else _UNKNOWN_WORD


def _endings(source: Source, word: str) -> dict[str, int]:
    """The whole word with the character on each side of it, and how often each of those occurs."""
    unspaced = is_unspaced(word[0])
    return {
        before + word + char: count
        for before in ([""] if unspaced else [" ", source.boundary or "\n"])
        for char, count in sorted(source.followers(before + word).items())
        if unspaced or not is_word_character(char)
    }


def _occurrences(source: Source, word: str) -> int:
    return sum(_endings(source, word).values())


def _opens(source: Source, text: str) -> bool:
    """Whether a message, paragraph or sentence begins after the text's first character."""
    first, second = text[0], text[1]
    return (
        first == source.boundary
        or first == second == "\n"
        or (ends_sentence(first) and (second.isspace() or needs_no_space(first)))
    )


def _draw_predecessor(source: Source, text: str, alphabet: list[str], rng: Random) -> str:
    """The source counts only forwards, so each character is tried, the commonest first."""
    # No context may end with the boundary, or be longer than a circular text.
    context = text[: min(_LEAD_CONTEXT, len(source) - 1)].rstrip(source.boundary)
    remaining = rng.randrange(source.count(context))
    for char in alphabet:
        remaining -= source.count(char + context)
        if remaining < 0:
            return char
    return alphabet[0]
