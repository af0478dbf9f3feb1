"""Why nothing could be written."""


class CannotComposeError(ValueError):
    """Everything that the source can say is blocked or a quotation."""


class TooLittleTextError(CannotComposeError):
    """The source's words cannot be put together in a new way."""
