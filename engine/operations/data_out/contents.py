"""A row for each request."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from functools import lru_cache

from engine.definition.compiled import Process
from engine.definition.fields import FieldValue, field_holding, value_as_text
from engine.definition.fields.base import Cell
from engine.definition.keys import fold
from engine.definition.words.parts import field_label, state_label
from engine.formats.tables.spreadsheets import CellValue
from engine.insights.words import decision_words, qualifier_words
from engine.messages import joined, say
from engine.operations.requests.stored_view import StoredRequestView
from engine.run.history.why_closed import Ending

Row = list[CellValue]

REQUEST_HEADER = (
    *(say("Request"), say("Process"), say("Version"), say("Title"), say("Requester"), say("Outside record")),
    *(say("State"), say("Status"), say("Outcome"), say("Qualifier"), say("Started (UTC)")),
    *(say("In state since (UTC)"), say("Due (UTC)"), say("Closed (UTC)"), say("Hours to close"), say("Reference")),
)


def _in_utc(moment: datetime | None) -> datetime | None:
    """In UTC, since a spreadsheet knows no time zones."""
    return moment and moment.astimezone(UTC)


def hours_between(began: datetime, ended: datetime | None) -> float | None:
    return round((ended - began).total_seconds() / 36) / 100 if ended else None


def cell_of(value: FieldValue | None) -> Cell | None:
    return None if value is None else field_holding(value).as_cell(value)


def _all_data(view: StoredRequestView) -> str:
    data = view.request.data.items()
    shown = ((field_label(view.process, key), value_as_text(cell_of(value))) for key, value in data)
    return joined("\n", (joined(": ", pair) for pair in shown))


def ending_words(view: StoredRequestView) -> tuple[str, str]:
    """The outcome and the qualifier that closed it."""
    if view.ending is None:
        return "", ""
    return _ending_words(view.process, view.request.state, view.ending)


@lru_cache(maxsize=1_000)
def _ending_words(process: Process, state: str, ending: str) -> tuple[str, str]:
    outcome, qualifier = Ending.read(ending)
    return decision_words(process, state, outcome), qualifier_words(process, state, qualifier)


def request_rows(found: Iterable[StoredRequestView], fields: Mapping[str, str] | None) -> Iterator[Row]:
    """With a column for each of `fields`, by its folded key, or else with all the data in one."""
    for view in found:
        request, process = view.request, view.process
        row: Row = [view.id, process.label, view.version, request.title, request.requester, request.entity]
        row += [state_label(process, request.state), request.status, *ending_words(view)]
        row += map(_in_utc, (view.started_at, view.entered_at, request.due, view.closed_at))
        row += hours_between(view.started_at, view.closed_at), request.reference
        if fields is None:
            row.append(_all_data(view))
        else:
            data = {fold(key): value for key, value in request.data.items()}
            row += [cell_of(data.get(key)) for key in fields]
        yield row
