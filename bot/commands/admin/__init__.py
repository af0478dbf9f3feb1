"""The commands under /markov-admin."""
