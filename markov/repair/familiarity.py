"""Whether a text is in a language that a model knows, since its odds mean little otherwise."""

from collections.abc import Callable, Sequence
from math import exp, log

from markov.checkpoints import checkpoint
from markov.language.folding import fold
from markov.language.mixing import Predictor
from markov.text import is_unspaced, words

_CHARACTERS_READ = 400
_LONGEST_WORD = 20
_STRANGE_WORDS = 0.08
"""The share of words that look foreign even in a language that the model knows."""
_SHARED_WORDS = 0.02
"""The share of another language's words that the model knows, borrowed or by chance."""
_BIGRAM_SHARE = 0.7
_RAREST_LETTER = 2e-3
_UNSEEN_LETTER = 3e-6


def familiarity(
    text: str,
    cells: Sequence[str | None],
    probability: Callable[[str], float],
    letters: Predictor,
    prior_odds: float,
) -> float:
    """The probability that a repaired text is in the model's language, and not in some other.

    `probability` is the model's for a folded word. The other language is taken to draw each letter
    from `letters`, knowing at most the one before. The model chose what stands in the gaps, so it
    gets no credit for that.
    """
    log_odds = log(prior_odds)
    for match in words(text[:_CHARACTERS_READ]):
        checkpoint()
        word = "".join(map(fold, match[0][:_LONGEST_WORD]))
        if word.isdigit():
            continue
        if is_unspaced(word[0]):
            # With no words to go by, all that can be told is whether the script is known.
            log_odds += 1 if letters.step("", word[0])[0] > _UNSEEN_LETTER else -2
            continue
        by_chance = _by_chance(word, cells[match.start() : match.end()], letters)
        ratio = probability(word) / by_chance
        log_odds += log(_STRANGE_WORDS + ratio) - log(1 + _SHARED_WORDS * ratio)
    return 1 / (1 + exp(min(-log_odds, 100)))


def _by_chance(word: str, cells: Sequence[str | None], letters: Predictor) -> float:
    product, before = 1.0, " "
    for char, cell in zip(word + " ", [*cells[: len(word)], " "], strict=True):
        if cell:
            alone, in_context = letters.step("", char)[0], letters.step(before, char)[0]
            product *= max(_BIGRAM_SHARE * in_context + (1 - _BIGRAM_SHARE) * alone, _RAREST_LETTER)
        before = char if cell else ""
    return product
