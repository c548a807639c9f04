"""Facts from the tallies, at a cost that hardly grows with the number of requests."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import date, timedelta
from functools import cached_property, reduce
from itertools import accumulate
from typing import Any, get_args

from sqlalchemy import Connection, Text, bindparam, func, select

from engine.definition.spec.scenario import Status
from engine.insights.breakdowns import exactly
from engine.insights.facts import Facts, Gathering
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
_SOME = Prepared(_IN_ORDER.order_by(MeasureRow.number).limit(bindparam("most")).offset(bindparam("skipped")))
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

    def count(self, versions: Collection[int] | None = None) -> int:
        cells = self.added_up("version", versions).values()
        return sum(cell.get(status, 0) for cell in cells for status in get_args(Status))

    def facts(self, working: bool, less: Gathering) -> Facts:
        """Without those of its requests that are gathered in `less`."""
        left_out = less.series()
        series = {
            name: _StoredSeries(self, part, name, pieces, left_out.get(name, ()))
            for part in (parts.WORKING if working else parts.CLOCK, parts.MOMENTS)
            for name, pieces in self._pieces(part).items()
        }
        counts = parts.without(self.added_up(parts.COUNTS), less.counts())
        return Facts(counts, {name: each for name, each in series.items() if len(each)})


class _StoredSeries:
    """It reads only within the range that holds what is asked for, and only while the connection is open."""

    def __init__(
        self, tallies: Tallies, part: str, name: str, pieces: Sequence[dict[int, int]], left_out: Sequence[int]
    ) -> None:
        self._tallies, self._part, self._name, self._pieces, self._left_out = tallies, part, name, pieces, left_out
        self._length = sum([sum(piece.values()) for piece in pieces]) - len(left_out)
        self._known: dict[int, int] = {}

    def __len__(self) -> int:
        return self._length

    @cached_property
    def _ranges(self) -> tuple[list[int], list[int]]:
        """Where each starts, and how many numbers come before it."""
        counts: Mapping[int, int] = reduce(parts.add_to, self._pieces)
        starts = sorted(counts)
        stored = accumulate(map(counts.__getitem__, starts), initial=0)
        ends = (*(bisect_left(self._left_out, start) for start in starts), len(self._left_out))
        return starts, [count - left_out for count, left_out in zip(stored, ends, strict=True)]

    def __getitem__(self, index: int) -> int:
        if index not in self._known:
            starts, before = self._ranges
            place = bisect_right(before, index) - 1
            start, width = starts[place], 1 << parts.range_bits(self._part, starts[place])
            numbers = self._from(index - before[place], start, start + width) if width > 1 else [start]
            self._known.update(enumerate(numbers, index))
        return self._known[index]

    def _from(self, place: int, start: int, end: int) -> list[int]:
        """The number at this place in a range, and perhaps the next."""
        left_out = self._left_out[bisect_left(self._left_out, start) : bisect_left(self._left_out, end)]
        skipped, most = (0, place + len(left_out) + 2) if left_out else (place, 2)
        found = Counter(number for (number,) in self._ask(_SOME, start, end, skipped=skipped, most=most))
        return sorted((found - Counter(left_out)).elements())[place - skipped :][:2]

    def below(self, number: int) -> int:
        (starts, before), start = self._ranges, parts.range_start(self._part, number)
        left_out = bisect_left(self._left_out, number) - bisect_left(self._left_out, start)
        within: int = self._ask(_COUNT, start, number)[0][0]
        return before[bisect_right(starts, start - 1)] + within - left_out

    def _ask(self, statement: Prepared, start: int, end: int, **more: int) -> Sequence[Any]:
        tallies = self._tallies
        series = parts.series_id(tallies.process_id, self._part, self._name)
        return statement.run(
            tallies.connection, {**tallies.bounds, "series": series, "start": start, "end": end, **more}
        )
