"""Exporting what a search finds, a page at a time, so that memory does not grow and no transaction stays open."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Literal, NamedTuple, get_args

from sqlalchemy import select

from engine.definition.keys import fold, is_key
from engine.formats.exporting import xes
from engine.formats.exporting.options import CSV_TYPE, XLSX_TYPE
from engine.formats.tables.spreadsheets import Table, csv_chunks
from engine.formats.tables.workbooks import xlsx_chunks
from engine.operations.access import Actor, process_row
from engine.operations.data_out.log import traces
from engine.operations.data_out.tables import REQUEST_HEADER, VISIT_HEADER, Row, Visited, request_rows, visit_rows
from engine.operations.errors import Invalid
from engine.operations.requests.opening import visits_of
from engine.operations.requests.searching import Filters, View, pages_found
from engine.operations.site import Site
from engine.store.requests.stored import StoredRequest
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
        raise Invalid(f"The file is one of {', '.join(FILE_NAMES)}.", "file")
    content, extension = file.split(".")
    later = pages_found(site, actor, view, filters)
    pages = chain([next(later)], later)
    if content == "history":
        chunks = xes.xes_chunks(filters.process or "Requests", traces(_visited(site, pages)))
    else:
        if content == "requests":
            header, rows = _requests(site, filters.process, chain.from_iterable(pages))
        else:
            header, rows = VISIT_HEADER, visit_rows(_visited(site, pages))
        chunks = csv_chunks(header, rows) if extension == "csv" else xlsx_chunks(Table(content.title(), header, rows))
    process = filters.process.lower() + "-" if is_key(filters.process) else ""
    return Export(process + file, MEDIA_TYPES[extension], chunks)


def _visited(site: Site, pages: Iterable[list[StoredRequest]]) -> Iterator[Visited]:
    for page in pages:
        yield from zip(page, visits_of(site, page), strict=True)


def _requests(site: Site, key: str, found: Iterable[StoredRequest]) -> tuple[Sequence[str], Iterator[Row]]:
    fields = _field_labels(site, key) if key else None
    header = [*REQUEST_HEADER]
    for folded, label in ({"data": "Data"} if fields is None else fields).items():
        header.append(f"{label} ({folded})" if label in header else label)
    return header, request_rows(found, fields)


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
