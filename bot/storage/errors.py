"""How storage fails. `bot.framework.explaining` has the wording."""

from dataclasses import dataclass


@dataclass(eq=False)
class StorageError(Exception):
    """A transaction was rolled back. It has been logged."""

    cause: str


@dataclass(eq=False)
class TooManyCorporaError(Exception):
    limit: int


@dataclass(eq=False)
class DamagedUploadError(Exception):
    name: str
