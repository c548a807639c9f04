"""The rows of requests' tables, each as a row of a file."""

from collections.abc import Iterable, Iterator, Mapping
from typing import cast

from engine.definition.fields import field_holding, value_as_text
from engine.definition.fields.base import Cell
from engine.definition.fields.values import Rows
from engine.definition.keys import fold, label_from_key
from engine.definition.words.parts import field_label
from engine.formats.tables.spreadsheets import CellValue
from engine.messages import joined, say
from engine.operations.requests.stored_view import StoredRequestView

LINE_ITEM_HEADER = (say("Request"), say("Process"), say("Title"), say("Table"), say("Row"))


def line_items(found: Iterable[StoredRequestView], columns: Mapping[str, str] | None) -> Iterator[list[CellValue]]:
    """With a column for each of `columns`, by its folded `table.column`, or else with all the cells in one."""
    for view in found:
        for key, number, cells in _rows_of(view):
            row: list[CellValue] = [
                view.id,
                view.process.label,
                view.request.title,
                field_label(view.process, key),
                number,
            ]
            if columns is None:
                row.append(joined("\n", (joined(": ", (label, value_as_text(cell))) for label, cell in cells.values())))
            else:
                row += [cells[name][1] if name in cells else None for name in columns]
            yield row


def _rows_of(view: StoredRequestView) -> Iterator[tuple[str, int, dict[str, tuple[str, Cell]]]]:
    for key, value in view.request.data.items():
        if table := field_holding(value, view.process.fields.get(key)).as_table:
            for number, row in enumerate(cast(Rows, value), 1):
                cells = {
                    fold(f"{key}.{name}"): (column.label or label_from_key(name), column.as_cell(cell))
                    for name, column, cell in table.cells(row)
                }
                yield key, number, cells
