"""Bringing the tallies up to date. A decision does nothing for this: its request is then simply ahead of `counted`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime
from typing import Any

from msgspec import msgpack
from sqlalchemy import Connection, Integer, Text, bindparam, delete, insert, select, update

from engine.definition.compiled import Process
from engine.definition.design import Design
from engine.insights.breakdowns import (
    BLANK,
    FIELD,
    NOW_IN,
    OF_REQUESTS,
    OF_STAYS,
    STAYED_IN,
    add_headings,
    exactly,
    stays_under,
)
from engine.insights.facts import Tally, add_counts, durations, moments
from engine.insights.lives import Life
from engine.store.database.parameters import listed
from engine.store.database.prepared import Prepared
from engine.store.insights import parts
from engine.store.insights.lives import counted_lives
from engine.store.insights.parts import CLOCK, COUNTS, MOMENTS, WORKING, Content
from engine.store.requests.loading import STAMPED_ROWS
from engine.store.requests.selection import heading_line
from engine.store.requests.stored import StoredRequest
from engine.store.tables.insights import LifeRow, MeasureRow, TallyRow
from engine.store.tables.requests import RequestRow
from engine.store.tables.versions import VersionRow

Published = Callable[[Connection, int, int], Design]

_IS_AHEAD = RequestRow.counted < RequestRow.sequence
_MEASURE = ("series", "number", "request_id", "position", "day", "version")
_TALLY = ("process_id", "part", "span", "version")

_ADD_LIFE, _ADD_MEASURE, _ADD_TALLY = (Prepared(insert(table)) for table in (LifeRow, MeasureRow, TallyRow))
_DROP_MEASURE = Prepared(delete(MeasureRow).filter_by(**{name: bindparam(name) for name in _MEASURE[:4]}))
_DROP_TALLY = Prepared(delete(TallyRow).filter_by(**{name: bindparam(name) for name in _TALLY}))
_MARK = Prepared(update(RequestRow).where(RequestRow.id == bindparam("request")))


def uncounted_rows(connection: Connection, process_id: int, limit: int) -> Sequence[Any]:
    # The sum keeps the search on the index of those that are ahead.
    ids = select(RequestRow.id).where(_IS_AHEAD, RequestRow.process_id + 0 == process_id)
    ids = ids.order_by(RequestRow.changed_at).limit(limit).correlate(None)
    return connection.execute(STAMPED_ROWS.where(RequestRow.id.in_(ids))).all()


def process_uncounted_since(connection: Connection, moment: datetime) -> int | None:
    ahead = select(RequestRow.process_id).where(_IS_AHEAD, RequestRow.changed_at < moment)
    return connection.scalar(ahead.order_by(RequestRow.changed_at).limit(1))


def keep(connection: Connection, found: Sequence[StoredRequest], lives: Sequence[Life], published: Published) -> None:
    """Requests of one process, which may have changed or been counted since they were read."""
    process_id, ids = found[0].process_id, [stored.id for stored in found]
    # Whoever counts a process takes its first version as their lock, which nothing else waits for.
    connection.execute(
        select(VersionRow.number).filter_by(process_id=process_id, number=1).with_for_update(key_share=True)
    )
    before, changes, rows = counted_lives(connection, ids), list[tuple[Life, int]](), []
    gone, come = set[tuple[int, ...]](), set[tuple[int, ...]]()
    for stored, life in zip(found, lives, strict=True):
        sequence, old = before.get(stored.id, (0, None))
        if sequence >= stored.sequence:
            continue
        row = {"request_id": stored.id, "sequence": stored.sequence, "process_id": process_id}
        rows.append(
            row | {"day": life.first_day.toordinal(), "headings": _lines(life), "content": msgpack.encode(life)}
        )
        if old != life:
            changes += [(life, 1), (old, -1)] if old else [(life, 1)]
            come.update(_measures(process_id, stored.id, life))
            gone.update(_measures(process_id, stored.id, old) if old else ())
    renewed = listed(connection, [row["request_id"] for row in rows], Integer)
    connection.execute(delete(LifeRow).where(LifeRow.request_id.in_(renewed)))
    _run(connection, _ADD_LIFE, rows)
    for statement, measures in ((_DROP_MEASURE, gone - come), (_ADD_MEASURE, come - gone)):
        _run(connection, statement, [dict(zip(_MEASURE, each, strict=True)) for each in sorted(measures)])
    add_to_tallies(connection, process_id, changes, published)
    # One that a decision holds stays marked, and is found to be counted next time.
    free = select(RequestRow.id).where(RequestRow.id.in_(listed(connection, ids, Integer)))
    held = set(connection.scalars(free.with_for_update(key_share=True, skip_locked=True)))
    _run(connection, _MARK, [{"request": each.id, "counted": each.sequence} for each in found if each.id in held])


def pass_over(connection: Connection, ids: Sequence[int]) -> None:
    """They stay as they were last counted, until they next change."""
    connection.execute(update(RequestRow).where(RequestRow.id.in_(ids)).values(counted=RequestRow.sequence))


def _run(connection: Connection, statement: Prepared, rows: Sequence[dict[str, Any]]) -> None:
    if rows:
        statement.run(connection, *rows)


def _series_of(life: Life) -> Iterator[tuple[str, list[tuple[str, int]]]]:
    yield from ((CLOCK, durations(life, False)), (WORKING, durations(life, True)), (MOMENTS, moments(life)))


def _measures(process_id: int, request_id: int, life: Life) -> list[tuple[int, ...]]:
    day = life.first_day.toordinal()
    return [
        (parts.series_id(process_id, part, name), number, request_id, position, day, life.version)
        for part, numbers in _series_of(life)
        for position, (name, number) in enumerate(numbers)
    ]


def _lines(life: Life) -> str:
    lines = [heading_line(NOW_IN, stay.state) for stay in life.stays if not (stay.ended or life.closed)]
    lines += {heading_line(STAYED_IN, stay.state) for stay in life.stays if stay.seconds}
    for by in (*OF_REQUESTS, *OF_STAYS, *(FIELD + key for key in life.headings)):
        for heading, stays in stays_under(life, by).items():
            lines.append(heading_line(by, heading, any(stay.late_by for stay in stays)) if heading != BLANK else "")
    return "".join(lines)


def add_to_tallies(
    connection: Connection, process_id: int, changes: Sequence[tuple[Life, int]], published: Published
) -> None:
    """Each life so many times, which is -1 to take it out."""
    versions = {n: published(connection, process_id, n).process for n in {life.version for life, _ in changes}}
    with exactly():
        added: defaultdict[tuple[str, str, int], list[Any]] = defaultdict(list)
        for (day, version), tallies in _by_day(changes, versions).items():
            for part, tally in tallies.items():
                for span in parts.spans_of(day) if tally else ():
                    added[part, span, version].append(tally)
        stored = select(TallyRow.part, TallyRow.span, TallyRow.version, TallyRow.content).where(
            TallyRow.process_id == process_id,
            TallyRow.part.in_(listed(connection, list({key[0] for key in added}), Text)),
            TallyRow.span.in_(listed(connection, list({key[1] for key in added}), Text)),
            TallyRow.version.in_(versions),
        )
        before = {tuple(key): content for *key, content in connection.execute(stored)}
        keys = {key: dict(zip(_TALLY, (process_id, *key), strict=True)) for key in added}
        after = {key: _with(parts.decode_content(before[key]) if key in before else {}, added[key]) for key in added}
    _run(connection, _DROP_TALLY, [keys[key] for key in added if key in before])
    _run(connection, _ADD_TALLY, [keys[key] | {"content": msgpack.encode(after[key])} for key in added if after[key]])


def _by_day(changes: Iterable[tuple[Life, int]], versions: dict[int, Process]) -> dict[tuple[date, int], Any]:
    alike = defaultdict(list)
    for life, times in changes:
        alike[life.first_day, life.version].append((life, times))
    found = {}
    for (day, version), lives in alike.items():
        breakdowns: dict[str, Tally] = {by: defaultdict(Counter) for by in parts.kept_breakdowns(versions[version])}
        others: dict[str, Tally] = {part: defaultdict(Counter) for part in (COUNTS, MOMENTS, CLOCK, WORKING)}
        for life, times in lives:
            add_headings(breakdowns, life, times)
            add_counts(others[COUNTS], life, times)
            for key in life.headings:
                if FIELD + key not in breakdowns:
                    others[COUNTS][parts.UNTALLIED][key] += times
            for part, numbers in _series_of(life):
                for name, number in numbers:
                    others[part][name][parts.range_start(part, number)] += times
        found[day, version] = breakdowns | others
    return found


def _with(content: Content, tallies: list[Tally]) -> Content:
    for tally in tallies:
        for name, changes in tally.items():
            if not parts.add_to(content.setdefault(name, {}), changes):
                del content[name]
    return content
