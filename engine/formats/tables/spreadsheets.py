"""Rows, and writing them as CSV. Text never becomes a formula, and `cells.py` reads it back unchanged."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from itertools import chain
from types import SimpleNamespace
from typing import NamedTuple

# A datetime must be naive, since a workbook knows no time zones.
CellValue = str | int | float | Decimal | bool | date | None

_CHUNK_BYTES = 64_000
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
    line = csv.writer(SimpleNamespace(write=str)).writerow
    lines = (line([guarded(cell) if isinstance(cell, str) else cell for cell in row]) for row in chain([header], rows))
    return in_chunks(chain(["\ufeff"], lines))


def in_chunks(texts: Iterable[str]) -> Iterator[bytes]:
    pending = bytearray()
    for text in texts:
        pending += text.encode()
        if len(pending) > _CHUNK_BYTES:
            yield bytes(pending)
            pending.clear()
    yield bytes(pending)


def guarded(text: str) -> str:
    return f"'{text}" if _RISKY.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _RISKY.match(text) else text
