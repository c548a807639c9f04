"""Requests as Insights has counted them. To count again, empty these tables and set `request.counted` to 0."""

from sqlalchemy import BigInteger, ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from engine.store.tables.base import Base


class LifeRow(Base):
    """What one request has added to the tallies, so that it can be taken out again."""

    __tablename__ = "life"
    __table_args__ = (Index(None, "process_id", "day"),)
    request_id: Mapped[int] = mapped_column(ForeignKey("request.id"), primary_key=True, autoincrement=False)
    sequence: Mapped[int]  # of the last history row that it knows
    process_id: Mapped[int]
    day: Mapped[int]  # on which it started, as an ordinal
    headings: Mapped[str]  # a line for each that it is counted under
    content: Mapped[bytes]


class TallyRow(Base):
    """Of the requests on a version that started in a `span`: a day, a month, or at any time."""

    __tablename__ = "tally"
    process_id: Mapped[int] = mapped_column(primary_key=True)
    part: Mapped[str] = mapped_column(primary_key=True)
    span: Mapped[str] = mapped_column(primary_key=True)
    version: Mapped[int] = mapped_column(primary_key=True)
    content: Mapped[bytes]


class MeasureRow(Base):
    """Each series in order. A tally tells in which narrow range a median lies, and this gives it exactly."""

    __tablename__ = "measure"
    __table_args__ = {"sqlite_with_rowid": False}
    series: Mapped[int] = mapped_column(BigInteger, primary_key=True)
    number: Mapped[int] = mapped_column(BigInteger, primary_key=True)
    request_id: Mapped[int] = mapped_column(primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    day: Mapped[int]
    version: Mapped[int]
