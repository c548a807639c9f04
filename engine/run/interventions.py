"""What a process admin may do to someone else's request. None of it is ever an approval."""

from engine.run.activities import run_activities
from engine.run.commands import AddStakeholders, HandOver, Move
from engine.run.eligibility import pools_of
from engine.run.events import HandedOver, Moved
from engine.run.inputs import read_text
from engine.run.moves import enter, finish_visit
from engine.run.refusal import Refusal
from engine.run.request import NOBODY
from engine.run.routing import offered
from engine.run.turn import Cause, Turn


def hand_over(turn: Turn, command: HandOver) -> None:
    request, display = turn.request, turn.people.display
    _require_uninvolved_admin(turn, command.actor)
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
    handed = {**request.handed, **dict.fromkeys(holders, to)}
    request.handed = {holder: heir for holder, heir in handed.items() if holder != heir}
    turn.events.append(HandedOver(turn.now, command.actor, seat, to, note))


def move(turn: Turn, command: Move) -> None:
    _require_uninvolved_admin(turn, command.actor)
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
    turn.set_stakeholders(command.actor, turn.request.stakeholders | people)


def _require_admin(turn: Turn, actor: str) -> None:
    if actor not in turn.people.admins or actor not in turn.people.active:
        raise Refusal("not_allowed", f"Only an admin of {turn.process.label} can do this.")


def _require_uninvolved_admin(turn: Turn, actor: str) -> None:
    _require_admin(turn, actor)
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
