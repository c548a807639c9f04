"""What belongs to the site as a whole."""

from datetime import datetime

from sqlalchemy import BigInteger, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from engine.store.tables.base import FRESH_IDS, Base, MessageText


class Counter(Base):
    """Rises with every change of what it is named for, and so keys the caches of every web process."""

    __tablename__ = "counter"
    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[int]


class SiteSetting(Base):
    __tablename__ = "site_setting"
    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]


class AuditEntry(Base):
    __tablename__ = "audit_entry"
    __table_args__ = FRESH_IDS
    id: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[datetime]
    user_id: Mapped[int | None] = mapped_column(ForeignKey("account.id"))
    process_key: Mapped[str | None]
    summary: Mapped[str] = mapped_column(MessageText)


class JobRow(Base):
    """Long work. The web process that began it keeps this row fresh, and any can read it or ask it to stop."""

    __tablename__ = "job"
    key: Mapped[str] = mapped_column(primary_key=True)
    attempt: Mapped[str]
    user_id: Mapped[int | None] = mapped_column(ForeignKey("account.id"))
    status: Mapped[str]
    should_stop: Mapped[bool]
    done: Mapped[int] = mapped_column(BigInteger)
    total: Mapped[int] = mapped_column(BigInteger)
    seen_at: Mapped[datetime]
    problem: Mapped[str | None] = mapped_column(MessageText)
    result: Mapped[bytes | None]
