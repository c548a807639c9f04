"""Writing rows as CSV or XLSX, one at a time. Text never becomes a formula, and `cells.py` reads it back unchanged."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from typing import IO, Any, NamedTuple

from engine.formats.tables.cells import column_letter
from engine.formats.tables.formulas import guarded

# A datetime must be naive, since a workbook knows no time zones.
CellValue = str | int | float | Decimal | bool | date | None

_CHUNK_CHARACTERS = 64_000
_WIDTH = 18
# What XML cannot hold is written _x000B_, and so an underscore that only looks like that is escaped too.
_ESCAPED_IN_XLSX = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


class Table(NamedTuple):
    name: str  # of its sheet: up to 31 characters, and none of []:*?/\
    header: Sequence[str]
    rows: Iterable[Sequence[CellValue]]
    widths: Sequence[int] = ()  # in characters


def csv_chunks(header: Sequence[str], rows: Iterable[Sequence[CellValue]]) -> Iterator[bytes]:
    """UTF-8 with the byte order mark, without which Excel takes it for the local encoding."""
    buffer = io.StringIO()
    buffer.write("\ufeff")
    writer = csv.writer(buffer)
    writer.writerow(map(guarded, header))
    for row in rows:
        writer.writerow([guarded(value) if isinstance(value, str) else value for value in row])
        if buffer.tell() > _CHUNK_CHARACTERS:
            yield buffer.getvalue().encode()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue().encode()


def xlsx_text(text: str) -> str:
    return _ESCAPED_IN_XLSX.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def write_xlsx(tables: Iterable[Table], file: IO[bytes]) -> None:
    """Rows go through a temporary file, so memory does not grow with their number."""
    # Imported here: it takes a fifth of a second, which a CSV file need not wait for.
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font, PatternFill

    def cell(sheet: Any, value: CellValue, heading: bool = False) -> Any:
        if not isinstance(value, str):
            return value
        text = xlsx_text(value)
        if not heading and not text.startswith(("=", "+", "-", "@", "#")):
            return text or None
        made = WriteOnlyCell(sheet, text)
        made.data_type = "s"
        if heading:
            made.font, made.fill = Font(bold=True), PatternFill("solid", fgColor="DCEDF4")
        made.quotePrefix = guarded(text) != text  # It stays text even when someone edits it.
        return made

    workbook = Workbook(write_only=True)
    for table in tables:
        sheet = workbook.create_sheet(table.name)
        sheet.freeze_panes = "A2"
        for column, width in enumerate(table.widths or [max(_WIDTH, len(name) + 2) for name in table.header]):
            sheet.column_dimensions[column_letter(column)].width = width
        sheet.append([cell(sheet, name, heading=True) for name in table.header])
        for row in table.rows:
            sheet.append([cell(sheet, value) for value in row])
    workbook.save(file)
