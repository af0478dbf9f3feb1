"""Filling in the gaps of a noisy text."""
