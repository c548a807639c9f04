"""Answers that are kept for repeats of their calls."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from engine.store.tables.base import Base


class AnswerRow(Base):
    __tablename__ = "answer"
    key_digest: Mapped[bytes] = mapped_column(primary_key=True)
    call_digest: Mapped[bytes]
    expires_at: Mapped[datetime] = mapped_column(index=True)
    content: Mapped[bytes | None]  # None while the first call is running
