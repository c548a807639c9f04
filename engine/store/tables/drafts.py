"""Processes and their drafts. A reference that may dangle is stored as its key, with no foreign key."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, ForeignKeyConstraint, Index, false
from sqlalchemy.orm import Mapped, mapped_column

from engine.store.tables.base import FRESH_IDS, Base, MessageText


class ProcessRow(Base):
    __tablename__ = "process"
    __table_args__ = FRESH_IDS
    id: Mapped[int] = mapped_column(primary_key=True)
    key: Mapped[str]
    folded_key: Mapped[str] = mapped_column(unique=True)
    label: Mapped[str] = mapped_column(default="")
    description: Mapped[str] = mapped_column(default="")
    settings: Mapped[dict[str, Any]] = mapped_column(default=dict)
    archived: Mapped[bool] = mapped_column(default=False)
    needs_approval: Mapped[bool] = mapped_column(server_default=false())
    revision: Mapped[int] = mapped_column(default=0)
    edited_at: Mapped[datetime]


class OfProcess(Base):
    __abstract__ = True
    process_id: Mapped[int] = mapped_column(ForeignKey("process.id"), primary_key=True, sort_order=-1)


def _belongs_to(table: str, **columns: str) -> ForeignKeyConstraint:
    theirs = [f"{table}.{name}" for name in ("process_id", *columns.values())]
    return ForeignKeyConstraint(["process_id", *columns], theirs)


class Context(OfProcess):
    """One process's settings for one link of the hierarchy. `path` is STATE, STATE.OUTCOME or
    STATE.OUTCOME.QUALIFIER, with * for the state of an `everywhere` outcome, after TRACK/ inside a track."""

    __tablename__ = "context"
    __table_args__ = (
        ForeignKeyConstraint(["level", "item_key"], ["library_item.level", "library_item.key"]),
        Index(None, "level", "item_key"),
    )
    path: Mapped[str] = mapped_column(primary_key=True)
    level: Mapped[str]
    item_key: Mapped[str]
    alt_sequence: Mapped[int]
    child_disabled: Mapped[bool]
    state_type: Mapped[str | None] = mapped_column(ForeignKey("state_type.key"))
    settings: Mapped[dict[str, Any]]


class TrackRow(OfProcess):
    """`holder` is the path of its state's context, and `folded_piece` finds the users of a piece."""

    __tablename__ = "track"
    __table_args__ = (_belongs_to("context", holder="path"), Index(None, "folded_piece"))
    path: Mapped[str] = mapped_column(primary_key=True)
    holder: Mapped[str]
    alt_sequence: Mapped[int]
    folded_piece: Mapped[str | None]
    settings: Mapped[dict[str, Any]]


class OptionRow(OfProcess):
    __tablename__ = "option"
    __table_args__ = (_belongs_to("context", path="path"),)
    path: Mapped[str] = mapped_column(primary_key=True)
    alt_sequence: Mapped[int] = mapped_column(primary_key=True)
    state_key: Mapped[str]
    ending_key: Mapped[str | None]
    settings: Mapped[dict[str, Any]]


class ContextAction(OfProcess):
    """An outcome's `needs`."""

    __tablename__ = "context_action"
    __table_args__ = (_belongs_to("context", path="path"),)
    path: Mapped[str] = mapped_column(primary_key=True)
    alt_sequence: Mapped[int] = mapped_column(primary_key=True)
    action_key: Mapped[str]


class ContextActivity(OfProcess):
    """A state's `on_enter`, or an outcome's `then`."""

    __tablename__ = "context_activity"
    __table_args__ = (_belongs_to("context", path="path"),)
    path: Mapped[str] = mapped_column(primary_key=True)
    alt_sequence: Mapped[int] = mapped_column(primary_key=True)
    activity_key: Mapped[str]


class OptionActivity(OfProcess):
    __tablename__ = "option_activity"
    __table_args__ = (_belongs_to("option", path="path", option_sequence="alt_sequence"),)
    path: Mapped[str] = mapped_column(primary_key=True)
    option_sequence: Mapped[int] = mapped_column(primary_key=True)
    alt_sequence: Mapped[int] = mapped_column(primary_key=True)
    activity_key: Mapped[str]


class KeyedPart(OfProcess):
    __abstract__ = True
    key: Mapped[str] = mapped_column(primary_key=True)
    alt_sequence: Mapped[int]
    settings: Mapped[dict[str, Any]]


class ActionRow(KeyedPart):
    __tablename__ = "action"


class ActivityRow(KeyedPart):
    __tablename__ = "activity"


class FieldRow(KeyedPart):
    __tablename__ = "field"


class GroupRow(KeyedPart):
    __tablename__ = "process_group"


class RuleRow(KeyedPart):
    __tablename__ = "rule"


class TestPersonRow(KeyedPart):
    __tablename__ = "test_person"


class ScenarioRow(KeyedPart):
    __tablename__ = "scenario"


class TargetRow(OfProcess):
    """`setting` is the list that it stands in: by, not_by or to."""

    __abstract__ = True
    key: Mapped[str] = mapped_column(primary_key=True)
    setting: Mapped[str] = mapped_column(primary_key=True)
    alt_sequence: Mapped[int] = mapped_column(primary_key=True)
    target: Mapped[str]


class ActionTarget(TargetRow):
    __tablename__ = "action_target"
    __table_args__ = (_belongs_to("action", key="key"),)


class ActivityTarget(TargetRow):
    __tablename__ = "activity_target"
    __table_args__ = (_belongs_to("activity", key="key"),)


class Edit(Base):
    """One edit, with what it takes to reverse it. Once undone, it holds what it takes to redo it."""

    __abstract__ = True
    id: Mapped[int] = mapped_column(primary_key=True, sort_order=-1)
    user_id: Mapped[int | None] = mapped_column(ForeignKey("account.id"))
    at: Mapped[datetime]
    summary: Mapped[str] = mapped_column(MessageText)
    undone: Mapped[bool] = mapped_column(default=False)


class DraftEdit(Edit):
    __tablename__ = "draft_edit"
    __table_args__ = (Index(None, "process_id", "id"), FRESH_IDS)
    process_id: Mapped[int] = mapped_column(ForeignKey("process.id"))
    place: Mapped[str]
    is_deletion: Mapped[bool] = mapped_column(server_default=false())
    reversal: Mapped[bytes] = mapped_column(deferred=True)


class DryRunRow(OfProcess):
    """One person's current dry run."""

    __tablename__ = "dry_run"
    user_id: Mapped[int] = mapped_column(ForeignKey("account.id"), primary_key=True)
    run: Mapped[dict[str, Any]]
