"""Facts from the tallies, at a cost that hardly grows with the number of requests."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import date, timedelta
from functools import cached_property, reduce
from itertools import accumulate
from typing import Any

from sqlalchemy import Connection, Text, bindparam, func, select

from engine.insights.breakdowns import exactly
from engine.insights.facts import Facts
from engine.store.database.parameters import MAX_ID, listed
from engine.store.database.prepared import Prepared
from engine.store.insights import parts
from engine.store.requests.selection import EVERY_REQUEST, Selection
from engine.store.tables.insights import LifeRow, MeasureRow, TallyRow

_FROM_RANGE = (
    MeasureRow.series == bindparam("series"),
    MeasureRow.number >= bindparam("start"),
    MeasureRow.day.between(bindparam("first_day"), bindparam("last_day")),
    MeasureRow.version.between(bindparam("first_version"), bindparam("last_version")),
)
_IN_ORDER = select(MeasureRow.number).where(*_FROM_RANGE, MeasureRow.number < bindparam("end"))
_TWO_AT = Prepared(_IN_ORDER.order_by(MeasureRow.number).limit(2).offset(bindparam("skipped")))
_COUNT = Prepared(_IN_ORDER.with_only_columns(func.count()))


class Tallies:
    """Of a selection's version and period, whose days must be those of every version's time zone."""

    def __init__(self, connection: Connection, process_id: int, selection: Selection = EVERY_REQUEST) -> None:
        self.connection, self.process_id, self._version = connection, process_id, selection.version
        first = selection.since.date() if selection.since else date.min
        last = selection.before.date() - timedelta(1) if selection.before else date.max
        self._spans = self._covering(first, last) if selection.since or selection.before else [parts.ALWAYS]
        self.bounds = {"first_day": first.toordinal(), "last_day": last.toordinal()}
        self.bounds |= {"first_version": self._version or 0, "last_version": self._version or MAX_ID}

    def _covering(self, first: date, last: date) -> list[str]:
        ends = (select(end(LifeRow.day)).filter_by(process_id=self.process_id) for end in (func.min, func.max))
        earliest, latest = (date.fromordinal(self.connection.scalar(end) or 1) for end in ends)
        end_of_month = (latest.replace(day=1) + timedelta(31)).replace(day=1) - timedelta(1)
        return list(parts.spans_covering(max(first, earliest.replace(day=1)), min(last, end_of_month)))

    def _pieces(self, part: str, versions: Collection[int] | None = None) -> dict[str, list[dict[Any, Any]]]:
        query = select(TallyRow.content).filter_by(process_id=self.process_id, part=part)
        query = query.where(TallyRow.span.in_(listed(self.connection, self._spans, Text)))
        query = query.filter_by(version=self._version) if self._version else query
        query = query if versions is None else query.where(TallyRow.version.in_(versions))
        pieces = defaultdict(list)
        for content in self.connection.scalars(query):
            for name, counts in parts.decode_content(content).items():
                pieces[name].append(counts)
        return pieces

    def added_up(self, part: str, versions: Collection[int] | None = None) -> parts.Content:
        with exactly():
            return {name: reduce(parts.add_to, pieces) for name, pieces in self._pieces(part, versions).items()}

    def facts(self, working: bool) -> Facts:
        series = {
            name: _StoredSeries(self, part, name, pieces)
            for part in (parts.WORKING if working else parts.CLOCK, parts.MOMENTS)
            for name, pieces in self._pieces(part).items()
        }
        return Facts(self.added_up(parts.COUNTS), series)


class _StoredSeries:
    """It reads only within the range that holds what is asked for, and only while the connection is open."""

    def __init__(self, tallies: Tallies, part: str, name: str, pieces: Sequence[dict[int, int]]) -> None:
        self._tallies, self._part, self._name, self._pieces = tallies, part, name, pieces
        self._length = sum([sum(piece.values()) for piece in pieces])
        self._known: dict[int, int] = {}

    def __len__(self) -> int:
        return self._length

    @cached_property
    def _ranges(self) -> tuple[list[int], list[int]]:
        """Where each starts, and how many numbers come before it."""
        counts: Mapping[int, int] = reduce(parts.add_to, self._pieces)
        starts = sorted(counts)
        return starts, list(accumulate(map(counts.__getitem__, starts), initial=0))

    def __getitem__(self, index: int) -> int:
        if index not in self._known:
            starts, before = self._ranges
            place = bisect_right(before, index) - 1
            start, width = starts[place], 1 << parts.range_bits(self._part, starts[place])
            rows = self._ask(_TWO_AT, start, start + width, skipped=index - before[place]) if width > 1 else [(start,)]
            self._known.update(enumerate((number for (number,) in rows), index))
        return self._known[index]

    def below(self, number: int) -> int:
        (starts, before), start = self._ranges, parts.range_start(self._part, number)
        within: int = self._ask(_COUNT, start, number)[0][0]
        return before[bisect_right(starts, start - 1)] + within

    def _ask(self, statement: Prepared, start: int, end: int, **more: int) -> Sequence[Any]:
        tallies = self._tallies
        series = parts.series_id(tallies.process_id, self._part, self._name)
        return statement.run(
            tallies.connection, {**tallies.bounds, "series": series, "start": start, "end": end, **more}
        )
