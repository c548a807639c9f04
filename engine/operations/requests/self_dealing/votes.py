"""Whether a vote is an intervention: one that the voter or the requester made possible while the request was open."""

from dataclasses import replace

from msgspec import structs
from sqlalchemy import Connection

from engine.run.commands import Decide
from engine.run.history.events import Entered, Event, HandedOver, Intervention, StakeholdersChanged
from engine.run.moving.clock import catch_up
from engine.run.moving.routing import live_outcomes
from engine.run.request import Request
from engine.run.seats.influence import eases_vote
from engine.run.seats.people_changes import without
from engine.run.situation import Situation
from engine.store.requests.history import load_events
from engine.store.requests.people_changes import changes_by
from engine.store.requests.stored import StoredRequest


def marked(connection: Connection, stored: StoredRequest, vote: Decide) -> Decide:
    """It reads nothing unless one of the two has changed people since the start, or an admin has a seat by a gift."""
    was = stored.situation
    has_gift = vote.actor in was.request.stakeholders or vote.actor in was.request.visit.handed.values()
    suspects: tuple[tuple[str, Intervention], ...] = ((vote.actor, "by_voter"), (was.request.requester, "by_requester"))
    for name, intervention in suspects:
        has_changed = was.people.changed_by.get(name, 0) >= stored.id
        if not has_changed and not (has_gift and name in was.people.admins):
            continue
        request, due = catch_up(was.process, was.request, was.people, was.now)
        after = Situation(was.process, request, was.people, was.now)
        if has_gift:
            request = _without_gifts(request, load_events(connection, stored.id) + due, name)
        people = without(was.people, stored.process_id, changes_by(connection, name, stored.id))
        outcome = live_outcomes(after).find(vote.outcome)
        if outcome and eases_vote(Situation(was.process, request, people, was.now), after, vote.actor, outcome):
            return replace(vote, intervention=intervention)
    return vote


def _without_gifts(request: Request, history: list[Event], giver: str) -> Request:
    """Had this admin added no stakeholder, and handed on no seat."""
    added: set[str] = set()
    heirs: set[str] = set()
    for event in history:
        if isinstance(event, StakeholdersChanged):
            added = added | event.added if event.actor == giver else added - event.added
        elif isinstance(event, HandedOver) and event.actor == giver:
            heirs.add(event.to)
        elif isinstance(event, Entered):
            heirs = set()
    handed = {holder: heir for holder, heir in request.visit.handed.items() if heir not in heirs}
    return replace(
        request, stakeholders=request.stakeholders - added, visit=structs.replace(request.visit, handed=handed)
    )
