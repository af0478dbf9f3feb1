"""Judging a stretch of generated text as a reader would."""

import re

from markov.source import Source

# A shorter message is a common phrase rather than someone's own words.
_QUOTABLE_LENGTH = 20
_RARE_ENDING = 0.1
_BRACKETS = dict(zip("([{“«「『", ")]}”»」』", strict=True))
_EMOTICON = re.compile(r"(?<!\w)[:;=]-?[()\[\]]")
_OPENING_QUOTE = re.compile(r"(?<!\S)'\w")
_CLOSING_QUOTE = re.compile(r"[.,:;!?]'(?!\w)")
_SENTENCE_MARKS = ".!?…。！？"
_SENTENCE_END = re.compile(
    r"""(?:(?<!\b[A-Z])(?<!\b[MD]r)(?<!\bMrs)(?<!\bSt)[.!?…]["'”’»)\]]?\s|[。！？][」』]?)\Z"""
)


def has_sentences(source: Source) -> bool:
    """False for chat, lists and lyrics, whose unit is the line."""
    marks = sum(map(source.count, _SENTENCE_MARKS))
    return not source.boundary and marks * 10 > source.count("\n")


def ends_sentence(text: str) -> bool:
    return _SENTENCE_END.search(text, max(0, len(text) - 3)) is not None


def is_balanced(text: str) -> bool:
    """Whether every bracket and quotation mark is closed, emoticons aside."""
    text = _EMOTICON.sub("", text)
    # A lone ' may be an apostrophe, but after punctuation it closes a quotation.
    if (closing := _CLOSING_QUOTE.search(text)) and not _OPENING_QUOTE.search(
        text, 0, closing.end()
    ):
        return False
    return text.count('"') % 2 == 0 and all(
        text.count(left) == text.count(right) and text.find(left) <= text.find(right)
        for left, right in _BRACKETS.items()
    )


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
        if start and line[start - 1].islower() and line[start].islower():
            continue
        for end in range(max(start + _QUOTABLE_LENGTH, given + 1), len(line) + 1):
            followers = source.followers(source.boundary + line[start:end])
            if source.boundary in followers:
                return True
            if not followers:
                break
    return False
