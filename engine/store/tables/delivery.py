"""The outbox, workers and stored files."""

from datetime import datetime

from sqlalchemy import BigInteger, ForeignKey, Index, false, text
from sqlalchemy.orm import Mapped, mapped_column

from engine.store.tables.base import FRESH_IDS, Base, MessageText

# A query must spell these the same way, with no parameters, to use their indexes.
ABOUT_WAITING = "kind = 'waiting'"
GOING_NOWHERE = "status IN ('held', 'failed', 'discarded')"


class OutboxRow(Base):
    """One mail to one person, or one call of one endpoint."""

    __tablename__ = "outbox"
    __table_args__ = (
        Index(None, "status", "lane", "next_attempt_at"),
        Index(None, "request_id", sqlite_where=text(GOING_NOWHERE), postgresql_where=text(GOING_NOWHERE)),
        Index(
            None,
            "recipient",
            "request_id",
            "status",
            sqlite_where=text(ABOUT_WAITING),
            postgresql_where=text(ABOUT_WAITING),
        ),
        FRESH_IDS,
    )
    id: Mapped[int] = mapped_column(primary_key=True)
    # What the receiver sees, the same on every attempt.
    message_id: Mapped[str]
    request_id: Mapped[int | None] = mapped_column(ForeignKey("request.id"))
    kind: Mapped[str]
    # Messages for one server share a lane, and a slow lane holds up no other.
    lane: Mapped[str]
    # An outside address, or else a user's or an endpoint's name, so that a retry uses a corrected address.
    recipient: Mapped[str]
    subject: Mapped[str] = mapped_column(MessageText)
    body: Mapped[str] = mapped_column(MessageText)
    created_at: Mapped[datetime]
    status: Mapped[str]
    # Since it was last queued. Its tries go further back.
    attempts: Mapped[int]
    # While a worker is sending, this is the end of its lease. Once the row is finished, it is when it finished.
    next_attempt_at: Mapped[datetime]
    lease: Mapped[str | None]
    last_error: Mapped[str | None] = mapped_column(MessageText)
    # Its recipient may tell of a restricted field, so no page, error or audit entry names them.
    is_discreet: Mapped[bool] = mapped_column(server_default=false())


class TryRow(Base):
    """How one attempt at sending ended."""

    __tablename__ = "outbox_try"
    outbox_id: Mapped[int] = mapped_column(ForeignKey("outbox.id", ondelete="CASCADE"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    # None for a try from before their times were kept.
    at: Mapped[datetime | None]
    # None if it got through.
    error: Mapped[str | None] = mapped_column(MessageText)


class WorkerRow(Base):
    __tablename__ = "worker"
    name: Mapped[str] = mapped_column(primary_key=True)
    seen_at: Mapped[datetime]


class AttachmentRow(Base):
    """Written before its bytes and removed after them, so that no crash leaves bytes that nothing knows of."""

    __tablename__ = "attachment"
    __table_args__ = (Index(None, "request_id", "uploaded_at"),)
    key: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    place: Mapped[str]
    # Set only while all of the bytes are in the file store.
    size: Mapped[int | None] = mapped_column(BigInteger)
    uploaded_by: Mapped[int | None] = mapped_column(ForeignKey("account.id"))
    uploaded_at: Mapped[datetime]
    unfinished_id: Mapped[int | None]  # It is kept for as long as that exists.
    request_id: Mapped[int | None] = mapped_column(ForeignKey("request.id"))
