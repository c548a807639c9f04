"""Keeping the list of stuck requests. The worker judges those that a command or a change of people has touched."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, select

from engine.definition.compiled import Process
from engine.definition.conditions import sound_tests
from engine.definition.targets import Managers, Target, audiences
from engine.operations.site import Site
from engine.run.seats.people_changes import Change, Fact
from engine.run.standing.waiting import is_stuck
from engine.scenarios.covering.parts import enabled_outcomes, enabled_states
from engine.store.requests import news, terms
from engine.store.requests.loading import load_rows
from engine.store.requests.open_counts import open_counts
from engine.store.requests.people_changes import load_facts, load_untold
from engine.store.requests.stored import DAMAGE
from engine.store.requests.stuck import Verdicts
from engine.store.tables.drafts import ProcessRow

BATCH = 500

_log = logging.getLogger(__name__)


def judge_news(site: Site) -> None:
    """Any number of workers may call it."""
    while True:
        with site.database.read_connection() as connection:
            if not (found := news.load_news(connection, BATCH, is_judged=False)):
                return
            stuck = dict.fromkeys((each.request_id for each in found), False)
            for row in load_rows(connection, list(stuck)):
                with despite_damage(row.id):
                    stuck[row.id] = is_stuck(site.stored_request(connection, row, site.now()).situation)
            verdicts = Verdicts(connection, stuck)
        with site.database.batch_connection() as connection:
            news.mark_judged(connection, found)
            verdicts.save(connection)
        if len(found) < BATCH:
            return


@contextmanager
def despite_damage(request_id: int) -> Iterator[None]:
    """One damaged request must not hold up the rest. The error's text may hold its data."""
    try:
        yield
    except DAMAGE as error:
        _log.error(
            "Request %d could not be read, because of a %s. Run waypost verify.", request_id, type(error).__name__
        )


def terms_unjudged(site: Site, connection: Connection) -> list[str]:
    """Of the requests that changes of people have touched, until the worker has been through them."""
    untold = load_untold(connection, site.now())
    return list(set(terms_touched(site, connection, untold.changes))) if untold else []


def terms_touched(site: Site, connection: Connection, changes: list[Change]) -> Iterator[str]:
    """Of every open request in which someone else may decide than before."""
    changed = {fact for fact, _ in changes}
    whole_people = {fact.person for fact in changed if fact.kind in ("active", "away", "has_email")}
    seats = changed.union(fact for fact in load_facts(connection) if _holder(fact) in whole_people)
    yield from (f"{role}/{each}" for fact in seats for each in _audiences(fact) for role in ("wait", "may"))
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
