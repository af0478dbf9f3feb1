"""How storage fails."""

from bot.errors import RefusalError


class StorageError(RefusalError):
    """A transaction was rolled back. It has been logged."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            "My storage failed ({}), so that was not done. Try again later, or tell whoever "
            "runs this bot.",
            cause,
        )
        self.cause = cause


class TooManyCorporaError(RefusalError):
    def __init__(self, limit: int) -> None:
        super().__init__(
            "This server has {} corpora, which is the limit. Make room with "
            "`/markov-admin remove`.",
            limit,
        )
        self.limit = limit


class DamagedUploadError(RefusalError):
    def __init__(self, name: str) -> None:
        super().__init__("My copy of `{}` is damaged. A manager can upload it again.", name)
        self.name = name
