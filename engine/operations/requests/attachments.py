"""Uploading and downloading the files of requests."""

import logging
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, NamedTuple

from sqlalchemy import delete, func, insert, select, update

from engine.definition.fields import files_in
from engine.definition.fields.file import KEY_PATTERN
from engine.delivery.files import StorageError, chunks_of, file_store
from engine.messages import say, sentences
from engine.operations.access import Actor
from engine.operations.errors import Invalid, NotFound, OperationError, Throttled
from engine.operations.requests.opening import get_request
from engine.operations.site import Site
from engine.store.requests.attachments import FileRef, new_key
from engine.store.requests.unfinished import IS_IN_NO_UNFINISHED
from engine.store.site.settings import MEGABYTE, load_settings
from engine.store.tables.delivery import AttachmentRow

MAX_NAME_LENGTH = 200
MAX_UNUSED_UPLOADS = 500
_TOO_MANY = say("You have %(most)s uploads that are in no request. They expire in two days.", most=MAX_UNUSED_UPLOADS)

# They would let report<U+202E>fdp.exe pass for reportexe.pdf.
_DIRECTION_MARKS = re.compile("[\u202a-\u202e\u2066-\u2069]")

log = logging.getLogger(__name__)


class StorageFailed(OperationError):
    """The fault is the server's, and not the user's."""


class Download(NamedTuple):
    name: str
    size: int
    chunks: Iterator[bytes]


def too_large(name: str, cap: int) -> str:
    return say("“%(name)s” is larger than the limit of %(size)s MB.", name=name, size=f"{cap / MEGABYTE:g}")


def upload_file(site: Site, actor: Actor, filename: str, content: IO[bytes]) -> str:
    """The reference to put in a file field. Only this actor can use it, and for one request."""
    return str(keep_upload(site, actor, filename, chunks_of(content)))


def copy_file(site: Site, actor: Actor, key: str) -> str:
    """As a new upload of the actor's, since a file belongs to one request."""
    file = download_file(site, actor, key)
    return str(keep_upload(site, actor, file.name, file.chunks))


def keep_upload(site: Site, actor: Actor, filename: str, chunks: Iterator[bytes], cap: int | None = None) -> FileRef:
    """`cap` takes the place of the site's limit for attachments."""
    file = FileRef(_plain_name(filename), new_key())
    unused = select(func.count()).where(AttachmentRow.request_id.is_(None), AttachmentRow.uploaded_by == actor.id)
    with site.database.write_connection() as connection:
        if connection.execute(unused.where(IS_IN_NO_UNFINISHED)).scalar_one() >= MAX_UNUSED_UPLOADS:
            raise Throttled(_TOO_MANY)
        settings = load_settings(connection)
        row = {**file._asdict(), "place": settings.new_files_in, "uploaded_by": actor.id, "uploaded_at": site.now()}
        connection.execute(insert(AttachmentRow), row)
    size, cap = 0, cap or settings.upload_cap

    def within_cap() -> Iterator[bytes]:
        nonlocal size
        for chunk in chunks:
            size += len(chunk)
            if size > cap:
                raise Invalid(too_large(file.name, cap))
            yield chunk

    try:
        file_store(site.home, settings, settings.new_files_in).put(file.key, within_cap())
    except (Invalid, StorageError) as error:
        with suppress(StorageError):  # The row then stays, and the worker's tidying tries again.
            file_store(site.home, settings, settings.new_files_in).delete(file.key)
            with site.database.write_connection() as connection:
                connection.execute(delete(AttachmentRow).filter_by(key=file.key))
        if isinstance(error, StorageError):
            raise storage_failure(file.key, say("“%(name)s” could not be saved.", name=file.name), error) from error
        raise
    with site.database.write_connection() as connection:
        connection.execute(update(AttachmentRow).filter_by(key=file.key).values(size=size))
    return file


def download_file(site: Site, actor: Actor, key: str) -> Download:
    """For whoever may see its field in its request. Until it has one, for whoever uploaded it."""
    with site.database.read_session() as session:
        row = session.get(AttachmentRow, key) if re.fullmatch(KEY_PATTERN, key) else None
    if row is None or row.size is None or not _may_see(site, actor, row):
        raise NotFound(say("There is no such file that you may see."))
    try:
        return Download(row.name, row.size, file_store(site.home, site.settings(), row.place).get(key))
    except StorageError as error:
        raise storage_failure(key, say("“%(name)s” could not be read.", name=row.name), error) from error


def _may_see(site: Site, actor: Actor, row: AttachmentRow) -> bool:
    if row.request_id is None:
        return row.uploaded_by == actor.id
    try:
        view = get_request(site, actor, row.request_id)
    except NotFound:
        return False
    if not view.withholds:
        return True
    held = (value for data in (view.request.data, *(then.data for then in view.past())) for value in data.values())
    return any(str(FileRef(row.name, row.key)) in files_in(value) for value in held)


def storage_failure(key: str, what_failed: str, error: StorageError) -> StorageFailed:
    log.error("The store failed with the file %s: %s", key, error.detail or error)
    return StorageFailed(sentences(what_failed, str(error), say("Try again, or tell a site admin.")))


def _plain_name(filename: str) -> str:
    """Only ever shown, and never part of a path. A long name loses its middle, to keep its extension."""
    last_part = _DIRECTION_MARKS.sub("", re.split(r"[/\\]", filename[-2_000:])[-1])
    printable = "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in last_part)
    name = " ".join(unicodedata.normalize("NFC", printable).split()) or "file"
    return name if len(name) <= MAX_NAME_LENGTH else f"{name[: MAX_NAME_LENGTH - 21]}…{name[-20:]}"
