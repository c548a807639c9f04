"""Why an operation was not carried out. Each message is a sentence for the person who asked."""


class OperationError(Exception):
    """`about` is the input at fault, if one is."""

    def __init__(self, message: str, about: str | None = None) -> None:
        super().__init__(message)
        self.about = about


class Invalid(OperationError):
    pass


class Forbidden(OperationError):
    pass


class NotFound(OperationError):
    """Also for what exists but may not be seen."""


class Conflict(OperationError):
    """Someone else got there first."""


class Throttled(OperationError):
    pass
