"""What stands between words, which word lists do not say.

A text's shape is the text with each word cut down to one symbol. A character model of shapes
gives the probability of a word's start, a space, a mark or the end.
"""

WORD = "a"
START = "\x02"
# A text that starts with a capital tends to end with a mark, so the two styles end differently.
FORMAL_END = "\x03"
CASUAL_END = "\x04"
SHAPE_ORDER = 3

# In 4,000 separators: rounded from counts in chat and in a novel.
_BETWEEN_WORDS = {
    " ": 3000, ", ": 160, ". ": 60, "-": 36, ".": 16, "/": 10, "? ": 14, "! ": 10, ": ": 10,
    "; ": 8, "'": 8, ' "': 8, '" ': 5, " (": 6, ") ": 4, "... ": 5, " - ": 4, " /": 3, "_": 2,
    ":": 2, ",": 2, "' ": 2, " '": 2, '," ': 2, ', "': 2, '." ': 1, '?" ': 1, "). ": 1, "), ": 1,
    " -- ": 2, " -": 2, " ? ": 1, " ! ": 1,
}  # fmt: skip
_ENDINGS = {
    FORMAL_END: {".": 90, "?": 30, "!": 12, "": 24, "...": 2, '."': 1, ")": 1, " ?": 1},
    CASUAL_END: {"": 170, "?": 26, ".": 8, "!": 3, "...": 2, " :)": 2, ")": 1, " ?": 2},
}

MARKS = frozenset("".join(_BETWEEN_WORDS))
"""The space and the punctuation that a gap may hold."""


def sample_shapes() -> str:
    """A text of shapes in which each separator has its usual share."""
    separators = dict(_BETWEEN_WORDS)
    for end, marks in _ENDINGS.items():
        separators |= {mark + end + START: count for mark, count in marks.items()}
    return "".join((WORD + separator) * count for separator, count in separators.items())
