"""Saving what a step did, in at most four statements."""

from datetime import datetime
from hashlib import blake2b
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, delete, insert, update

from engine.definition.paths import TOP
from engine.run.history.events import Entered, Event, Moved, Stayed, Taken
from engine.run.history.why_closed import ending_of
from engine.run.situation import Situation
from engine.store.database.prepared import Prepared
from engine.store.requests import terms
from engine.store.requests.encoding import data_to_json, events_to_json, snapshot_of
from engine.store.requests.stored import StoredRequest
from engine.store.tables.requests import HistoryRow, RequestRow, RequestTerm

_BLANK_ROW = dict.fromkeys(HistoryRow.__table__.c.keys())
_ADD = Prepared(insert(RequestRow))
_UPDATE = Prepared(update(RequestRow).where(RequestRow.id == bindparam("request")))
_APPEND = Prepared(insert(HistoryRow))
_FILE = Prepared(insert(RequestTerm))
_UNFILE = Prepared(
    delete(RequestTerm).where(RequestTerm.term == bindparam("term"), RequestTerm.request_id == bindparam("request_id"))
)


class Receipt(NamedTuple):
    """What lets a repeated command be recognised."""

    key_digest: bytes
    command_digest: bytes


def save(
    connection: Connection,
    before: StoredRequest,
    situation: Situation,
    events: list[Event],
    receipt: Receipt | None = None,
    version: int | None = None,
) -> StoredRequest:
    """`before` must be locked, or new, which is when its sequence is 0. `version` is given by a migration."""
    rows = _history_rows(before, events)
    if receipt:
        rows[-1]["key_digest"], rows[-1]["command_digest"] = receipt
    entered_at, path_digest = before.entered_at, before.path_digest
    for event in events:
        if isinstance(event, Entered) and not event.track:
            entered_at, path_digest = event.at, _extended(path_digest, event.state)
    after = StoredRequest(
        before.id,
        before.process_id,
        version or before.version,
        rows[-1]["sequence"],
        path_digest,
        before.started_at,
        entered_at,
        events[-1].at if events else before.changed_at,
        situation,
    )
    columns = _changed_columns(before, after, events)
    after.closed_at, after.ending = columns.get("closed_at", before.closed_at), columns.get("ending", before.ending)
    if before.sequence:
        _UPDATE.run(connection, {"request": before.id, **columns})
    else:
        request = after.request
        fixed = {"id": after.id, "process_id": after.process_id, "started_at": after.started_at}
        _ADD.run(
            connection,
            {**fixed, "requester": request.requester, "title": request.title, "entity": request.entity, **columns},
        )
    _APPEND.run(connection, *rows)
    _refile(connection, before, after)
    return after


def _history_rows(before: StoredRequest, events: list[Event]) -> list[dict[str, Any]]:
    """At least one row, so that even a command that changed nothing has a place for its idempotency key."""
    request = before.request
    # Each level's state and status.
    levels = {track: (level.state, level.status) for track, level in request.levels.items()} if request.levels else {}
    levels[TOP] = request.state, request.status
    rows: list[dict[str, Any]] = []
    for sequence, (at, run) in enumerate(_runs(events) or [(before.situation.now, [])], before.sequence + 1):
        row: dict[str, Any] = {
            **_BLANK_ROW,
            "request_id": before.id,
            "sequence": sequence,
            "process_id": before.process_id,
            "version": before.version,
            "at": at,
            "events": events_to_json(run),
        }
        moving = None
        for event in run:
            if isinstance(event, (Taken, Moved, Stayed)):
                moving, (row["state"], status) = event.track, levels.get(event.track, (None, None))
                if not isinstance(event, Moved):
                    row["outcome"], row["qualifier"] = event.outcome, event.qualifier
                if isinstance(event, Taken):
                    row["status"] = event.ends or status
                    levels[moving] = event.state, row["status"]
            elif isinstance(event, Entered):
                levels[event.track] = event.state, event.status
                if event.track == moving and row["state"]:
                    moving, row["option"], row["next_state"], row["status"] = None, event.option, *levels[event.track]
        rows.append(row)
    return rows


def _runs(events: list[Event]) -> list[tuple[datetime, list[Event]]]:
    runs: list[tuple[datetime, list[Event]]] = []
    has_move = False
    for event in events:
        is_move = isinstance(event, (Taken, Moved, Stayed))
        if not runs or event.at != runs[-1][0] or (is_move and has_move):
            runs.append((event.at, []))
            has_move = False
        runs[-1][1].append(event)
        has_move |= is_move
    return runs


def _extended(path_digest: int, state: str) -> int:
    return int.from_bytes(blake2b(f"{path_digest} {state}".encode(), digest_size=7).digest())


def _changed_columns(before: StoredRequest, after: StoredRequest, events: list[Event]) -> dict[str, Any]:
    """SQLite rewrites the index of every column that is set, so those that stay as they are must be left out."""
    old, new, is_new = before.request, after.request, not before.sequence
    columns: dict[str, Any] = {
        "sequence": after.sequence,
        "state": new.state,
        "entered_at": after.entered_at,
        "changed_at": after.changed_at,
        "path_digest": after.path_digest,
        "snapshot": snapshot_of(new),
    }
    was_reopened = old.status != "open" and any(
        isinstance(event, Entered) and not event.track and event.status == "open" for event in events
    )
    if is_new or was_reopened or new.status != old.status or after.version != before.version:
        closings = (e.at for e in reversed(events) if isinstance(e, (Entered, Taken)))
        closed_at, ending = (None, None) if new.status == "open" else (next(closings), str(ending_of(events)))
        columns.update(status=new.status, version=after.version, closed_at=closed_at, ending=ending)
    if new.earliest_due != old.earliest_due or new.wake_at != old.wake_at:
        columns.update(due=new.earliest_due, wake_at=new.wake_at)
    if is_new or new.data is not old.data:
        columns.update(data=data_to_json(new.data), search_text=terms.search_text(new))
    return columns


def _refile(connection: Connection, before: StoredRequest, after: StoredRequest) -> None:
    terms_of = terms.work_terms if before.sequence and after.request.data is before.request.data else terms.terms_of
    old = terms_of(before.process_id, before.situation) if before.sequence else set()
    new = terms_of(after.process_id, after.situation)
    for statement, changed in ((_UNFILE, old - new), (_FILE, new - old)):
        if changed:
            statement.run(connection, *[{"term": term, "request_id": after.id} for term in changed])


def put_off(connection: Connection, request_id: int, until: datetime) -> None:
    """Keep workers away for a while. The request's own timers stay as they are."""
    _UPDATE.run(connection, {"request": request_id, "wake_at": until})
