"""Exporting what a search finds, a page at a time, so that memory does not grow and no transaction stays open."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Literal, NamedTuple, get_args

from sqlalchemy import select

from engine.definition.fields import field_holding
from engine.definition.keys import fold, is_key
from engine.formats.exporting import xes
from engine.formats.exporting.options import CSV_TYPE, XLSX_TYPE
from engine.formats.tables.spreadsheets import Table, csv_chunks
from engine.formats.tables.workbooks import xlsx_chunks
from engine.messages import list_of, readers_language, say, worded
from engine.operations.access import Actor, process_row
from engine.operations.data_out.contents import REQUEST_HEADER, Row, request_rows
from engine.operations.data_out.line_items import LINE_ITEM_HEADER, line_items
from engine.operations.data_out.visits import VISIT_HEADER, traces, visit_rows
from engine.operations.errors import Invalid
from engine.operations.requests.searching import Filters, View, all_found
from engine.operations.requests.stored_view import StoredRequestView
from engine.operations.site import Site
from engine.store.tables.versions import VersionRow

FileName = Literal["requests.csv", "requests.xlsx", "rows.csv", "visits.csv", "visits.xlsx", "history.xes"]
FILE_NAMES: tuple[FileName, ...] = get_args(FileName)
MEDIA_TYPES = {"csv": CSV_TYPE, "xlsx": XLSX_TYPE, "xes": xes.MEDIA_TYPE}


class Export(NamedTuple):
    name: str
    media_type: str
    chunks: Iterator[bytes]


def export_data(site: Site, actor: Actor, file: str, filters: Filters, view: View = "all") -> Export:
    """Of the requests that the actor may see, newest first. Whatever is refused is refused before the first chunk."""
    if file not in FILE_NAMES:
        raise Invalid(say("The file is one of %(names)s.", names=list_of(FILE_NAMES, "commas")), "file")
    content, extension = file.split(".")
    found = all_found(site, actor, view, filters)
    if content == "history":
        chunks = xes.xes_chunks(filters.process or worded(say("Requests")), traces(found))
    else:
        if content == "visits":
            rows = visit_rows(found, readers_language.get())
            tables = [Table(worded(say("Visits")), _header(VISIT_HEADER, {}), rows)]
        else:
            fields, columns = _labels(site, filters.process) if filters.process else (None, None)
            if content == "rows":
                tables = [_line_item_table(found, columns)]
            else:
                first, again = _looked_at_twice(found, lambda: all_found(site, actor, view, filters))
                requests = _table(say("Requests"), _header(REQUEST_HEADER, fields), request_rows(first, fields))
                tables = [requests, _line_item_table(again, columns)._replace(is_optional=True)]
        chunks = csv_chunks(tables[0].header, tables[0].rows) if extension == "csv" else xlsx_chunks(*tables)
    process = filters.process.lower() + "-" if is_key(filters.process) else ""
    return Export(process + file, MEDIA_TYPES[extension], chunks)


def _table(name: str, header: Iterable[str], rows: Iterable[Row]) -> Table:
    language = readers_language.get()  # The chunks are made after the reader's call has returned.
    said = ([worded(cell, language) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return Table(worded(name), list(map(worded, header)), said)


def _line_item_table(found: Iterable[StoredRequestView], columns: Mapping[str, str] | None) -> Table:
    return _table(say("Rows"), _header(LINE_ITEM_HEADER, columns), line_items(found, columns))


def _looked_at_twice(
    first: Iterable[StoredRequestView], again: Callable[[], Iterable[StoredRequestView]]
) -> tuple[Iterator[StoredRequestView], Iterator[StoredRequestView]]:
    """A workbook is written a sheet at a time. The second look gives only the requests that had rows at the first."""
    with_rows: set[int] = set()

    def noting() -> Iterator[StoredRequestView]:
        for view in first:
            if any(field_holding(value).holds_rows for value in view.request.data.values()):
                with_rows.add(view.id)
            yield view

    def noted() -> Iterator[StoredRequestView]:
        yield from (view for view in (again() if with_rows else ()) if view.id in with_rows)

    return noting(), noted()


def _header(fixed: Iterable[str], labels: Mapping[str, str] | None) -> list[str]:
    header = list(map(worded, fixed))
    for folded, label in ({"data": worded(say("Data"))} if labels is None else labels).items():
        header.append(f"{label} ({folded})" if label in header else label)
    return header


def _labels(site: Site, key: str) -> tuple[dict[str, str], dict[str, str]]:
    """Of fields and of columns, by folded key: those of the latest version, then those that only earlier ones have."""
    fields: dict[str, str] = {}
    columns: dict[str, str] = {}
    with site.database.read_session() as session:
        if row := process_row(session, key):
            numbers = select(VersionRow.number).filter_by(process_id=row.id).order_by(VersionRow.number.desc())
            for number in session.scalars(numbers).all():
                for field in site.published(session.connection(), row.id, number).process.fields.values():
                    fields.setdefault(fold(field.key), field.label)
                    for column in field.columns.values():
                        columns.setdefault(fold(f"{field.key}.{column.key}"), column.label)
    return fields, columns
