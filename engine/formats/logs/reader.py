"""Reading an event log from a file: XES, CSV or XLSX, each perhaps gzipped. What it is goes by its first bytes."""

import gzip
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple, cast

from engine.formats.errors import FileError
from engine.formats.importing.choices import Unclear
from engine.formats.importing.naming import name_from_file
from engine.formats.logs.choices import LogChoices, Preview, ReadLog
from engine.formats.logs.moments import Clock, OtherOrder, questions_of
from engine.formats.logs.rows import text_table, workbook_tables
from engine.formats.logs.table import LaidOut, gather_table, laid_out
from engine.formats.logs.xes import gather_xes
from engine.formats.process_file import extension
from engine.formats.tables.reading.cells import Sheet
from engine.formats.tables.reading.columns import heading_row
from engine.messages import say
from engine.progress import Progress, Stopped

MAX_UNPACKED_BYTES = 4 * 1024**3
EXTENSIONS = ("xes", "gz", "csv", "tsv", "txt", "xlsx")
ROWS_PREVIEWED = 5

_CHUNK_BYTES = 256 * 1024
_SUGGESTED = LogChoices()


class _Opened(NamedTuple):
    file: IO[bytes]  # unpacked
    stored: IO[bytes]
    head: bytes

    @property
    def is_xml(self) -> bool:
        return self.head.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")

    def table(self, choices: LogChoices) -> LaidOut:
        is_workbook = self.head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))
        tables = workbook_tables(self.file, choices) if is_workbook else [text_table(self.file, choices)]
        return laid_out(tables, choices)


class _Unpacking(gzip.GzipFile):
    def read(self, size: int | None = -1) -> bytes:
        return self._within_limit(super().read(size))

    def read1(self, size: int = -1) -> bytes:
        return self._within_limit(super().read1(size))

    def _within_limit(self, content: bytes) -> bytes:
        if self.tell() > MAX_UNPACKED_BYTES:
            raise FileError(say("The log unpacks to more than %(most)s GiB.", most=MAX_UNPACKED_BYTES >> 30))
        return content


@contextmanager
def _opened(path: Path) -> Iterator[_Opened]:
    with path.open("rb") as stored:
        file = cast(IO[bytes], _Unpacking(fileobj=stored)) if stored.peek(2).startswith(b"\x1f\x8b") else stored
        try:
            head = file.read(1_000)
            file.seek(0)
            yield _Opened(file, stored, head)
        except (gzip.BadGzipFile, zlib.error, EOFError):
            raise FileError(say("This gzip file is damaged or cut short.")) from None


def is_log(path: Path, choices: LogChoices = _SUGGESTED) -> bool:
    """A table is one if it is headed, or said, to have a case, an activity and a time, and no next state."""
    if extension(path) in ("xes", "gz") or any(holds in ("case", "activity") for _, holds in choices.columns):
        return True
    if extension(path) not in EXTENSIONS:
        return False
    try:
        with _opened(path) as opened:
            found = opened.table(choices._replace(columns=()))
    except FileError:
        return False
    return found.layout.is_headed_as_a_log and not heading_row(Sheet("", found.first_rows))


def preview_of(path: Path, choices: LogChoices = _SUGGESTED) -> Preview:
    with _opened(path) as opened:
        if opened.is_xml:
            return Preview(questions_of(choices)[1:])
        try:
            found = opened.table(choices)
        except Unclear as error:
            return Preview(error.questions, problem=str(error))
    layout = found.layout
    width = sum(question.topic == "columns" for question in found.questions)
    below = [row for row in found.first_rows if row.number > layout.header.number][:ROWS_PREVIEWED]
    rows = tuple(tuple(row.cell(column)[:60] for column in range(width)) for row in below)
    return Preview(found.questions, rows, tuple(found.table.notes), layout.problem.message if layout.problem else "")


def read_log(
    path: Path, name: str = "", choices: LogChoices = _SUGGESTED, progress: Progress = lambda done, total: True
) -> ReadLog:
    """`name` is the file's, if the path does not end in it. Raises `FileError`, and `Stopped` if `progress` says so."""
    try:
        return _read(path, name or path.name, choices, progress)
    except OtherOrder:
        return _read(path, name or path.name, choices._replace(dates="mdy"), progress)


def _read(path: Path, name: str, choices: LogChoices, progress: Progress) -> ReadLog:
    clock, size, notes = Clock(choices), path.stat().st_size, tuple[str, ...]()

    def report(done: int, total: int) -> None:
        if not progress(done, total):
            raise Stopped

    with _opened(path) as opened:
        if opened.is_xml:
            gathered = gather_xes(_chunks(opened.file, lambda: report(opened.stored.tell(), size)), clock)
        else:
            found = opened.table(choices)
            rows, notes = found.table.length, tuple(found.table.notes)
            gathered = gather_table(
                found, clock, lambda row: report(row if rows else opened.stored.tell(), rows or size)
            )
    notes += tuple(clock.finish())
    return ReadLog(gathered.log(name_from_file(name.removesuffix(".gz"))), notes)


def _chunks(file: IO[bytes], report: Callable[[], None]) -> Iterator[bytes]:
    while chunk := file.read(_CHUNK_BYTES):
        report()
        yield chunk
