"""Probabilities of text, including text that a source never held."""
