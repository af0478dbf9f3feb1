"""Character-level Markov models of text.

>>> index = TextIndex("it was the best of times, it was the worst of times. ")
>>> restore(index, "the b~st of ti~es").text
'the best of times'
"""

from markov.blocklist import Blocklist
from markov.generate import generate
from markov.index.files import IndexFileError
from markov.index.messages import MessageIndex
from markov.index.text import TextIndex
from markov.language.score import score
from markov.language.words import WordModels
from markov.repair.languages import LanguageFinder
from markov.repair.restore import Gap, Restoration, restore
from markov.source import Source
from markov.textbook.model import MarkovModel
from markov.writing.compose import compose, compose_reply
from markov.writing.errors import CannotComposeError, TooLittleTextError
from markov.writing.names import TooFewNamesError, invent_names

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
