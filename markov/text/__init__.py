"""What a character, a word and a sentence's end are, in any script."""

from markov.text.graphemes import characters, is_character_boundary
from markov.text.segmenting import is_unspaced, is_word_character, words
from markov.text.sentences import SENTENCE_MARKS, ends_sentence

__all__ = [
    "SENTENCE_MARKS",
    "characters",
    "ends_sentence",
    "is_character_boundary",
    "is_unspaced",
    "is_word_character",
    "words",
]
