"""Reviewing a draft: who changed it, what was said about it, and who approves it."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from engine.store.tables.base import FRESH_IDS, Base, MessageText
from engine.store.tables.drafts import OfProcess


class Contribution(Base):
    """What one edit did to a draft. It lasts until the next version, however soon undo forgets the edit."""

    __tablename__ = "contribution"
    __table_args__ = FRESH_IDS
    id: Mapped[int] = mapped_column(primary_key=True)
    process_id: Mapped[int] = mapped_column(ForeignKey("process.id"), index=True)
    user_id: Mapped[int | None] = mapped_column(ForeignKey("account.id"))
    edit_id: Mapped[int | None]
    anchors: Mapped[list[Any]]
    renamed: Mapped[dict[str, Any]]
    # A version was restored, so nothing is left of the contributions before this one.
    starts_afresh: Mapped[bool] = mapped_column(default=False)
    undone: Mapped[bool] = mapped_column(default=False)


class ThreadRow(Base):
    __tablename__ = "thread"
    __table_args__ = FRESH_IDS
    id: Mapped[int] = mapped_column(primary_key=True)
    process_id: Mapped[int] = mapped_column(ForeignKey("process.id"), index=True)
    anchor: Mapped[str]
    subject: Mapped[str] = mapped_column(MessageText)  # What the part was called, for when it is gone.
    resolved_by: Mapped[int | None] = mapped_column(ForeignKey("account.id"))
    resolved_at: Mapped[datetime | None]


class CommentRow(Base):
    __tablename__ = "comment"
    __table_args__ = FRESH_IDS
    id: Mapped[int] = mapped_column(primary_key=True)
    thread_id: Mapped[int] = mapped_column(ForeignKey("thread.id", ondelete="CASCADE"), index=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("account.id"))
    at: Mapped[datetime]
    text: Mapped[str]


class ApprovalRow(OfProcess):
    """The latest time that approval was asked for. It counts only while the draft has its digest."""

    __tablename__ = "approval"
    purpose: Mapped[str] = mapped_column(primary_key=True)
    digest: Mapped[str]
    note: Mapped[str]
    asked_by: Mapped[int] = mapped_column(ForeignKey("account.id"))
    asked_at: Mapped[datetime]
    approved_by: Mapped[int | None] = mapped_column(ForeignKey("account.id"))
