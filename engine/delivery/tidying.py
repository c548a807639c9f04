"""Removing what is no longer needed: unused uploads, and whatever is kept only for a time."""

import logging
from datetime import datetime, timedelta

from sqlalchemy import delete, select, update

from engine.delivery.files import StorageError, file_store
from engine.store.database.connections import Database
from engine.store.requests.unfinished import IS_IN_NO_UNFINISHED, remove_expired
from engine.store.site.home import Home
from engine.store.site.liveness import is_live
from engine.store.site.settings import load_settings
from engine.store.tables.answers import AnswerRow
from engine.store.tables.delivery import AttachmentRow, OutboxRow, WorkerRow
from engine.store.tables.people import PasswordLink
from engine.store.tables.site import JobRow

KEEP_UNUSED_UPLOADS = timedelta(days=2)
KEEP_SENT = timedelta(days=30)
KEEP_JOBS = timedelta(days=1)

log = logging.getLogger(__name__)


def tidy(database: Database, home: Home, now: datetime) -> None:
    unused = (
        AttachmentRow.request_id.is_(None),
        AttachmentRow.uploaded_at < now - KEEP_UNUSED_UPLOADS,
        IS_IN_NO_UNFINISHED,
    )
    with database.write_connection() as connection:
        if not is_live(connection):  # What is unused in a copy may be in use on the live site, in the same bucket.
            return
        connection.execute(delete(OutboxRow).filter_by(status="sent").where(OutboxRow.created_at < now - KEEP_SENT))
        connection.execute(delete(PasswordLink).where(PasswordLink.expires_at < now))
        connection.execute(delete(WorkerRow).where(WorkerRow.seen_at < now - timedelta(days=1)))
        connection.execute(delete(JobRow).where(JobRow.seen_at < now - KEEP_JOBS))
        connection.execute(delete(AnswerRow).where(AnswerRow.expires_at <= now))
        remove_expired(connection, now)
        # Without a size an upload cannot be bound, so no request can gain a file whose bytes are about to go.
        connection.execute(update(AttachmentRow).where(*unused).values(size=None))
        doomed = connection.execute(select(AttachmentRow.key, AttachmentRow.place).where(*unused)).all()
        settings = load_settings(connection)
    for key, place in doomed:
        try:
            file_store(home, settings, place).delete(key)
        except StorageError as error:
            log.error("The unused upload %s could not be deleted: %s", key, error.detail or error)
            continue
        with database.write_connection() as connection:
            connection.execute(delete(AttachmentRow).filter_by(key=key))
