"""Judging a stretch of generated text as a reader would."""

import re
from itertools import pairwise

from markov.checkpoints import checkpoint
from markov.source import Source
from markov.text import SENTENCE_MARKS, is_word_character

# A shorter message is a common phrase rather than someone's own words.
_QUOTABLE_LENGTH = 20
_RARE_ENDING = 0.1
# Verse and wrapped prose have shorter lines than this, on average.
_PARAGRAPH_LENGTH = 80
_CLOSERS = dict(zip("([{“«„「『（", ")]}”»“」』）", strict=True))
# A straight quotation mark opens before a word. A lone ' closes only after punctuation,
# since elsewhere it may be an apostrophe.
_BRACKET = re.compile(
    r"""(?P<emoticon>(?<!\w)[:;=]-?[()\[\]])
    | (?P<opening>(?<![^\s(\[])"(?=\S))
    | (?P<closing>" | (?<=[.,:;!?])'(?!\w))
    | [][(){}“”«»„「」『』（）]""",
    re.X,
)
# A quick look that most passages fail.
_ANY_BRACKET = re.compile(r"""[][(){}“”«»„「」『』（）"'](?<![^.,:;!?]')""")
_OPENING_APOSTROPHE = re.compile(r"""(?<![^\s"])'\w""")


def has_sentences(source: Source) -> bool:
    """False for chat, lists and lyrics, whose unit is the line."""
    if source.boundary:
        return False
    return sum(map(source.count, SENTENCE_MARKS)) * 10 > source.count("\n")


def has_unwrapped_paragraphs(source: Source) -> bool:
    """Whether a line break ends a paragraph, and never falls in mid-sentence."""
    lines = source.count("\n") - source.count("\n\n")
    return not source.boundary and len(source) > _PARAGRAPH_LENGTH * lines


def holds_heading(passage: str, paragraph_break: str) -> bool:
    """Whether a paragraph stops with no punctuation, as titles and chapter numbers do."""
    paragraphs = map(str.strip, passage.split(paragraph_break)[:-1])
    return any(is_word_character(each[-1]) for each in paragraphs if each)


def open_brackets(text: str) -> int | None:
    """How many brackets and quotations are left open; None if one closes that never opened."""
    if not _ANY_BRACKET.search(text):
        return 0
    expected: list[str] = []
    for match in _BRACKET.finditer(text):
        mark = match[0]
        if match["emoticon"] or (mark == "'" and _OPENING_APOSTROPHE.search(text, 0, match.end())):
            continue
        if match["opening"]:
            expected.append(mark)
        elif expected and mark == expected[-1]:
            expected.pop()
        elif mark in _CLOSERS:
            expected.append(_CLOSERS[mark])
        else:
            return None
    return len(expected)


def repeats_itself(text: str) -> bool:
    """Whether a pair of words comes twice, as when a draft goes round in a circle."""
    pairs = list(pairwise(text.split()))
    return len(set(pairs)) < len(pairs)


def trails_off(source: Source, message: str) -> bool:
    """Whether a message stops on a word, such as "the", that the source's hardly ever end on."""
    if not source.boundary:
        return False
    followers = source.followers(" " + message.rpartition(" ")[2])
    return followers.get(source.boundary, 0) < _RARE_ENDING * followers.get(" ", 0)


def quotes_a_message(source: Source, line: str, given: int = 0) -> bool:
    """Whether the line is copied from a long message, or holds the whole of one.

    The first `given` characters came from the caller, and may be a quotation.
    """
    if not source.boundary or len(line) < max(_QUOTABLE_LENGTH, given + 1):
        return False
    if source.count(line):
        return True
    for start in range(len(line) - _QUOTABLE_LENGTH + 1):
        checkpoint()
        if start and line[start - 1].islower() and line[start].islower():
            continue
        for end in range(max(start + _QUOTABLE_LENGTH, given + 1), len(line) + 1):
            followers = source.followers(source.boundary + line[start:end])
            if source.boundary in followers:
                return True
            if not followers:
                break
    return False
