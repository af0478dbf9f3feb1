"""Character-level Markov models of text."""
