"""Writing tables as an Excel workbook. Text never becomes a formula, and `cells.py` reads it back unchanged."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from decimal import Decimal
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from engine.formats.tables.formulas import guarded
from engine.formats.tables.spreadsheets import CellValue, Table

# Excel's limits.
ROWS_A_SHEET = 1_048_576
_MOST_DIGITS = 15
_FIRST_DAY = date(1900, 3, 1)

_WIDTH = 20
_CHUNK_BYTES = 64_000


def xlsx_chunks(*tables: Table) -> Iterator[bytes]:
    """Rows go through temporary files, so memory does not grow. The first chunk comes after the last row."""
    from xlsxwriter import Workbook  # Here, so that a CSV file need not wait for it to load.

    with TemporaryDirectory() as folder:
        path = Path(folder, "workbook.xlsx")
        with Workbook(path, {"constant_memory": True, "tmpdir": folder, "use_zip64": True}) as workbook:
            writer = _Writer(workbook)
            for table in tables:
                writer.add(table)
        with path.open("rb") as file:
            yield from iter(partial(file.read, _CHUNK_BYTES), b"")


def _keeps_its_value(value: CellValue) -> bool:
    if isinstance(value, Decimal):
        return len(value.as_tuple().digits) <= _MOST_DIGITS
    return type(value) is not date or value >= _FIRST_DAY


class _Writer:
    def __init__(self, workbook: Any) -> None:
        self._workbook = workbook
        self._heading = workbook.add_format({"bold": True, "bg_color": "#DCEDF4", "quote_prefix": True})
        self._quoted = workbook.add_format({"quote_prefix": True})  # It stays text even when someone edits it.
        self._day = workbook.add_format({"num_format": "yyyy-mm-dd"})
        self._moment = workbook.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})

    def add(self, table: Table) -> None:
        """What one sheet cannot hold goes on in the next."""
        sheet = self._sheet(table, table.name)
        for count, cells in enumerate(table.rows):
            full_sheets, row = divmod(count, ROWS_A_SHEET - 1)
            if full_sheets and not row:
                sheet = self._sheet(table, f"{table.name} {full_sheets + 1}")
            self._row(sheet, row + 1, cells)

    def _sheet(self, table: Table, name: str) -> Any:
        sheet = self._workbook.add_worksheet(name)
        sheet.freeze_panes(1, 0)
        sheet.repeat_rows(0)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        for column, heading in enumerate(table.header):
            width = table.widths[column] if table.widths else max(_WIDTH, len(heading) + 2)
            sheet.set_column(column, column, width)
            sheet.write_string(0, column, heading, self._heading)
        return sheet

    def _row(self, sheet: Any, row: int, cells: Sequence[CellValue]) -> None:
        for column, value in enumerate(cells):
            if value is None or value == "":
                continue
            if isinstance(value, str):
                sheet.write_string(row, column, value, None if guarded(value) == value else self._quoted)
            elif not _keeps_its_value(value):
                sheet.write_string(row, column, f"{value:f}" if isinstance(value, Decimal) else str(value))
            elif isinstance(value, date):
                sheet.write_datetime(row, column, value, self._moment if isinstance(value, datetime) else self._day)
            else:
                sheet.write(row, column, value)
