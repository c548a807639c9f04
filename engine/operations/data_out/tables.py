"""A row for each request, or for each visit. Moments are in UTC, since a spreadsheet knows no time zones."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, date, datetime
from decimal import Decimal

from engine.definition.fields import FieldValue, value_as_text
from engine.definition.keys import fold
from engine.definition.words.parts import field_label, state_label
from engine.formats.tables.spreadsheets import CellValue
from engine.insights.words import decision_words, qualifier_words
from engine.run.history.endings import Ending
from engine.run.history.events import Moved
from engine.run.history.visits import Visit
from engine.store.requests.attachments import read_reference
from engine.store.requests.stored import StoredRequest

Row = list[CellValue]
Visited = tuple[StoredRequest, list[Visit]]

REQUEST_HEADER = (
    *("Request", "Process", "Version", "Title", "Requester", "Outside record", "State", "Status", "Outcome"),
    *("Qualifier", "Started (UTC)", "In state since (UTC)", "Due (UTC)", "Closed (UTC)", "Hours to close"),
)
VISIT_HEADER = (
    *("Request", "Process", "Title", "Visit", "State", "Began (UTC)", "Ended (UTC)", "Hours", "Due (UTC)"),
    *("Outcome", "Qualifier", "Decided by", "Note", "Next state", "Ending before it was reopened"),
)


def _moment(moment: datetime | None) -> datetime | None:
    return moment and moment.astimezone(UTC).replace(tzinfo=None, microsecond=0)


def _hours(began: datetime, ended: datetime | None) -> float | None:
    return round((ended - began).total_seconds() / 3_600, 2) if ended else None


def plain_value(value: FieldValue | None) -> str | Decimal | date | bool | None:
    """Files by their names alone."""
    if isinstance(value, tuple):
        return ", ".join(file.name if (file := read_reference(each)) else each for each in value)
    return value


def _all_data(stored: StoredRequest) -> str:
    data = stored.request.data.items()
    return "\n".join(f"{field_label(stored.process, key)}: {value_as_text(plain_value(value))}" for key, value in data)


def ending_words(stored: StoredRequest) -> tuple[str, str]:
    """The outcome and the qualifier that closed it."""
    if stored.ending is None:
        return "", ""
    process, state, (outcome, qualifier) = stored.process, stored.request.state, Ending.read(stored.ending)
    return decision_words(process, state, outcome), qualifier_words(process, state, qualifier)


def request_rows(found: Iterable[StoredRequest], fields: Mapping[str, str] | None) -> Iterator[Row]:
    """With a column for each of `fields`, by its folded key, or else with all the data in one."""
    for stored in found:
        request, process = stored.request, stored.process
        row: Row = [stored.id, process.label, stored.version, request.title, request.requester, request.entity]
        row += [state_label(process, request.state), request.status, *ending_words(stored)]
        row += map(_moment, (stored.started_at, stored.entered_at, request.due, stored.closed_at))
        row.append(_hours(stored.started_at, stored.closed_at))
        if fields is None:
            row.append(_all_data(stored))
        else:
            data = {fold(key): value for key, value in request.data.items()}
            row += [plain_value(data.get(key)) for key in fields]
        yield row


def decision_in(stored: StoredRequest, visit: Visit) -> tuple[str, str, str, str]:
    """The outcome, the qualifier, the deciders and the note. Nobody decided if the clock did."""
    process, last = stored.process, visit.left_by or visit.ending
    if last is None:
        return "", "", "", ""
    if isinstance(last, Moved):
        return decision_words(process, visit.state, None), "", last.actor, last.note
    words = decision_words(process, visit.state, last.outcome), qualifier_words(process, visit.state, last.qualifier)
    return *words, ", ".join(sorted(last.deciders)), last.note


def visit_rows(found: Iterable[Visited]) -> Iterator[Row]:
    for stored, visits in found:
        process = stored.process
        labels = [state_label(process, visit.state) for visit in visits]
        for number, (visit, following) in enumerate(zip(visits, [*labels[1:], ""], strict=True), 1):
            earlier = visit.ending if visit.left_by else None
            yield [
                *(stored.id, process.label, stored.request.title, number, labels[number - 1]),
                *(_moment(visit.began), _moment(visit.ended), _hours(visit.began, visit.ended), _moment(visit.due)),
                *decision_in(stored, visit),
                following,
                decision_words(process, visit.state, earlier.outcome) if earlier else "",
            ]
