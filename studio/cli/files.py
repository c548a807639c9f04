"""Reading the files that commands are given."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from shlex import quote
from typing import Any

import click

from engine.definition.compile import compile_document
from engine.definition.compiled import Process
from engine.definition.keys import KeyMap
from engine.definition.spec.document import Document
from engine.definition.spec.levels import pieces_used
from engine.formats.catalog import ImportChoices, read_any
from engine.formats.errors import FileError, Problem
from engine.formats.importing.assembly import some_of
from engine.formats.importing.choices import Question, Reading, Unclear
from engine.formats.process_file import MAX_FILE_BYTES
from engine.messages import list_of

UNREADABLE = 2

FILE = click.Path(path_type=Path)
ENCODING = click.option("--encoding", metavar="NAME", help="Of a text file, such as cp949. It is guessed if left out.")
_OPTIONS = {
    "encoding": "--encoding",
    "sheet": "--sheet",
    "header": "--header",
    "columns": "--column",
    "kinds": "--kind",
}


def pairs_given(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    pairs = [each.rpartition("=") for each in given]
    if not all(name and answer for name, _, answer in pairs):
        raise click.BadParameter(f"Write it as {option.metavar}.")
    return {name.strip(): answer.strip() for name, _, answer in pairs}


def with_choices(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the options that say how files are read, which it gets together as `choices`."""

    @ENCODING
    @click.option("--sheet", metavar="NAME", help="Read only this sheet of a workbook.")
    @click.option("--header", metavar="ROW", help="The number of a table's row of headings, or 0 for none.")
    @click.option(
        "--column",
        "columns",
        multiple=True,
        callback=pairs_given,
        metavar="COLUMN=HOLDS",
        help="What a column holds, by its letter or heading: D=role, or Remarks=ignored.",
    )
    @click.option(
        "--kind",
        "kinds",
        multiple=True,
        callback=pairs_given,
        metavar="PROCESS.STATE=KIND",
        help="How a state closes a request: complete, denied or cancelled.",
    )
    @wraps(command)
    def choosing(**given: Any) -> None:
        choices = ImportChoices(**{topic: given.pop(topic) for topic in _OPTIONS})
        command(choices=choices, **given)

    return choosing


@contextmanager
def reporting_problems(path: Path) -> Iterator[None]:
    """Each on a line of its own, in the form that editors can jump to."""
    try:
        yield
    except FileError as error:
        for line, message in error.problems:
            click.echo(f"{path}:{line}: {message}" if line else f"{path}: {message}", err=True)
        asked = error.questions if isinstance(error, Unclear) else ()
        if used := [_option(question) for question in asked if question.topic in _OPTIONS]:
            click.echo(f"It was read with these options, which you can change: {' '.join(used[:30])}", err=True)
        elif asked and asked[0].topic in ("dates", "timezone"):
            click.echo("Say how times are read with --dates dmy, mdy or ymd, or with --timezone ZONE.", err=True)
        raise SystemExit(UNREADABLE) from None
    except OSError as error:
        click.echo(f"{path}: {error.strerror}.", err=True)
        raise SystemExit(UNREADABLE) from None


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        click.echo(f"Note: {note}", err=True)


def _option(question: Question, answer: str | None = None) -> str:
    answer = question.answer if answer is None else answer
    return f"{_OPTIONS[question.topic]} {quote(f'{question.subject}={answer}' if question.subject else answer)}"


def content_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MAX_FILE_BYTES + 1)  # more than any reader takes, so that a huge file is refused unread


def tell_guesses(reading: Reading, choices: ImportChoices) -> None:
    asked = [question.subject for question in reading.questions if question.topic == "kinds"]
    if unasked := choices.kinds.keys() - asked:
        hint = f"It can name {some_of(asked)}." if asked else "The file leaves none open."
        raise FileError(Problem(None, f"--kind cannot name {some_of(sorted(unasked))}. {hint}"))
    print_notes(reading.notes)
    for question in reading.questions:
        if question.open:
            example = _option(question, "role" if question.answer == "ignored" else None)
            answers = ", ".join(question.options)
            click.echo(f"Not clear: {question.label}. Say it like {example}. The answers are {answers}.", err=True)


def read_document(path: Path, choices: ImportChoices) -> Document:
    with reporting_problems(path):
        reading = read_any(content_of(path), path.name, choices)
        tell_guesses(reading, choices)
    return reading.document


def read_processes(paths: Iterable[Path], choices: ImportChoices) -> list[Process]:
    return [process for path in paths for process in compile_document(read_document(path, choices)).values()]


def chosen_process(file: Path, key: str | None) -> Process:
    """Where a file's other processes are only the pieces of one, that one is meant."""
    document = read_document(file, ImportChoices())
    processes = KeyMap(compile_document(document))
    pieces = {piece for spec in document.processes.values() for piece in pieces_used(spec, document.processes)}
    wholes = [each for each in processes if each not in pieces]
    with reporting_problems(file):
        if not (process := processes.find(key or (wholes[0] if len(wholes) == 1 else ""))):
            raise FileError(f"Choose a process with --process. The file has {list_of(processes) or 'none'}.")
    return process
