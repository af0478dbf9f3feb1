"""Turning what people say into stored history, and keeping that true to Discord."""
