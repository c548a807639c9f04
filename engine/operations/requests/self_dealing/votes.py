"""Whether a vote is an intervention: one that a party to it made possible while the request was open."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from msgspec import structs
from sqlalchemy import Connection

from engine.definition.compiled import Process
from engine.definition.fields import field_holding
from engine.definition.paths import TOP, key_of, track_of
from engine.operations.site import Site
from engine.run.commands import Decide
from engine.run.history.events import Entered, Event, HandedOver, Intervention, Migrated, StakeholdersChanged
from engine.run.history.visits import visits
from engine.run.level import Level
from engine.run.moving.clock import caught_up
from engine.run.moving.routing import live_outcomes
from engine.run.request import Request
from engine.run.seats.influence import eases_by_design, eases_vote
from engine.run.seats.people_changes import without
from engine.run.situation import Situation
from engine.run.visit import Visit
from engine.store.requests.history import load_events
from engine.store.requests.people_changes import changes_by
from engine.store.requests.stored import StoredRequest


def marked(site: Site, connection: Connection, stored: StoredRequest, vote: Decide) -> Decide:
    """It reads nothing unless a party has changed people or migrated the request, or the voter's seat may be a gift."""
    was, request = stored.situation, stored.request
    track = was.process.tracks.respell(track_of(vote.outcome)) if "/" in vote.outcome else TOP
    visit = request.levels.get(track, Level()).visit if track else request.visit
    has_gift = vote.actor in request.stakeholders or vote.actor in visit.handed.values()
    for name, intervention in _parties(was, visit, vote.actor):
        has_acted = name in request.migrated_by or (has_gift and name in was.people.admins)
        if not has_acted and was.people.changed_by.get(name, 0) < stored.id:
            continue
        after, due = caught_up(was)
        if track not in after.running_levels():
            break
        after = after.at(track)
        if (outcome := live_outcomes(after).find(key_of(vote.outcome))) is None:
            break
        history = load_events(connection, stored.id) + due if has_acted or has_gift else []
        people = without(was.people, stored.process_id, changes_by(connection, name, stored.id))
        before = Situation(was.process, _without_gifts(after.request, history, name), people, was.now)
        is_eased = eases_vote(before, after, vote.actor, outcome)
        for index, event in enumerate(history):
            if isinstance(event, Migrated) and event.actor == name:
                earlier = site.published(connection, stored.process_id, event.from_version).process
                was_in = {each.track: each.state for each in visits(history[:index])}.get(track, "")
                unmigrated = _on_version(earlier, after, event.states, was_in)
                is_eased |= eases_by_design(unmigrated, after, vote.actor, outcome)
        if is_eased:
            return replace(vote, intervention=intervention)
    return vote


def _parties(situation: Situation, visit: Visit, voter: str) -> Iterator[tuple[str, Intervention]]:
    request, people = situation.request, situation.people
    yield voter, "by_voter"
    yield request.requester, "by_requester"
    if votes := visit.votes:
        # Those who can have changed anything are few, and a ballot may be large.
        for name in {*people.changed_by, *people.admins, *request.migrated_by} - {voter, request.requester}:
            if name in votes or name in visit.stand_ins.values():
                yield name, "by_earlier_voter"


def _on_version(process: Process, today: Situation, mapping: Mapping[str, str], was_in: str) -> list[Situation]:
    """In the states that stood for today's, with the values that the earlier fields can take."""
    request = today.request
    data = {k: v for k, v in request.data.items() if field_holding(v, process.fields.get(k)) is process.fields.get(k)}
    states = [key for key in process.states if mapping.get(key, key) == request.state]
    states = [was_in] if was_in in states else states
    return [Situation(process, replace(request, state=key, data=data), today.people, today.now) for key in states]


def _without_gifts(request: Request, history: list[Event], giver: str) -> Request:
    """Had this admin added no stakeholder, and handed on no seat in the visit that is looked at."""
    added: set[str] = set()
    heirs: set[str] = set()
    for event in history:
        if isinstance(event, StakeholdersChanged):
            added = added | event.added if event.actor == giver else added - event.added
        elif event.track != request.track:
            continue
        elif isinstance(event, HandedOver) and event.actor == giver:
            heirs.add(event.to)
        elif isinstance(event, Entered):
            heirs = set()
    handed = {holder: heir for holder, heir in request.visit.handed.items() if heir not in heirs}
    visit = structs.replace(request.visit, handed=handed)
    return replace(request, stakeholders=request.stakeholders - added, visit=visit)
