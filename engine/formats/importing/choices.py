"""What an import may be told, and what it gives back."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from engine.definition.design import Design
from engine.definition.spec.document import Document
from engine.formats.errors import FileError, Problem

Topic = Literal["encoding", "sheet", "header", "columns", "kinds", "names", "dates", "timezone"]
# The draft with a key, if there is one. A table says only part of a process, and the draft gives the rest.
Drafts = Callable[[str], Design | None]


class ImportChoices(NamedTuple):
    """Whatever is left out is guessed."""

    encoding: str | None = None
    sheet: str | None = None
    header: str | None = None  # the number of the row of headings, or 0 for none
    columns: Mapping[str, str] = {}  # a column's letter or heading, and what it holds
    kinds: Mapping[str, str] = {}  # PROCESS.STATE or PROCESS.STATE.ENDING, and how it closes a request
    names: Mapping[str, str] = {}  # a process's key, and another name for it


class Question(NamedTuple):
    """One thing that `ImportChoices` can settle: `topic` is the field there, and `subject` the key within it."""

    topic: Topic
    subject: str
    label: str
    answer: str  # the one that this reading used
    options: Mapping[str, str] = {}  # answers and their labels; with none, any text will do
    open: bool = False  # the answer is a guess that could well change the meaning, so a person should give one


class Reading(NamedTuple):
    document: Document
    notes: tuple[str, ...] = ()  # each guess or omission
    questions: tuple[Question, ...] = ()


class Unclear(FileError):
    """A file that could be read, given other answers to these questions."""

    def __init__(self, questions: tuple[Question, ...], *problems: Problem | str) -> None:
        super().__init__(*problems)
        self.questions = questions
