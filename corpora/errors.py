"""The one error that this package raises."""


class CorpusError(Exception):
    """A text cannot be had. The message names it, gives the cause, and is fit to show a user."""
