"""The same commands in a terminal, with no token and nothing stored."""
