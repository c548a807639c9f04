"""Reading the files that commands are given."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from engine.definition.compile import compile_document
from engine.definition.compiled import Process
from engine.definition.document import Document
from engine.formats.catalog import ImportChoices, read_any
from engine.formats.errors import FileError
from engine.formats.process_file import MAX_FILE_BYTES

UNREADABLE = 2

FILE = click.Path(path_type=Path)
ENCODING = click.option("--encoding", metavar="NAME", help="Of a CSV file, such as cp949. It is guessed if left out.")


@contextmanager
def reporting_problems(path: Path) -> Iterator[None]:
    """Each on a line of its own, in the form that editors can jump to."""
    try:
        yield
    except FileError as error:
        for line, message in error.problems:
            click.echo(f"{path}:{line}: {message}" if line else f"{path}: {message}", err=True)
        raise SystemExit(UNREADABLE) from None
    except OSError as error:
        click.echo(f"{path}: {error.strerror}.", err=True)
        raise SystemExit(UNREADABLE) from None


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        click.echo(f"Note: {note}", err=True)


def read_document(path: Path, encoding: str | None = None) -> Document:
    with reporting_problems(path), path.open("rb") as file:
        # One byte more than any reader takes, so that a huge file is refused without being read.
        reading = read_any(
            file.read(MAX_FILE_BYTES + 1), path.name, ImportChoices(encoding and encoding.lower().replace("-", "_"))
        )
    print_notes(reading.notes)
    return reading.document


def read_processes(paths: Iterable[Path]) -> list[Process]:
    return [process for path in paths for process in compile_document(read_document(path)).values()]
