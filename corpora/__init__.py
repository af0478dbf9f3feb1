"""Which texts exist, and how a file becomes text."""
