"""The declarative base, and the column types that make SQLite and PostgreSQL behave alike."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import JSON, DateTime, Dialect, MetaData, Text, TypeDecorator
from sqlalchemy.orm import DeclarativeBase

from engine.messages import Message, as_stored, from_stored


class UtcMoment(TypeDecorator[datetime]):
    """SQLite drops time zones, so moments are stored as UTC and get their zone back when read."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and datetime.combine(value, value.time(), UTC)  # Several times as quick as `replace`.

    # On SQLite these give what SQLAlchemy's own would, in a fraction of the time.
    def bind_processor(self, dialect: Dialect) -> Any:
        return _moment_as_text if dialect.name == "sqlite" else super().bind_processor(dialect)

    def result_processor(self, dialect: Dialect, coltype: Any) -> Any:
        return _moment_from_text if dialect.name == "sqlite" else super().result_processor(dialect, coltype)


def _moment_as_text(value: datetime | None) -> str | None:
    return None if value is None else value.astimezone(UTC).isoformat(" ", "microseconds")[:-6]


def _moment_from_text(text: str | None) -> datetime | None:
    return None if text is None else datetime.fromisoformat(text + "Z")


class MessageText(TypeDecorator[str]):
    """Keeps a message as a message, to be worded for whoever reads it. Other text is stored as it is."""

    impl = Text
    cache_ok = True
    _MARK = "\x1e"

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        if isinstance(value, Message) or (value and value.startswith(self._MARK)):
            return self._MARK + as_stored(value)
        return value

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        return from_stored(value[1:]) if value and value.startswith(self._MARK) else value


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    # JSON and never JSONB, which reorders keys.
    type_annotation_map = {str: Text, datetime: UtcMoment, dict[str, Any]: JSON, list[Any]: JSON}


# Without it SQLite hands a deleted row's id to the next row.
FRESH_IDS = {"sqlite_autoincrement": True}
