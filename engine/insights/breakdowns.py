"""Requests broken down under headings: by month, version, person, group, state or any field."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from decimal import MAX_PREC, Decimal, localcontext
from heapq import nsmallest
from itertools import islice
from typing import Any, NamedTuple, get_args

from engine.definition.spec.scenario import Status
from engine.insights.facts import Tally, seconds_to_close
from engine.insights.lives import Life, Stay

FIELD = "field:"  # and its folded key
OF_REQUESTS = ("month", "version", "requester")
OF_STAYS = ("state", "person", "group")
# Only to find requests. Their headings are the states of running visits, and of stays.
NOW_IN, STAYED_IN = "now", "stayed"
BLANK = ""
WITHHELD = "\n"  # No heading has a line break.
MOST_HEADINGS = 200

_BATCH = 500
_SUM = "sum "
Cell = dict[str, Any]


class Line(NamedTuple):
    """The requests under one heading. By state, person or group, only that one's stays count."""

    heading: str
    statuses: dict[Status, int]
    to_close: float | None  # on average
    stays: int
    stay: float | None  # on average
    with_due: int  # stays
    late: int
    late_by: float | None  # on average, of the late
    sum: Decimal | None

    @property
    def requests(self) -> int:
        return sum(self.statuses.values())


class Breakdown(NamedTuple):
    by: str
    summed: str  # a field's folded key, or empty
    lines: list[Line]
    left_out: int  # headings beyond `MOST_HEADINGS`, which have the fewest requests
    withheld: int  # requests whose amount the reader may not see, and which the sums lack


def exactly() -> Any:
    """Amounts have more digits than Python's default keeps."""
    return localcontext(prec=MAX_PREC)


def stays_under(life: Life, by: str) -> Mapping[str, Iterable[Stay]]:
    """The request's headings, each with the stays that count there."""
    if by in OF_STAYS:
        under = defaultdict(list)
        for stay in life.stays:
            if stay.seconds or not stay.ended or (stay.deciders and by == "person"):
                for heading in (stay.state,) if by == "state" else stay.groups if by == "group" else stay.deciders:
                    under[heading].append(stay)
        return under
    if by.startswith(FIELD):
        return dict.fromkeys(life.headings.get(by.removeprefix(FIELD), (BLANK,)), life.stays)
    heading = life.first_day.isoformat()[:7] if by == "month" else str(getattr(life, by))
    return {heading: life.stays}


def add_headings(tallies: Mapping[str, Tally], life: Life, times: int) -> None:
    """To the tally of each thing that it is broken down by. Call it `exactly`."""
    own = _own_cell([life], times)
    whole = _with_stays(own, life.stays, times)
    for by, tally in tallies.items():
        for heading, stays in stays_under(life, by).items():
            _add(tally[heading], whole if stays is life.stays else _with_stays(own, stays, times))


def _add(cell: Cell, more: Cell) -> None:
    for name, number in more.items():
        cell[name] = cell.get(name, 0) + number


def _own_cell(lives: Iterable[Life], times: int) -> Cell:
    cell: Cell = {}
    to_close = working = 0
    for life in lives:
        cell[life.status] = cell.get(life.status, 0) + times
        for key, amount in life.amounts.items():
            cell[_SUM + key] = cell.get(_SUM + key, 0) + amount * times
        if life.closed:
            to_close, working = to_close + seconds_to_close(life), working + life.working_seconds
    return cell | {"to_close": times * to_close, "working_to_close": times * working}


def _with_stays(own: Cell, stays: Iterable[Stay], times: int) -> Cell:
    count = seconds = working = with_due = late = late_by = working_late_by = 0
    for stay in stays:
        if stay.seconds:
            count, seconds, working = count + 1, seconds + stay.seconds, working + stay.working_seconds
            with_due += stay.due is not None
            if stay.late_by:
                late, late_by, working_late_by = (
                    late + 1,
                    late_by + stay.late_by,
                    working_late_by + stay.working_late_by,
                )
    cell = {**own, "stays": times * count, "stay": times * seconds, "working_stay": times * working}
    if with_due:
        cell["with_due"], cell["late"] = times * with_due, times * late
        cell["late_by"], cell["working_late_by"] = times * late_by, times * working_late_by
    return cell


def headings_of(lives: Iterable[Life], by: str) -> Tally:
    """Those under one heading are added up together, a batch at a time."""
    tally: Tally = defaultdict(Counter)
    lives = iter(lives)
    while batch := list(islice(lives, _BATCH)):
        under: defaultdict[str, tuple[list[Life], list[Stay]]] = defaultdict(lambda: ([], []))
        for life in batch:
            for heading, stays in stays_under(life, by).items():
                under[heading][0].append(life)
                under[heading][1].extend(stays)
        with exactly():
            for heading, (some, their_stays) in under.items():
                _add(tally[heading], _with_stays(_own_cell(some, 1), their_stays, 1))
    return tally


def breakdown_of(cells: Mapping[str, Cell], by: str, summed: str, working: bool, in_order: bool) -> Breakdown:
    """The commonest first, or `in_order` of their headings. Blank and withheld ones come last."""
    counts = {heading: sum(cell.get(status, 0) for status in get_args(Status)) for heading, cell in cells.items()}
    kept = nsmallest(MOST_HEADINGS, counts, key=lambda each: (bool(each.strip()), -counts[each], each))
    kept.sort(key=lambda each: (not each.strip(), _place(each) if in_order else ()))
    lines = [_line(heading, cells[heading], summed, "working_" * working) for heading in kept]
    return Breakdown(by, summed, lines, len(counts) - len(kept), 0)


def _place(heading: str) -> tuple[Decimal, str]:
    """Bands of numbers go by where they begin."""
    first = heading.partition(" ")[0].replace(",", "")
    return Decimal(first if first.isascii() and first.isdigit() else -1), heading


def _line(heading: str, cell: Cell, summed: str, kind: str) -> Line:
    statuses = {status: cell.get(status, 0) for status in get_args(Status)}
    stays, with_due, late = (cell.get(name, 0) for name in ("stays", "with_due", "late"))

    def mean(name: str, count: int) -> float | None:
        return cell.get(kind + name, 0) / count if count else None

    to_close = mean("to_close", sum(statuses.values()) - statuses["open"])
    with exactly():
        amount = Decimal(f"{Decimal(cell.get(_SUM + summed, 0)).normalize():f}") if summed else None
    return Line(heading, statuses, to_close, stays, mean("stay", stays), with_due, late, mean("late_by", late), amount)
