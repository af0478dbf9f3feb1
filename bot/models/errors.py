"""Why the model layer gives no answer. `bot.framework.explaining` has the wording."""

from dataclasses import dataclass


class ModelError(Exception):
    pass


class BusyError(ModelError):
    """Too many requests are waiting, or memory stayed in use."""


@dataclass(eq=False)
class SlowDownError(BusyError):
    """This member has too many requests waiting, or has used up their processor time."""

    seconds_to_wait: int | None = None


class TooSlowError(ModelError):
    """The work passed its deadline."""


@dataclass(eq=False)
class TooLargeError(ModelError):
    """The sources cannot fit in the memory budget, even alone."""

    budget: int


class SourceChangingError(ModelError):
    """Every attempt at an answer was overtaken by an erasure."""


class BlockedWordError(ModelError):
    """What the member typed holds a blocked word."""


@dataclass(eq=False)
class EmptySourceError(ModelError):
    position: int
    """Which of the request's sources it is."""
