"""Telling whoever a change of people has left a request waiting for, or its admins if it is stuck.

The worker does it, so no change waits.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from sqlalchemy import Connection, select

from engine.definition.compiled import Process
from engine.definition.targets import Managers, Target, audiences
from engine.operations.requests.mail.waiting_mail import newly_to_be_told, to_be_told
from engine.operations.site import Site
from engine.run.seats.people import People
from engine.run.seats.people_changes import Change, Fact, without
from engine.run.situation import Situation
from engine.scenarios.covering.parts import enabled_outcomes, enabled_states, sound_tests
from engine.store.deliveries.outbox import enqueue_waiting
from engine.store.requests import terms
from engine.store.requests.counting import open_rows_under
from engine.store.requests.loading import open_counts
from engine.store.requests.people_changes import Untold, load_facts, load_untold, mailed_since, mark_told
from engine.store.site.settings import load_settings
from engine.store.tables.drafts import ProcessRow


def tell_newly_waited(site: Site) -> None:
    """One mail to each person, however many requests and changes there are. Any number of workers may call it."""
    now = site.now()
    with site.database.read_connection() as connection:
        untold = load_untold(connection, now)
        if untold is None:
            return
        waits = _newly_waiting(site, connection, untold) if load_settings(connection).smtp else {}
    with site.database.write_connection() as connection:
        if mark_told(connection, untold.ids):
            enqueue_waiting(connection, waits, now)


def _newly_waiting(site: Site, connection: Connection, untold: Untold) -> dict[str, list[int]]:
    # Only the latest change of a fact is undone. Someone who left and came back may have missed what began meanwhile.
    changes = [Change(*change) for change in dict(untold.changes).items()]
    people_before = cache(lambda people, process_id: without(people, process_id, changes))
    reachable_now = {fact.person for fact, holds in changes if holds and fact.kind == "has_email"}
    mailed, waits = mailed_since(connection, untold.last_message), defaultdict(list)
    for row in open_rows_under(connection, list(set(_terms_touched(site, connection, changes)))):
        stored = site.stored_request(connection, row, site.now())
        now = stored.situation
        earlier: People = people_before(now.people, stored.process_id)
        for name in newly_to_be_told(Situation(now.process, now.request, earlier, now.now), now) - reachable_now:
            mailed_at = mailed.get((stored.id, name))
            if mailed_at is None or mailed_at < stored.entered_at:
                waits[name].append(stored.id)
        for name in reachable_now and to_be_told(now) & reachable_now:
            waits[name].append(stored.id)
    return waits


def _terms_touched(site: Site, connection: Connection, changes: list[Change]) -> Iterator[str]:
    """Of every open request that may wait for someone else than it did."""
    changed = {fact for fact, _ in changes}
    whole_people = {fact.person for fact in changed if fact.kind in ("active", "away", "has_email")}
    seats = changed.union(fact for fact in load_facts(connection) if _holder(fact) in whole_people)
    yield from (f"wait/{audience}" for fact in seats for audience in _audiences(fact))
    touched = {fact.process_id for fact in changed}
    for process_id in connection.scalars(select(ProcessRow.id)).all():
        if touched & {None, process_id}:
            versions = (site.published(connection, process_id, n).process for n in open_counts(connection, process_id))
            if any(map(_asks_about_people, versions)):
                yield terms.in_process(process_id, "open")


def _holder(fact: Fact) -> str:
    return fact.other if fact.kind == "manager" else fact.person


def _audiences(fact: Fact) -> tuple[str, ...]:
    if fact.process_id and fact.kind == "member":
        return (audiences.group(fact.process_id, fact.other),)
    if fact.process_id:
        return (audiences.admins(fact.process_id),)
    if fact.kind == "manager":
        return (audiences.manager_of(fact.person),)
    return audiences.user(fact.person), audiences.ANYONE


def _asks_about_people(process: Process) -> bool:
    """Then a change can matter in a request that does not wait for the group or the person changed."""
    lines = (state.line for state in enabled_states(process) if state.line)
    return any(target.kept_in == "manager" for line in lines for target in line.targets) or any(
        any(target.kept_in != "request" for action in outcome.actions for target in action.not_by)
        or any(Managers() in action.by for action in outcome.actions)
        or any(isinstance(test.subject, Target) for test in sound_tests(outcome.when))
        for _, outcome in enabled_outcomes(process)
    )
