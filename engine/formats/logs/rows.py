"""The rows of a table of any length, one at a time."""

import csv
import io
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import IO, NamedTuple

from engine.formats.errors import FileError, Problem
from engine.formats.importing.choices import Question, Unclear
from engine.formats.logs.choices import LogChoices
from engine.formats.syntax.text import ENCODINGS, encoding_question, text_of
from engine.formats.tables.reading import cells
from engine.messages import list_of, say, sentences

MAX_WORKBOOK_BYTES = 500 * 1024 * 1024
MAX_WORKBOOK_CELLS = 15_000_000
_LONGEST_LINE = 1_000_000
_SAMPLE_BYTES = 64_000
_LAST_LINE = "\0"  # A quote that is never closed swallows the rest of the file, and with it this.

Numbered = Iterator[tuple[int, Sequence[str]]]


class Table(NamedTuple):
    rows: Numbered  # each with its number, as a spreadsheet shows it
    questions: tuple[Question, ...]
    notes: Sequence[str] = ()
    length: int = 0  # in rows, if it is known


def text_table(file: IO[bytes], choices: LogChoices) -> Table:
    sample = text_of(_telling_sample(file), choices.encoding)
    file.seek(0)
    lines = iter(partial(io.TextIOWrapper(file, sample.encoding, newline="").readline, _LONGEST_LINE), "")
    return Table(_text_rows(lines, sample.encoding), (encoding_question(sample.encoding),), sample.notes)


def _telling_sample(file: IO[bytes]) -> bytes:
    """The first lines that are not plain ASCII, since the others only blur a guess."""
    while sample := file.read(_SAMPLE_BYTES) + file.readline(_LONGEST_LINE):
        if b"\0" in sample:
            return sample + file.read(-len(sample) % 4)  # UTF-16 and UTF-32 end a line with more than one byte.
        if not sample.isascii():
            return b"".join(line for line in sample.splitlines(keepends=True) if not line.isascii())
    return b""


def _text_rows(lines: Iterator[str], encoding: str) -> Numbered:
    number, held = 0, list[str]()
    try:
        head = "".join(islice(lines, 50)).removeprefix("\ufeff")
        separator, begins = cells.separator_of(head)
        every = chain(io.StringIO(head[begins:], newline=""), lines, [_LAST_LINE])
        for following in csv.reader(every, delimiter=separator, skipinitialspace=True):
            if number:
                yield number, held
            number, held = number + 1, following
    except csv.Error:
        problem = say("A cell is far too long. Look above for a quote that is not closed.")
        raise FileError(problem, line=number + 1) from None
    except UnicodeDecodeError:
        problem = say("The text from here on is not all %(encoding)s.", encoding=ENCODINGS[encoding])
        advice = say("Save the file as UTF-8, or choose another encoding.")
        raise Unclear((encoding_question(encoding),), Problem(number + 1, sentences(problem, advice))) from None
    if held != [_LAST_LINE]:
        raise FileError(say("A quote in this row is never closed."), line=number)


def workbook_tables(file: IO[bytes], choices: LogChoices) -> Iterator[Table]:
    """The chosen sheet, or else each that is visible."""
    with cells.opened_workbook(file.read(MAX_WORKBOOK_BYTES), MAX_WORKBOOK_BYTES, MAX_WORKBOOK_CELLS) as workbook:
        names = cells.visible_sheets(workbook)
        asked = partial(Question, "sheet", "", say("Sheet"), options=dict(zip(names, names, strict=True)))
        if choices.sheet and choices.sheet not in names:
            problem = say("The workbook’s sheets are %(names)s.", names=list_of(names))
            raise Unclear((asked(choices.sheet),), problem)
        for name in [choices.sheet] if choices.sheet else names:
            if (sheet := workbook.get_sheet_by_name(name, load_merged_cells=False)).start:
                margin = [""] * sheet.start[1]  # Calamine leaves out the empty columns on the left.
                rows = ([*margin, *map(cells.as_text, row)] for row in sheet.iter_rows())
                yield Table(enumerate(rows, 1), (asked(name),) if names[1:] else (), length=sheet.total_height + 1)
