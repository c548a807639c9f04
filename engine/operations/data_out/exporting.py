"""Exporting what a search finds, a page at a time, so that memory does not grow and no transaction stays open."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple, get_args

from sqlalchemy import select

from engine.definition.keys import fold, is_key
from engine.formats.exporting import xes
from engine.formats.exporting.options import CSV_TYPE, XLSX_TYPE
from engine.formats.tables.spreadsheets import Table, csv_chunks
from engine.formats.tables.workbooks import xlsx_chunks
from engine.messages import list_of, readers_language, say, worded
from engine.operations.access import Actor, process_row
from engine.operations.data_out.contents import REQUEST_HEADER, VISIT_HEADER, request_rows, traces, visit_rows
from engine.operations.errors import Invalid
from engine.operations.requests.searching import Filters, View, all_found
from engine.operations.site import Site
from engine.store.tables.versions import VersionRow

FileName = Literal["requests.csv", "requests.xlsx", "visits.csv", "visits.xlsx", "history.xes"]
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
    title = worded(say("Visits") if content == "visits" else say("Requests"))
    if content == "history":
        chunks = xes.xes_chunks(filters.process or title, traces(found))
    else:
        header, rows = list(map(worded, VISIT_HEADER)), visit_rows(found)
        if content == "requests":
            fields = _field_labels(site, filters.process) if filters.process else None
            header, rows = _request_header(fields), request_rows(found, fields)
        language = readers_language.get()  # The chunks are made after the reader's call has returned.
        rows = ([worded(cell, language) if isinstance(cell, str) else cell for cell in row] for row in rows)
        chunks = csv_chunks(header, rows) if extension == "csv" else xlsx_chunks(Table(title, header, rows))
    process = filters.process.lower() + "-" if is_key(filters.process) else ""
    return Export(process + file, MEDIA_TYPES[extension], chunks)


def _request_header(fields: Mapping[str, str] | None) -> list[str]:
    header = list(map(worded, REQUEST_HEADER))
    for folded, label in ({"data": worded(say("Data"))} if fields is None else fields).items():
        header.append(f"{label} ({folded})" if label in header else label)
    return header


def _field_labels(site: Site, key: str) -> dict[str, str]:
    """By folded key: those of the latest version, and then those that only earlier ones have."""
    labels: dict[str, str] = {}
    with site.database.read_session() as session:
        if row := process_row(session, key):
            numbers = select(VersionRow.number).filter_by(process_id=row.id).order_by(VersionRow.number.desc())
            for number in session.scalars(numbers).all():
                for field in site.published(session.connection(), row.id, number).process.fields.values():
                    labels.setdefault(fold(field.key), field.label)
    return labels
