"""Requests, their history, the index that finds them, stand-ins, and changes of people."""

from datetime import datetime
from typing import Any

from sqlalchemy import BigInteger, ForeignKey, ForeignKeyConstraint, Index, Integer, Text, false, text
from sqlalchemy.orm import Mapped, mapped_column

from engine.store.tables.base import FRESH_IDS, Base

# On SQLite the rows then lie in the order of their key, and no second tree is written.
_CLUSTERED = {"sqlite_with_rowid": False}
_AHEAD = text("counted < sequence")
# SQLite numbers rows by itself only under this name of the type.
_LONG_ID = BigInteger().with_variant(Integer, "sqlite")


def _where_set(column: str) -> dict[str, Any]:
    condition = text(f"{column} IS NOT NULL")
    return {"sqlite_where": condition, "postgresql_where": condition}


class RequestRow(Base):
    """Where a request stands now. Never deleted. Every index here is paid for by the decisions that change it."""

    __tablename__ = "request"
    __table_args__ = (
        ForeignKeyConstraint(["process_id", "version"], ["version.process_id", "version.number"]),
        Index(None, "process_id", "status", "version", "id"),
        Index(None, "due", **_where_set("due")),
        Index(None, "wake_at", **_where_set("wake_at")),
        Index("ix_request_uncounted", "changed_at", "process_id", sqlite_where=_AHEAD, postgresql_where=_AHEAD),
    )
    id: Mapped[int] = mapped_column(primary_key=True)
    process_id: Mapped[int]
    version: Mapped[int]
    sequence: Mapped[int]  # of its latest history row
    state: Mapped[str]
    status: Mapped[str]
    started_at: Mapped[datetime]
    entered_at: Mapped[datetime]
    changed_at: Mapped[datetime]
    closed_at: Mapped[datetime | None]
    ending: Mapped[str | None]  # while it is closed: an `engine.run.history.why_closed.Ending`
    due: Mapped[datetime | None]
    wake_at: Mapped[datetime | None]  # when a worker should next look at it
    # Equal for requests that have visited the same states in the same order.
    path_digest: Mapped[int] = mapped_column(BigInteger)
    requester: Mapped[str]
    title: Mapped[str]
    entity: Mapped[str | None]
    snapshot: Mapped[str]  # the rest of what the step needs, as JSON
    data: Mapped[str]
    search_text: Mapped[str]
    counted: Mapped[int] = mapped_column(server_default="0")  # the last history row that Insights has counted


class HistoryRow(Base):
    """Append-only. A row holds events of one command and one instant, with at most one move among them.

    Its key is the race guard: of two commands that read the same request, only one can append the next row.
    """

    __tablename__ = "history"
    __table_args__ = (
        Index(None, "key_digest", unique=True, **_where_set("key_digest")),
        _CLUSTERED,
    )
    request_id: Mapped[int] = mapped_column(ForeignKey("request.id"), primary_key=True)
    sequence: Mapped[int] = mapped_column(primary_key=True)
    process_id: Mapped[int]
    version: Mapped[int]
    at: Mapped[datetime]

    # The move, if there is one. An intervention has no outcome, and an ending no next state.
    # An outcome that stays has only the first three.
    state: Mapped[str | None]
    outcome: Mapped[str | None]
    qualifier: Mapped[str | None]
    option: Mapped[str | None]
    next_state: Mapped[str | None]
    status: Mapped[str | None]  # after the move

    # Of the idempotency key and of the command that came with it.
    key_digest: Mapped[bytes | None]
    command_digest: Mapped[bytes | None]
    events: Mapped[str]


class RequestTerm(Base):
    """Open work, and every other way to find a request. `engine.store.requests.terms` spells the terms."""

    __tablename__ = "request_term"
    __table_args__ = _CLUSTERED
    # In the order of its bytes, as on SQLite, since lists are sorted by it.
    term: Mapped[str] = mapped_column(Text().with_variant(Text(collation="C"), "postgresql"), primary_key=True)
    request_id: Mapped[int] = mapped_column(ForeignKey("request.id"), primary_key=True)


class NewsRow(Base):
    """A change of a request that the worker has yet to look at. It has no index, since each decision writes one."""

    __tablename__ = "news"
    id: Mapped[int] = mapped_column(_LONG_ID, primary_key=True)
    request_id: Mapped[int]
    # Once it is known whether the request is stuck, the row stays only until people have been told.
    is_judged: Mapped[bool] = mapped_column(server_default=false())
    # The change's history rows. The first is None while no mail is set up.
    first_sequence: Mapped[int | None]
    last_sequence: Mapped[int | None]
    actor: Mapped[str | None]
    earlier: Mapped[str | None]  # the request before the change, unless that left none of its visits running


class StuckRow(Base):
    """A request that was stuck when the worker last judged it."""

    __tablename__ = "stuck"
    request_id: Mapped[int] = mapped_column(primary_key=True)
    # New each time, so that a slow worker cannot take back what another has found since.
    finding: Mapped[str] = mapped_column(primary_key=True)


class OpenCountRow(Base):
    """A version's open requests are the sum of these. Commands only add rows, so none waits for another."""

    __tablename__ = "open_count"
    id: Mapped[int] = mapped_column(_LONG_ID, primary_key=True)
    process_id: Mapped[int]
    version: Mapped[int]
    change: Mapped[int]


class NumberRow(Base):
    """The last number that a process gave in a period: a year, a month, or for ever."""

    __tablename__ = "last_number"
    process_id: Mapped[int] = mapped_column(ForeignKey("process.id"), primary_key=True)
    period: Mapped[str] = mapped_column(primary_key=True)
    number: Mapped[int]


class UnfinishedRow(Base):
    """A start form that its author saved for later. It belongs to no version."""

    __tablename__ = "unfinished"
    __table_args__ = FRESH_IDS
    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("account.id"), index=True)
    process_id: Mapped[int] = mapped_column(ForeignKey("process.id"))
    saved_at: Mapped[datetime]
    entered: Mapped[str]  # as JSON


class SavedFilterRow(Base):
    __tablename__ = "saved_filter"
    user_id: Mapped[int] = mapped_column(ForeignKey("account.id"), primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    query: Mapped[str]


class AbsenceRow(Base):
    __tablename__ = "absence"
    __table_args__ = FRESH_IDS
    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("account.id"), index=True)
    stand_in_id: Mapped[int] = mapped_column(ForeignKey("account.id"))
    begins: Mapped[datetime]
    ends: Mapped[datetime]


class PeopleChangeRow(Base):
    """One change of people. Requests name groups and never their members, so nothing else remembers it."""

    __tablename__ = "people_change"
    __table_args__ = (Index(None, "actor", "last_request"), Index(None, "tell_at", **_where_set("tell_at")), FRESH_IDS)
    id: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[str]
    person: Mapped[str]
    other: Mapped[str]
    process_id: Mapped[int | None]
    begins: Mapped[datetime | None]
    holds: Mapped[bool]
    actor: Mapped[str | None]  # None if it was no user's choice for someone else, as at sign-on
    # The newest request and outbox row at the time.
    last_request: Mapped[int]
    last_message: Mapped[int]
    tell_at: Mapped[datetime | None]  # None once those whom it left waited for have been told
