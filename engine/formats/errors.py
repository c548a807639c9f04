"""What is wrong with a file, and where."""

from typing import NamedTuple


class Problem(NamedTuple):
    line: int | None
    message: str

    def __str__(self) -> str:
        return f"Line {self.line}: {self.message}" if self.line else self.message


class FileError(Exception):
    """A file that cannot be read or written. It lists every problem found, in the file's order."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__("\n".join(map(str, problems)))
        self.problems = problems
