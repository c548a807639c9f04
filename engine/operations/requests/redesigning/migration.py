"""Moving a version's open requests to another version."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection

from engine.definition.compiled import Process
from engine.definition.paths import is_within, track_of
from engine.messages import say, say_count, sentences
from engine.operations.access import Actor, audit, process_to_edit
from engine.operations.designs.processes import published_version
from engine.operations.errors import Invalid
from engine.operations.inputs import checked_text
from engine.operations.requests.recording import record
from engine.operations.requests.redesigning.migration_report import MigrationReport
from engine.operations.seen import fingerprint, require_as_seen
from engine.operations.site import Site
from engine.run.migration.fate import Carried, Fate, can_return_to, carried_states, fate_of, lost_senders
from engine.run.migration.plan import Migration, enabled_state
from engine.run.moving.clock import caught_up
from engine.store.requests.history import events_of, load_entries
from engine.store.requests.loading import open_rows
from engine.store.requests.numbers import references_of
from engine.store.requests.stored import StoredRequest

BATCH = 50
_OUTDATED = say(
    "Nothing has moved yet, because the last preview no longer holds. Look at this one, then press Move again."
)


def migrate_requests(
    site: Site,
    actor: Actor,
    key: str,
    from_version: int,
    to_version: int,
    *,
    keep_votes: bool,
    states: Mapping[str, str] | None = None,
    previous: Mapping[str, str] | None = None,
    note: str = "",
    preview: bool = False,
    seen: str | None = None,
) -> MigrationReport:
    """With `preview`, nothing changes and the report is the same. Given that report's `seen`, it raises Outdated
    unless the preview still holds, and a request that changes while the work goes on stays where it is.

    `states` maps removed states to the new version's, by path. `previous` says where the requests that were sent from
    them return to. If it is not given, that is the same state, unless it is a closing one.

    A request that cannot be carried over stays on its version. The work is done in short transactions, so decisions
    go on meanwhile, and running it again takes up what is left.
    """
    with site.database.read_session() as session:
        row = process_to_edit(session, actor, key)
        source, target = (published_version(site, session, row, n).process for n in (from_version, to_version))
    if from_version == to_version:
        raise Invalid(say("These requests are on that version already. Choose another."), "to_version")
    mapping = _mapping(source, target, states or {})
    if previous is None:
        previous = {old: new for old, new in mapping.items() if can_return_to(target, new)}
    ways_back = _ways_back(source, target, previous)
    plan = Migration(actor.name, target, to_version, mapping, keep_votes, checked_text(note, "note"), ways_back)
    choices = fingerprint(row.id, from_version, to_version, keep_votes, {*mapping.items()}, {*ways_back.items()})
    report, expected = MigrationReport(removed_states(source, target), choices), None
    if preview or seen is not None:
        previewed = replace(report, fates=_walk(site, row.id, from_version, plan, writes=False))
        if preview:
            return _with_references(site, previewed)
        require_as_seen(seen, previewed.seen, _OUTDATED)
        expected = previewed.fates
    report.fates = _walk(site, row.id, from_version, plan, writes=True, expected=expected)
    report.changed_meanwhile = [id_ for id_ in expected or () if id_ not in report.fates]
    if report.migrated:
        with site.database.write_session() as session:
            summary = say_count(
                "Moved %(count)s open request from version %(old)s to %(new)s",
                "Moved %(count)s open requests from version %(old)s to %(new)s",
                report.migrated,
                old=from_version,
                new=to_version,
            )
            audit(session, actor, summary, row.key)
    return _with_references(site, report)


def _with_references(site: Site, report: MigrationReport) -> MigrationReport:
    with site.database.read_connection() as connection:
        return replace(report, references=references_of(connection, report.fates))


def removed_states(source: Process, target: Process) -> list[str]:
    return [key for key in carried_states(source, target) if not enabled_state(target, key)]


def may_replace(old: str, new: str) -> bool:
    return is_within(track_of(new), track_of(old))


def _require_in_level(old: str, new: str, about: str) -> None:
    if not may_replace(old, new):
        raise Invalid(
            say("“%(new)s” is outside the track of “%(old)s”. Choose a state within it.", old=old, new=new), about
        )


def _mapping(source: Process, target: Process, given: Mapping[str, str]) -> dict[str, str]:
    for old, new in given.items():
        if source.states.find(old) is None or enabled_state(target, old):
            message = say(
                "“%(name)s” is not a state that the new version removes, so it needs no mapping.", name=old[:40]
            )
            raise Invalid(message, "states")
        if not enabled_state(target, new):
            raise Invalid(say("“%(name)s” is not an enabled state of the new version.", name=new[:40]), "states")
        _require_in_level(source.states.respell(old), target.states.respell(new), "states")
    return {source.states.respell(old): target.states.respell(new) for old, new in given.items()}


def _ways_back(source: Process, target: Process, given: Mapping[str, str]) -> dict[str, str]:
    lost = {*lost_senders(source, target)}
    for old, new in given.items():
        if source.states.respell(old) not in lost:
            message = say("“%(name)s” is not a state that the new version removes or makes closing.", name=old[:40])
            raise Invalid(message, "previous")
        if not can_return_to(target, new):
            problem = say("Requests cannot return to “%(name)s”.", name=new[:40])
            raise Invalid(sentences(problem, say("Choose an enabled state that is not a closing one.")), "previous")
        _require_in_level(source.states.respell(old), target.states.respell(new), "previous")
    return {source.states.respell(old): target.states.respell(new) for old, new in given.items()}


def _walk(
    site: Site, process_id: int, version: int, plan: Migration, writes: bool, expected: Mapping[int, Fate] | None = None
) -> dict[int, Fate]:
    """Each open request's fate, leaving out those for which another was expected."""
    fates, last_id = {}, 0
    while True:
        with site.database.batch_connection() if writes else site.database.read_connection() as connection:
            rows = open_rows(connection, process_id, version, last_id, BATCH, lock=writes)
            for before, stamp, fate, carried in _fates(site, connection, rows, plan):
                if expected is not None and expected.get(before.id) != fate:
                    continue
                fates[before.id] = fate
                if writes and carried:
                    settings = site.settings_at(connection, stamp)
                    record(connection, settings, before, *carried, version=plan.to_version)
        if not rows:
            return fates
        last_id = rows[-1][0]


def _fates(
    site: Site, connection: Connection, rows: Any, plan: Migration
) -> Iterator[tuple[StoredRequest, int, Fate, Carried | None]]:
    histories = load_entries(connection, (row[0] for row in rows))
    for row in rows:
        before = site.stored_request(connection, row, site.now())
        now, due = caught_up(before.situation)
        if now.request.status == "open":  # Otherwise the worker will close it, on its own version.
            fate, carried = fate_of(now, before.version, events_of(histories[before.id]) + due, plan)
            yield before, row[-1], fate, carried and carried._replace(events=due + carried.events)
