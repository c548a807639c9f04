"""Why a command was not accepted."""

from engine.definition.spec.scenario import RefusalCode


class Refusal(Exception):
    """A code, a sentence that says what to do, and the input at fault: a field's key, `note`, `qualifier`...

    In a table, `cell` is the row as it was given, from 0, and the column's key.
    """

    reads: tuple[str, ...] = ()  # other fields of which its sentence speaks

    def __init__(
        self, code: RefusalCode, message: str, about: str | None = None, cell: tuple[int, str] | None = None
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.about = about
        self.cell = cell

    def __repr__(self) -> str:
        return f"Refusal({self.code!r}, {self.message!r})"
