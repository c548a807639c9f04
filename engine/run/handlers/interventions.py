"""What a process admin may do to someone else's request. None of it is ever an approval."""

from collections.abc import Iterable

from engine.definition.keys import fold
from engine.definition.targets import Target
from engine.run.commands import AddStakeholders, HandOver, Move, RemoveStakeholders
from engine.run.handlers.inputs import read_text
from engine.run.history.events import HandedOver, Moved
from engine.run.moving.activities import run_activities
from engine.run.moving.moves import enter, finish_visit
from engine.run.moving.routing import offered
from engine.run.refusal import Refusal
from engine.run.request import NOBODY
from engine.run.seats.eligibility import Pool, pools_of
from engine.run.seats.influence import changes_who_decides
from engine.run.situation import Situation
from engine.run.turn import Cause, Turn


def hand_over(turn: Turn, command: HandOver) -> None:
    request, display = turn.request, turn.people.display
    if not command.by_site_admin:
        _require_admin(turn, command.actor)
    _require_uninvolved(turn, command.actor)
    seat, to = turn.people.spelling(command.seat) or command.seat, _active_person(turn, command.to, "to")
    # A seat that was handed on before is still its first holder's, so handing it again makes no chain.
    holders = [holder for holder, heir in request.handed.items() if heir == seat]
    holders += [seat] if seat not in request.handed else []
    every_pool = (pool for outcome in offered(turn) if not outcome.everywhere for pool in pools_of(turn, outcome))
    pools = [pool for pool in every_pool if any(map(pool.was_meant_for, holders))]
    if not pools:
        raise Refusal("invalid_value", f"{display(seat)[:40]} has no seat in {turn.state.label}.", "seat")
    if to == seat or (to in request.handed and to not in holders) or any(to in pool for pool in pools):
        raise Refusal("invalid_value", f"{display(to)} has a seat here already. Choose someone else.", "to")
    if to not in holders and any(pool.bars(to) for pool in pools):
        raise Refusal("invalid_value", f"{display(to)} is excluded from this decision. Choose someone else.", "to")
    note = _required_note(command.note)
    if seat in request.votes:
        turn.withdraw_vote(seat)
    handed, handed_as = dict(request.handed), dict(request.handed_as)
    for holder in holders:
        targets = held_as(pools, holder)
        handed[holder], handed_as[holder] = to, frozenset(map(str, targets))
        if holder == to and all(holder in turn.named(target, request.data) for target in targets):
            del handed[holder], handed_as[holder]
    request.handed, request.handed_as = handed, handed_as
    turn.events.append(HandedOver(turn.now, command.actor, seat, to, note))


def held_as(pools: Iterable[Pool], holder: str) -> set[Target]:
    """Of the targets that give someone a seat, those whose people can change with no act in the request."""
    targets = (target for pool in pools for target in pool.targets_naming(holder))
    return {target for target in targets if target.kind in ("manager", "group", "admins")}


def move(turn: Turn, command: Move) -> None:
    _require_admin(turn, command.actor)
    _require_uninvolved(turn, command.actor)
    state = turn.process.states.find(command.state)
    if state is None or state.disabled:
        raise Refusal("invalid_value", f"“{command.state[:40]}” is not an enabled state of this process.", "state")
    note = _required_note(command.note)
    turn.events.append(Moved(turn.now, command.actor, state.key, note))
    finish_visit(turn, NOBODY)
    turn.request.outcome = turn.request.qualifier = None
    enter(turn, state, None)
    run_activities(turn, state.on_enter, Cause(command.actor, note=note))


def add_stakeholders(turn: Turn, command: AddStakeholders) -> None:
    _require_admin(turn, command.actor)
    people = {_active_person(turn, name, "people") for name in command.people}
    _set_stakeholders(turn, command.actor, turn.request.stakeholders | people)


def remove_stakeholders(turn: Turn, command: RemoveStakeholders) -> None:
    _require_admin(turn, command.actor)
    stakeholders = turn.request.stakeholders
    spellings = {fold(name): name for name in stakeholders}
    for name in command.people:
        if fold(name) not in spellings:
            raise Refusal("invalid_value", f"“{name[:40]}” is not a stakeholder of this request.", "people")
    _set_stakeholders(turn, command.actor, stakeholders.difference(spellings[fold(name)] for name in command.people))


def _set_stakeholders(turn: Turn, actor: str, stakeholders: frozenset[str]) -> None:
    before = Situation(turn.process, turn.request.copy(), turn.people, turn.now)
    turn.set_stakeholders(actor, stakeholders)
    if actor == turn.request.requester and changes_who_decides(before, turn):
        raise Refusal("not_allowed", "That would change who decides your own request. Ask another admin.", "people")


def _require_admin(turn: Turn, actor: str) -> None:
    if actor not in turn.people.admins or actor not in turn.people.active:
        raise Refusal("not_allowed", f"Only an admin of {turn.process.label} can do this.")


def _require_uninvolved(turn: Turn, actor: str) -> None:
    if actor == turn.request.requester:
        raise Refusal("not_allowed", "Nobody intervenes in their own request. Ask another admin.")


def _active_person(turn: Turn, name: str, about: str) -> str:
    person = turn.people.spelling(name)
    if person is None:
        raise Refusal("invalid_value", f"There is no active user called “{name[:40]}”.", about)
    return person


def _required_note(text: str) -> str:
    note = read_text(text, "note")
    if not note:
        raise Refusal("missing_value", "An intervention needs a note. Say why.", "note")
    return note
