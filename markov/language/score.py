"""How well a source predicts a text."""

from math import log2

from markov.checkpoints import checkpoint
from markov.language.counts import ContextCounts
from markov.language.smoothing import DEFAULT_ORDER, Smoothed
from markov.source import BOUNDARY, Source, require_source


def score(source: Source, text: str) -> float:
    """The cross-entropy of `text` under the source, in bits a character. Lower is more alike.

    Every source gives a distribution over all of Unicode, so the scores of several can be compared.
    """
    require_source(source)
    if not text:
        raise ValueError("there is no text to score")
    if not len(source):
        raise ValueError("the source is empty")
    model = Smoothed(ContextCounts(source, folded=False), DEFAULT_ORDER)
    # A text starts where a message or a word does.
    bits, state = 0.0, "\n" if source.boundary else " "
    for char in text.replace(BOUNDARY, " "):
        checkpoint()
        probability, state = model.step(state, char)
        bits -= log2(probability)
    return bits / len(text)
