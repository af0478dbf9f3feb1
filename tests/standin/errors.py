"""Discord's error replies."""

INVALID_FORM_BODY = 50035
EMPTY_MESSAGE = 50006


class ApiError(Exception):
    """Raised in a route to answer with this HTTP status and JSON error code."""

    def __init__(self, status: int, code: int, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.code = code
