"""Counts of what follows what. Nothing here draws text."""
