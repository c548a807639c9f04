"""Published versions."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from engine.store.tables.base import FRESH_IDS, Base


class VersionRow(Base):
    """One frozen document, library parts included, so that nothing changed later can reach it."""

    __tablename__ = "version"
    __table_args__ = (UniqueConstraint("process_id", "number"), FRESH_IDS)
    id: Mapped[int] = mapped_column(primary_key=True)
    process_id: Mapped[int] = mapped_column(ForeignKey("process.id"))
    number: Mapped[int]
    label: Mapped[str]
    description: Mapped[str]
    started_by: Mapped[list[Any]]  # so that listing what someone may start reads no document
    document: Mapped[str] = mapped_column(deferred=True)
    digest: Mapped[str]
    note: Mapped[str]
    published_at: Mapped[datetime]
    published_by: Mapped[int | None] = mapped_column(ForeignKey("account.id"))
    approved_by: Mapped[str | None]  # a user name
    file_digest: Mapped[str | None]  # of the process in a host application's file, if that is what this version is
    pieces: Mapped[dict[str, Any] | None]  # the version number of each that its tracks name, by folded key
