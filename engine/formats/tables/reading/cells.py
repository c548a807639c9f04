"""Spreadsheets as rows of text: CSV, pasted cells and XLSX."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime, time
from itertools import chain
from typing import NamedTuple

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from engine.formats.errors import FileError
from engine.formats.process_file import check_size, extension
from engine.formats.syntax.text import Text, text_of
from engine.formats.tables.spreadsheets import unguarded
from engine.messages import say, say_number

MAX_BYTES = 10 * 1024 * 1024
MAX_UNPACKED_BYTES = 100 * 1024 * 1024
MAX_ROWS = 100_000
MAX_COLUMNS = 256
MAX_CELLS = 5_000_000
ROWS_SEARCHED = 30  # for the headings

_ROWS_OF_A_SHEET = 1_048_576
_SEPARATORS = "\t,;|"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\r?\n', re.IGNORECASE)  # which Excel obeys
_RULE = re.compile(r"[-=:+| ]+")  # a line drawn across a Markdown or plain-text table
_MARKED_UP = re.compile(r"(\*\*|__|`|\*)(.+)\1")
_CELL_ADDRESS = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]*)([0-9]+)["']""")


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: tuple[str, ...]  # trimmed, and without the empty ones at the end

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


class Sheet(NamedTuple):
    name: str  # empty for text
    rows: list[Row]  # without the empty ones
    source: Text | None = None  # none for a workbook


def read_sheets(content: bytes, filename: str, encoding: str | None = None) -> list[Sheet]:
    """The visible sheets of an .xlsx file. Any other name is read as separated text, which is one sheet."""
    check_size(content, MAX_BYTES)
    if extension(filename) == "xlsx" or content.startswith(b"PK\x03\x04"):
        with opened_workbook(content, MAX_UNPACKED_BYTES, MAX_CELLS) as workbook:
            return [_workbook_sheet(workbook, name) for name in visible_sheets(workbook)]
    source = text_of(content, encoding)
    return [Sheet("", _text_rows(source.text), source)]


def column_letter(column: int) -> str:
    """0 is A, and 26 is AA."""
    return (column_letter(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def separator_of(text: str) -> tuple[str, int]:
    """With where the rows begin. csv.Sniffer is misled by title rows, and by the ; between roles."""
    told = _SEPARATOR_LINE.match(text)
    sample = text[:20_000].splitlines()[:50]

    def evenness(separator: str) -> tuple[int, int]:
        widths = [len(cells) for cells in csv.reader(sample, delimiter=separator) if len(cells) > 1]
        return len(widths), max(map(widths.count, set(widths)), default=0)

    return told[1] if told and told[1] in _SEPARATORS else max(_SEPARATORS, key=evenness), told.end() if told else 0


def _text_rows(text: str) -> list[Row]:
    if "\0" in text:
        raise FileError(say("This is not a text file. Save the table as CSV UTF-8 or as .xlsx."))
    separator, begins = separator_of(text)
    lines = io.StringIO(text[begins:], newline="")
    if separator == "|" and any(map(_is_rule, text[:20_000].splitlines())):
        return _rows(map(_drawn_cells, lines))
    # A quote that is never closed swallows the rest of the file, and with it this last line.
    reader = csv.reader(chain(lines, ["\0"]), delimiter=separator, skipinitialspace=True)
    try:
        *rows, last = _rows([unguarded(cell) for cell in cells] for cells in reader)
    except csv.Error:
        message = say("A cell is far too long. Look above for a quote that is not closed.")
        raise FileError(message, line=reader.line_num) from None
    if last.cells != ("\0",):
        raise FileError(say("A quote in this row is never closed."), line=last.number)
    return rows


def _is_rule(line: str) -> bool:
    return bool(_RULE.fullmatch(line.strip())) and any(stroke in line for stroke in ("--", "==", ":-", "|-"))


def _drawn_cells(line: str) -> list[str]:
    """Of a line in a Markdown table, which has a border and no quoting."""
    cells = (cell.replace("\\|", "|").strip() for cell in re.split(r"(?<!\\)\|", line.strip().removeprefix("|")))
    return [marked[2] if (marked := _MARKED_UP.fullmatch(cell)) else cell for cell in cells]


def trimmed(number: int, given: Iterable[str]) -> Row:
    cells = [cell.strip() for cell in given]
    while cells and not cells[-1]:
        cells.pop()
    if len(cells) > MAX_COLUMNS:
        raise FileError(say("This row has more than %(most)s columns.", most=MAX_COLUMNS), line=number)
    return Row(number, tuple(cells))


def _rows(records: Iterable[Iterable[str]]) -> list[Row]:
    rows = []
    for number, record in enumerate(records, 1):
        if number > _ROWS_OF_A_SHEET + 1:
            raise FileError(say("The file has more lines than a spreadsheet can hold."))
        cells = (row := trimmed(number, record)).cells
        if cells and not _is_rule("|".join(cells)) and not (len(cells) == 1 and cells[0].startswith("```")):
            rows.append(row)
        if len(rows) > MAX_ROWS + 1:
            raise FileError(say("The table has more than %(most)s rows.", most=say_number(MAX_ROWS)))
    return rows


@contextmanager
def opened_workbook(content: bytes, most_bytes: int, most_cells: int) -> Iterator[CalamineWorkbook]:
    try:
        _check_extent(content, most_bytes, most_cells)
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
            yield workbook
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, CalamineError):
        raise FileError(say("This is not an Excel workbook, or it has a password. Save it again as .xlsx.")) from None


def visible_sheets(workbook: CalamineWorkbook) -> list[str]:
    sheets = (sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet)
    return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]


def _check_extent(content: bytes, most_bytes: int, most_cells: int) -> None:
    """Calamine allocates the whole rectangle, so one cell in a far corner would take gigabytes."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > most_bytes:
            raise FileError(say("The workbook unpacks to more than %(most)s MB.", most=most_bytes >> 20))
        cells = 0
        for member in archive.infolist():
            markup, columns, rows = archive.read(member), {b""}, {b"0"}
            for address in _CELL_ADDRESS.finditer(markup) if b"sheetData" in markup else ():
                columns.add(address[1])
                rows.add(address[2])
            cells += max(map(_column_number, columns)) * max(int(row[:9]) for row in rows)
    if cells > most_cells:
        most = say_number(most_cells)
        message = say("The workbook spans more than %(most)s cells. Copy the table alone into a new one.", most=most)
        raise FileError(message)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper()[:4])))


def _workbook_sheet(workbook: CalamineWorkbook, name: str) -> Sheet:
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
    values = sheet.to_python(skip_empty_area=False)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():  # A merged cell belongs to each of its rows.
        for row in range(top + 1, min(bottom + 1, len(values))):
            if column >= len(values[row]) or values[row][column] != "" or values[top][column] == "":
                break
            values[row][column] = values[top][column]
    return Sheet(name, _rows(map(as_text, row) for row in values))


def as_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float) and value.is_integer():  # Calamine gives 7 as 7.0.
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value)
