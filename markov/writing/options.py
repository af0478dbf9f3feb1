"""What stays the same for every draft of one request."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from markov.blocklist import Blocklist
from markov.language.trigrams import TrigramModel
from markov.source import Source


@dataclass(frozen=True, kw_only=True)
class Form:
    """What drafts of whole words aim at. docs/fluency.md says how the values were chosen."""

    most_words: int
    run_lengths: range
    """A draft looks for a way out of a copied run once that has one of these lengths, in words."""
    spare_occurrences: int
    """Three words of context are used where they leave this many more places to go on from."""
    effort: int
    """How much is drafted before the best draft is taken: characters, and a few for each word."""
    word_bonus: float
    """Without it, the shortest draft would win for having the fewest seams."""
    uncommon_bonus: float
    """Fluency alone picks bland drafts, and a server's own words are the joke."""


MESSAGE = Form(
    most_words=28,
    run_lengths=range(4, 9),
    spare_occurrences=2,
    effort=1900,
    word_bonus=0.01,
    uncommon_bonus=1.5,
)
SENTENCE = Form(
    most_words=36,
    run_lengths=range(6, 11),
    spare_occurrences=0,
    effort=1500,
    word_bonus=0.03,
    uncommon_bonus=0,
)


@dataclass(frozen=True, kw_only=True)
class Options:
    sources: Sequence[Source]
    weights: Sequence[float]
    k: int | None
    """Characters of context, or None for contexts of whole words."""
    words: bool
    """With `k`, whether to keep to words that a source contains."""
    temperature: float
    blocklist: Blocklist
    word_model: TrigramModel | None

    def __post_init__(self) -> None:
        if self.k is not None and self.k < 0:
            raise ValueError(f"k must be 0 or more, not {self.k}")
        if not self.temperature > 0:
            raise ValueError(f"the temperature must be above 0, not {self.temperature}")
        if not self.sources or not all(map(len, self.sources)):
            raise ValueError("the source is empty")
        if len(self.weights) != len(self.sources):
            raise ValueError("there must be one weight for each source")
        if not all(0 < weight < inf for weight in self.weights):
            raise ValueError("each weight must be a number above 0")
