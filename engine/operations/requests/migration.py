"""Moving a version's open requests to another version."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection

from engine.definition.compiled import Process
from engine.definition.wording import counted
from engine.operations.access import Actor, audit, process_to_edit
from engine.operations.designs.versions import published_version, read_note
from engine.operations.errors import Invalid
from engine.operations.requests.recording import record, with_request
from engine.operations.site import Site
from engine.run.clock import catch_up
from engine.run.events import Event, Migrated, Reminded, Taken
from engine.run.migrating import Migration, Unmapped, migrate
from engine.run.refusal import Refusal
from engine.run.situation import Situation
from engine.run.standing import is_stuck
from engine.store.requests.history import events_of, load_entries
from engine.store.requests.loading import open_rows
from engine.store.requests.stored import StoredRequest

BATCH = 50
MAX_LISTED = 50


@dataclass
class MigrationReport:
    """Counts of requests. It holds no titles or data, because a site admin need not be able to see the requests."""

    removed_states: list[str]  # that the new version lacks or disables
    moves: Counter[tuple[str, str]] = field(default_factory=Counter)  # by old state, and the state they come to rest in
    unmapped: Counter[str] = field(default_factory=Counter)  # left behind, by the removed state that needs a mapping
    left_behind: int = 0  # all of them, the unmapped included
    reasons: dict[int, str] = field(default_factory=dict)  # for the first few others that are left behind, by id
    with_votes: int = 0  # those left behind included
    voided_votes: int = 0
    timers_fired: int = 0  # where a timer of the new version is due at once
    stuck: list[int] = field(default_factory=list)  # their ids

    @property
    def migrated(self) -> int:
        return self.moves.total()


def migrate_requests(
    site: Site,
    actor: Actor,
    key: str,
    from_version: int,
    to_version: int,
    *,
    keep_votes: bool,
    states: Mapping[str, str] | None = None,
    note: str = "",
    preview: bool = False,
) -> MigrationReport:
    """`states` maps removed states to the new version's. With `preview`, nothing changes and the report is the same.

    A request that cannot be carried over stays on its version. The work is done in short transactions, so decisions
    go on meanwhile, and running it again takes up what is left.
    """
    with site.database.read() as session:
        row = process_to_edit(session, actor, key)
        source, target = (published_version(site, session, row, n).process for n in (from_version, to_version))
    if from_version == to_version:
        raise Invalid("These requests are on that version already. Choose another.", "to_version")
    report = MigrationReport(removed_states(source, target))
    mapping = _mapping(source, target, states or {})
    plan = Migration(actor.name, target, to_version, mapping, keep_votes, read_note(note))
    last_id = 0
    while True:
        with site.database.reading() if preview else site.database.writing_a_batch() as connection:
            rows = open_rows(connection, row.id, from_version, last_id, BATCH, lock=not preview)
            for before, stamp, after, events in _carried_over(site, connection, rows, plan, report):
                if not preview:
                    settings = site.settings_at(connection, stamp)
                    record(connection, settings, before, after, events, version=to_version)
        if not rows:
            break
        last_id = rows[-1][0]
    if report.migrated and not preview:
        with site.database.write() as session:
            summary = f"Moved {counted(report.migrated, 'open request')} from version {from_version} to {to_version}"
            audit(session, actor, summary, row.key)
    return report


def removed_states(source: Process, target: Process) -> list[str]:
    return [key for key in source.states if not _is_enabled(target, key)]


def _is_enabled(process: Process, key: str) -> bool:
    state = process.states.find(key)
    return state is not None and not state.disabled


def _mapping(source: Process, target: Process, given: Mapping[str, str]) -> dict[str, str]:
    for old, new in given.items():
        if source.states.find(old) is None or _is_enabled(target, old):
            raise Invalid(
                f"“{old[:40]}” is not a state that the new version removes, so it needs no mapping.", "states"
            )
        if not _is_enabled(target, new):
            raise Invalid(f"“{new[:40]}” is not an enabled state of the new version.", "states")
    return {source.states.respell(old): target.states.respell(new) for old, new in given.items()}


def _carried_over(
    site: Site, connection: Connection, rows: Any, plan: Migration, report: MigrationReport
) -> Iterator[tuple[StoredRequest, int, Situation, list[Event]]]:
    histories = load_entries(connection, (row[0] for row in rows))
    for row in rows:
        before = site.stored_request(connection, row, site.now())
        was = before.situation
        request, due = catch_up(was.process, was.request, was.people, was.now)
        if request.status != "open":
            continue  # The worker will close it, on its own version.
        report.with_votes += bool(request.votes)
        try:
            history = events_of(histories[before.id]) + due
            moved, events = migrate(with_request(was, request), before.version, history, plan)
        except Refusal as refusal:
            report.left_behind += 1
            if isinstance(refusal, Unmapped):
                report.unmapped[refusal.state] += 1
            elif len(report.reasons) < MAX_LISTED:
                report.reasons[before.id] = refusal.message
            continue
        after = Situation(plan.target, moved, was.people, was.now)
        report.moves[request.state, moved.state] += 1
        report.voided_votes += sum(event.voided_votes for event in events if isinstance(event, Migrated))
        report.timers_fired += any(isinstance(event, Taken | Reminded) for event in events)
        if is_stuck(after):
            report.stuck.append(before.id)
        yield before, row[-1], after, due + events
