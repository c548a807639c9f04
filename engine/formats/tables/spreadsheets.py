"""Rows, and writing them as CSV. Text never becomes a formula, and `cells.py` reads it back unchanged."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from engine.formats.tables.formulas import guarded

# A datetime must be naive, since a workbook knows no time zones.
CellValue = str | int | float | Decimal | bool | date | None

_CHUNK_CHARACTERS = 64_000


class Table(NamedTuple):
    name: str  # of its sheet: up to 31 characters, and none of []:*?/\
    header: Sequence[str]
    rows: Iterable[Sequence[CellValue]]
    widths: Sequence[int] = ()  # in characters
    is_grid: bool = False  # its text wraps, and its lines are printed


def text_width(text: str) -> int:
    """In characters. A Korean or Japanese one is two wide, and three bytes."""
    return (len(text) + len(text.encode())) // 2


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
