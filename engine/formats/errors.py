"""What is wrong with a file, and where."""

from typing import NamedTuple

from engine.messages import joined, say


class Problem(NamedTuple):
    line: int | None
    message: str

    def __str__(self) -> str:
        return say("Line %(line)s: %(problem)s", line=self.line, problem=self.message) if self.line else self.message

    @property
    def of_a_row(self) -> str:
        """As it reads where the lines are a spreadsheet's rows."""
        return say("Row %(row)s: %(problem)s", row=self.line, problem=self.message) if self.line else self.message


class FileError(Exception):
    """A file that cannot be read or written. It lists every problem found, in the file's order."""

    def __init__(self, *problems: Problem | str, line: int | None = None) -> None:
        """A sentence alone is a problem on `line`."""
        self.problems = tuple(Problem(line, each) if isinstance(each, str) else each for each in problems)
        super().__init__(joined("\n", map(str, self.problems)))
