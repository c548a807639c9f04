"""Start forms that were saved for later. Every query names their author."""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from itertools import islice
from typing import Any, NamedTuple

from msgspec import Struct, json
from sqlalchemy import Connection, delete, func, insert, or_, select, update

from engine.definition.fields.file import file_name
from engine.store.database.parameters import as_id
from engine.store.requests.attachments import FileRef, read_reference
from engine.store.tables.delivery import AttachmentRow
from engine.store.tables.drafts import ProcessRow
from engine.store.tables.requests import UnfinishedRow
from engine.store.tables.versions import VersionRow

KEEP_UNFINISHED = timedelta(days=90)
IS_IN_NO_UNFINISHED = or_(
    AttachmentRow.unfinished_id.is_(None), AttachmentRow.unfinished_id.not_in(select(UnfinishedRow.id))
)


class Entered(Struct, frozen=True):
    """What a start would be given. Values need not fit their fields yet, and a null is a blank that was meant."""

    title: str = ""
    data: dict[str, Any] = {}
    state: str | None = None
    entity: str | None = None


class Unfinished(NamedTuple):
    id: int
    process: str
    label: str  # of the process
    saved_at: datetime
    entered: Entered

    @property
    def gist(self) -> str:
        """Its first values, which tell it from others that have no title."""
        return " · ".join(file_name(text)[:40] for text in islice(filter(None, texts_among(self.entered.data)), 3))

    @property
    def kept_until(self) -> datetime:
        return self.saved_at + KEEP_UNFINISHED


def _theirs(user_id: int | None, unfinished_id: int) -> tuple[Any, ...]:
    return UnfinishedRow.user_id == user_id, UnfinishedRow.id == as_id(unfinished_id)


def load(connection: Connection, user_id: int | None, unfinished_id: int | None = None) -> list[Unfinished]:
    """One, or else all, the latest first."""
    label = select(VersionRow.label).where(VersionRow.process_id == ProcessRow.id).order_by(VersionRow.number.desc())
    columns = UnfinishedRow.id, ProcessRow.key, label.limit(1).scalar_subquery(), UnfinishedRow.saved_at
    query = select(*columns, UnfinishedRow.entered).join_from(UnfinishedRow, ProcessRow)
    chosen = [UnfinishedRow.user_id == user_id] if unfinished_id is None else _theirs(user_id, unfinished_id)
    rows = connection.execute(query.where(*chosen).order_by(UnfinishedRow.saved_at.desc(), UnfinishedRow.id.desc()))
    return [Unfinished._make((*row[:4], json.decode(row.entered, type=Entered))) for row in rows]


def count(connection: Connection, user_id: int | None) -> int:
    return connection.execute(select(func.count()).where(UnfinishedRow.user_id == user_id)).scalar_one()


def save(
    connection: Connection, user_id: int, process_id: int, entered: Entered, now: datetime, over: int | None
) -> int:
    """Gives its id, which is a new one unless `over` is theirs and of this process."""
    values = {"entered": json.encode(entered).decode(), "saved_at": now}
    again = update(UnfinishedRow).where(*_theirs(user_id, over or 0)).filter_by(process_id=process_id)
    first = insert(UnfinishedRow).values(user_id=user_id, process_id=process_id)
    saved = connection.scalar(again.values(values).returning(UnfinishedRow.id))
    saved = saved or connection.execute(first.values(values).returning(UnfinishedRow.id)).scalar_one()
    unused = update(AttachmentRow).filter_by(request_id=None, uploaded_by=user_id)
    connection.execute(unused.filter_by(unfinished_id=saved).values(unfinished_id=None))
    uploads = connection.scalars(select(AttachmentRow.key).filter_by(request_id=None, uploaded_by=user_id))
    if keys := {file.key for file in files_among(entered.data)}.intersection(uploads):
        connection.execute(unused.where(AttachmentRow.key.in_(keys)).values(unfinished_id=saved))
    return saved


def texts_among(given: object) -> Iterator[str]:
    if isinstance(given, Mapping | list | tuple):
        for each in given.values() if isinstance(given, Mapping) else given:
            yield from texts_among(each)
    elif given is not None:
        yield str(given)


def files_among(given: object) -> Iterator[FileRef]:
    """Whatever their fields are by now."""
    return filter(None, map(read_reference, texts_among(given)))


def remove(connection: Connection, user_id: int | None, unfinished_id: int, process_id: int | None = None) -> bool:
    """Its files are then unused uploads, unless a request has taken them."""
    chosen = delete(UnfinishedRow).where(*_theirs(user_id, unfinished_id))
    return bool(connection.execute(chosen.filter_by(process_id=process_id) if process_id else chosen).rowcount)


def remove_expired(connection: Connection, now: datetime) -> None:
    connection.execute(delete(UnfinishedRow).where(UnfinishedRow.saved_at < now - KEEP_UNFINISHED))
