"""Rows, and writing them as CSV. Text never becomes a formula, and `cells.py` reads it back unchanged."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime
from decimal import Decimal
from itertools import chain, groupby, islice
from types import NoneType
from typing import NamedTuple

from msgspec import to_builtins

# A datetime is written to the second and without its time zone, since a workbook knows none.
CellValue = str | int | float | Decimal | bool | date | None

_FIRST_CHUNK_BYTES, _CHUNK_BYTES = 64_000, 500_000
_ROWS_AT_ONCE = 500
_NEEDS_QUOTES = re.compile(r'[",\r\n]')
# Text that already begins with apostrophes gets one more, so that taking one off always gives it back.
_RISKY = re.compile(r"'*(?:\s*[=+\-@＝＋－＠]|[\t\r\n])")


class Table(NamedTuple):
    name: str  # of its sheet: up to 31 characters, and none of []:*?/\
    header: Sequence[str]
    rows: Iterable[Sequence[CellValue]]
    widths: Sequence[int] = ()  # in characters
    is_grid: bool = False  # its text wraps, and its lines are printed
    is_optional: bool = False  # without a row it gets no sheet


def text_width(text: str) -> int:
    """In characters. A Korean or Japanese one is two wide, and three bytes."""
    return (len(text) + len(text.encode())) // 2


def csv_chunks(header: Sequence[str], rows: Iterable[Sequence[CellValue]]) -> Iterator[bytes]:
    """UTF-8 with the byte order mark, without which Excel takes it for the local encoding."""
    batches = written_by_column(chain([header], rows), _csv_cell, _csv_moments)
    return in_chunks(chain(["\ufeff"], ("\r\n".join(map(",".join, cells)) + "\r\n" for _, cells in batches)))


def _csv_cell(value: CellValue) -> str:
    if isinstance(value, datetime):
        return _csv_moments([value])[0]
    if not isinstance(value, str):
        return "" if value is None else str(value)
    text = guarded(value)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _csv_moments(moments: Sequence[CellValue]) -> list[str]:
    return [text[:19].replace("T", " ") if text else "" for text in to_builtins(moments)]


def written_by_column(
    rows: Iterable[Sequence[CellValue]],
    cell: Callable[[CellValue], str],
    moments: Callable[[Sequence[CellValue]], Iterable[str]],
    number_tags: tuple[str, str] = ("", ""),
) -> Iterator[tuple[list[Sequence[CellValue]], Iterator[tuple[str, ...]]]]:
    """Some rows at a time, with their cells as they are written. A column repeats itself, which spares most work."""

    blank, (before, after) = cell(None), number_tags

    def written(column: Sequence[CellValue]) -> Iterable[str]:
        kinds = set(map(type, column)) - {NoneType}
        if kinds == {datetime}:
            return moments(column)
        if kinds and kinds <= {int, float}:
            return [blank if number is None else f"{before}{number}{after}" for number in column]
        if kinds - {str}:  # 1.0 and 1.00 are equal, and are not written alike.
            return map(cell, column)
        return map({value: cell(value) for value in set(column)}.__getitem__, column)

    for _, alike in groupby(rows, len):
        while batch := list(islice(alike, _ROWS_AT_ONCE)):
            yield batch, zip(*map(written, zip(*batch, strict=True)), strict=True)


def in_chunks(texts: Iterable[str]) -> Iterator[bytes]:
    """The first comes soon. The others are large, since each costs the server a turn."""
    pending, size = bytearray(), _FIRST_CHUNK_BYTES
    for text in texts:
        pending += text.encode()
        if len(pending) > size:
            yield bytes(pending)
            pending, size = bytearray(), _CHUNK_BYTES
    yield bytes(pending)


def guarded(text: str) -> str:
    return f"'{text}" if _RISKY.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _RISKY.match(text) else text
