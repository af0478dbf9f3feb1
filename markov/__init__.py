"""Character-level Markov models of text.

>>> index = TextIndex("it was the best of times, it was the worst of times. ")
>>> restore(index, "the b~st of ti~es").text
'the best of times'
"""

# Not lazy, since importing the module of the same name would then hide the function.
from markov.generate import generate
lazy from markov.blocklist import Blocklist
lazy from markov.index.files import IndexFileError
lazy from markov.index.messages import MessageIndex
lazy from markov.index.text import TextIndex
lazy from markov.language.score import score
lazy from markov.language.words import WordModels
lazy from markov.repair.languages import LanguageFinder
lazy from markov.repair.restore import Gap, Restoration, restore
lazy from markov.source import Source
lazy from markov.textbook.model import MarkovModel
lazy from markov.writing.compose import compose, compose_reply
lazy from markov.writing.errors import CannotComposeError, TooLittleTextError
lazy from markov.writing.names import TooFewNamesError, invent_names

__all__ = [
    "Blocklist",
    "CannotComposeError",
    "Gap",
    "IndexFileError",
    "LanguageFinder",
    "MarkovModel",
    "MessageIndex",
    "Restoration",
    "Source",
    "TextIndex",
    "TooFewNamesError",
    "TooLittleTextError",
    "WordModels",
    "compose",
    "compose_reply",
    "generate",
    "invent_names",
    "restore",
    "score",
]
