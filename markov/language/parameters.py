"""Every fitted constant. `python -m benchmarks.fit` refits them, and prints new values."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Parameters:
    """All are positive. A power below 1 discounts evidence that overlaps with other evidence."""

    # Smoothing: the odds of a context's own counts against the next shorter context's estimate are
    # trust * trust_per_character ** length * count ** trust_count_power / distinct followers,
    # times the last two where they apply.
    trust: float = 0.24
    trust_per_character: float = 0.77
    trust_count_power: float = 0.8
    trust_at_word_start: float = 10.0
    trust_across_words: float = 0.38
    unigram_power: float = 0.7
    """The power of the counts of single characters."""

    # Repair by characters alone.
    rough_power: float = 0.85
    folded_power: float = 0.4
    written_power: float = 0.55
    echo: float = 1.8
    """The weight of a character, for each span of the text that it makes repeat."""

    # Repair with word models: a word leaves the list with odds of
    # (escape * the list's least frequency / the frequency of its prefix) ** escape_power.
    escape: float = 0.61
    escape_power: float = 0.6
    list_power: float = 0.98
    """The power of every probability, in a language that has only a word list."""
    list_power_with_trigrams: float = 0.9
    word_break: float = 0.55
    """The weight of a gap that parts two words."""
    repeat_frequency: float = 1e-3
    """Added to the frequency of a word that the text holds elsewhere."""
    gain_power: float = 0.8
    """The power of a word's gain from the words before it."""
    unknown_gain: float = 0.5
    """The gain of a word that the trigram model lacks."""
    spoken_power: float = 0.2
    """How far a word's frequency moves from the list's towards the trigram model's."""
    end_power: float = 0.7
    """The power of the trigram model's gain for the end of a sentence."""
    comma_power: float = 0.4
    """The same, where a comma stands."""
    sharpness: float = 1.13
    softening: float = 2.2
    """Posteriors are raised to the power sharpness / (1 + softening * share of rare words)."""

    # A source beside word models: its share of each word's probability is
    # source_share * words / (words + source_half_words).
    source_share: float = 0.445
    source_half_words: float = 10_000.0
    pair_prior: float = 39.0
    """The Dirichlet prior on what follows a word is pair_prior * count ** pair_prior_power."""
    pair_prior_power: float = 0.636


FITTED = Parameters()
