"""The library: items at four levels, and the hierarchy between them."""

from typing import Any

from sqlalchemy import ForeignKey, ForeignKeyConstraint, Index, Text, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from engine.definition.spec.library import Level
from engine.store.tables.base import FRESH_IDS, Base
from engine.store.tables.drafts import Edit


class LevelType(Base):
    """process, state, outcome, qualifier."""

    __tablename__ = "level_type"
    key: Mapped[str] = mapped_column(primary_key=True)
    depth: Mapped[int]


class StateType(Base):
    """start, normal, complete, denied, cancelled."""

    __tablename__ = "state_type"
    key: Mapped[str] = mapped_column(primary_key=True)


class LibraryItem(Base):
    __tablename__ = "library_item"
    __table_args__ = (UniqueConstraint("level", "folded_key"),)
    level: Mapped[str] = mapped_column(ForeignKey("level_type.key"), primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)
    folded_key: Mapped[str]
    label: Mapped[str]
    description: Mapped[str]
    alt_sequence: Mapped[int]
    published: Mapped[bool] = mapped_column(default=False)


class Hierarchy(Base):
    __tablename__ = "hierarchy"
    __table_args__ = (
        ForeignKeyConstraint(["parent_level", "parent_key"], ["library_item.level", "library_item.key"]),
        ForeignKeyConstraint(["child_level", "child_key"], ["library_item.level", "library_item.key"]),
        Index(None, "child_level", "child_key"),
    )
    parent_level: Mapped[str] = mapped_column(primary_key=True)
    parent_key: Mapped[str] = mapped_column(primary_key=True)
    child_key: Mapped[str] = mapped_column(primary_key=True)
    child_level: Mapped[str]
    alt_sequence: Mapped[int]


class LibraryEdit(Edit):
    __tablename__ = "library_edit"
    __table_args__ = (Index(None, "user_id", "id"), FRESH_IDS)
    level: Mapped[Level] = mapped_column(Text)
    key: Mapped[str]
    changes: Mapped[list[Any]]
    ticked: Mapped[list[Any]]  # keys of the processes that were to offer a new qualifier
