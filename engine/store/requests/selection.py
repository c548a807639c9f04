"""Picking requests by their past. Insights count by these tests and the search finds by them, so the two agree."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, bindparam, exists, func
from sqlalchemy.orm import aliased

from engine.definition.spec.settings import check_text
from engine.insights.breakdowns import FIELD
from engine.messages import say
from engine.store.database.parameters import MAX_ID
from engine.store.tables.insights import LifeRow
from engine.store.tables.requests import HistoryRow

_OF_A_MOVE = {"left": "state", "by": "outcome", "option": "option", "to": "next_state"}
_LONGEST_TEXT = 500


def heading_line(under: str, heading: str | None, late: bool = False) -> str:
    """As a life lists it. One that asks for less is the beginning of one that has more."""
    return f"\n{under}\t" if heading is None else f"\n{under}\t{heading}\t{'late' * late}"


@dataclass(frozen=True)
class Selection:
    """All that is given must hold. Raises ValueError for what no request could have."""

    version: int | None = None  # that it is on now
    since: datetime | None = None  # started at or after
    before: datetime | None = None  # started before
    path: int | None = None  # its `path_digest`
    ending: str | None = None
    # One and the same move: the state, the outcome, the option and the next state.
    left: str | None = None
    by: str | None = None
    option: str | None = None
    to: str | None = None
    # What it is broken down by, or `NOW_IN`, and its heading there. Without one, those that are blank.
    under: str | None = None
    heading: str | None = None
    late: bool | None = None  # in a stay that counts under that heading

    def __post_init__(self) -> None:
        if not 0 <= (self.version or 0) <= MAX_ID or not 0 <= (self.path or 0) < 2**63:
            raise ValueError(say("There is no such version or path."))
        if any(sign in f"{self.under}{self.heading}" for sign in "\t\n"):
            raise ValueError(say("There is no such heading."))
        for value in self.given().values():
            if isinstance(value, str):
                check_text(value, _LONGEST_TEXT)
            elif isinstance(value, datetime) and (value.tzinfo is None or not 1900 <= value.year <= 3000):
                raise ValueError(say("A period lies between the years 1900 and 3000, and has a time zone."))

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}

    def parameters(self) -> dict[str, Any]:
        line = heading_line(self.under or "", self.heading, bool(self.late))
        return {f"selected_{name}": value for name, value in self.given().items()} | {"selected_line": line}

    @property
    def field(self) -> str | None:
        """The folded key of the field that it tests, which a reader may not be allowed to see."""
        return self.under.removeprefix(FIELD) if self.under and self.under.startswith(FIELD) else None


EVERY_REQUEST = Selection()


def selection_tests(given: Collection[str], request: Any) -> list[ColumnElement[bool]]:
    """On the request table or an alias of it. Run them with the selection's `parameters`."""
    tests = {
        "version": request.version == bindparam("selected_version"),
        "since": request.started_at >= bindparam("selected_since"),
        "before": request.started_at < bindparam("selected_before"),
        "path": request.path_digest == bindparam("selected_path"),
        "ending": request.ending == bindparam("selected_ending"),
    }
    move = aliased(HistoryRow)
    of_move = [getattr(move, _OF_A_MOVE[name]) == bindparam(f"selected_{name}") for name in given if name in _OF_A_MOVE]
    if of_move and "by" not in given:  # An outcome that stays has no status, and does not leave its state.
        of_move.append(move.status.is_not(None))
    moved = [exists().where(move.request_id == request.id, *of_move)] if of_move else []
    return [*(tests[name] for name in given if name in tests), *moved, *_heading_tests(given, request)]


def _heading_tests(given: Collection[str], request: Any) -> list[ColumnElement[bool]]:
    if "under" not in given:
        return []
    # LIKE would ignore case on SQLite.
    has_line = func.replace(LifeRow.headings, bindparam("selected_line"), "") != LifeRow.headings
    return [exists().where(LifeRow.request_id == request.id, has_line if "heading" in given else ~has_line)]
