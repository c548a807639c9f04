"""What a process admin may do to someone else's request. None of it is ever an approval."""

from collections.abc import Iterable

from engine.definition.keys import fold
from engine.definition.paths import TOP
from engine.definition.targets import read_target
from engine.messages import Message, say
from engine.run.commands import AddStakeholders, HandOver, Move, RemoveStakeholders
from engine.run.handlers.inputs import read_text
from engine.run.history.events import HandedOver, Moved
from engine.run.moving.moves import arrive, enter, finish_visit
from engine.run.moving.routing import offered
from engine.run.refusal import Refusal
from engine.run.request import NOBODY
from engine.run.seats.eligibility import Pool, pools_of
from engine.run.seats.influence import changes_who_decides
from engine.run.view.hiding import NOTHING, hidden_fields, seats_give_away
from engine.run.working_copy import Cause, WorkingCopy


def hand_over(work: WorkingCopy, command: HandOver) -> None:
    if not command.by_site_admin:
        _require_admin(work, command.actor)
    _require_uninvolved(work, command.actor)
    seat, to = work.people.spelling(command.seat) or command.seat, _active_person(work, command.to, "to")
    levels = work.running_levels()
    if command.track is not None:
        levels = [track for track in levels if fold(track) == fold(command.track)]
    if not [track for track in levels if _hand_over_in(work, track, command, seat, to)]:
        work.focus(levels[0] if levels else TOP)
        parts = {"person": work.people.display(seat)[:40], "state": work.state.label}
        raise Refusal("invalid_value", say("%(person)s has no seat in %(state)s.", **parts), "seat")


def _hand_over_in(work: WorkingCopy, track: str, command: HandOver, seat: str, to: str) -> bool:
    """Whether there is such a seat in this level's visit."""
    work.focus(track)
    visit, display = work.request.visit, work.people.display
    # A seat that was handed on before is still its first holder's, so handing it again makes no chain.
    holders = [holder for holder, heir in visit.handed.items() if heir == seat]
    holders += [seat] if seat not in visit.handed else []
    outcomes = [outcome for outcome in offered(work) if not outcome.everywhere]
    hidden = NOTHING if command.by_site_admin else hidden_fields(work, command.actor)
    known = [outcome for outcome in outcomes if not seats_give_away(hidden, work.process, [outcome])]
    pools = [pool for outcome in known for pool in pools_of(work, outcome) if any(map(pool.was_meant_for, holders))]
    if not pools and known != outcomes:
        raise Refusal("not_allowed", say("Who decides here depends on a field that you may not see. Move it instead."))
    if not pools:
        return False
    if to == seat or (to in visit.handed and to not in holders) or any(to in pool for pool in pools):
        message = say("%(person)s has a seat here already. Choose someone else.", person=display(to))
        raise Refusal("invalid_value", message, "to")
    if to not in holders and any(pool.bars(to) for pool in pools):
        message = say("%(person)s is excluded from this decision. Choose someone else.", person=display(to))
        raise Refusal("invalid_value", message, "to")
    note = command.note if isinstance(command.note, Message) else _required_note(command.note)
    if seat in visit.votes:
        work.withdraw_vote(seat)
    handed, handed_as = dict(visit.handed), dict(visit.handed_as)
    for holder in holders:
        handed[holder], handed_as[holder] = to, held_as(pools, holder)
        targets = (read_target(text).respelled(work.process) for text in handed_as[holder])
        if holder == to and all(holder in work.named(target, work.request.data) for target in targets):
            del handed[holder], handed_as[holder]
    work.change_visit(handed=handed, handed_as=handed_as)
    work.events.append(HandedOver(work.now, command.actor, seat, to, note))
    return True


def held_as(pools: Iterable[Pool], holder: str) -> frozenset[str]:
    """Of the targets that give someone a seat, those whose people can change with no act in the request."""
    targets = (target for pool in pools for target in pool.targets_naming(holder))
    return frozenset(str(target) for target in targets if target.kept_in in ("manager", "group", "admins"))


def move(work: WorkingCopy, command: Move) -> None:
    _require_admin(work, command.actor)
    _require_uninvolved(work, command.actor)
    state = work.process.states.find(command.state)
    if state is None or state.disabled:
        message = say("“%(name)s” is not an enabled state of this process.", name=command.state[:40])
        raise Refusal("invalid_value", message, "state")
    if state.track and (work.process.tracks[state.track].disabled or state.track not in work.request.levels):
        message = say("%(state)s is in a track that this request does not have now.", state=state.label)
        raise Refusal("invalid_value", message, "state")
    note = _required_note(command.note)
    work.focus(state.track)
    work.events.append(Moved(work.now, command.actor, state.key, note))
    finish_visit(work, NOBODY)
    if not state.track:
        work.request.outcome = work.request.qualifier = None
    enter(work, state, None)
    arrive(work, Cause(command.actor, note=note))


def add_stakeholders(work: WorkingCopy, command: AddStakeholders) -> None:
    _require_admin(work, command.actor)
    people = {_active_person(work, name, "people") for name in command.people}
    _set_stakeholders(work, command.actor, work.request.stakeholders | people)


def remove_stakeholders(work: WorkingCopy, command: RemoveStakeholders) -> None:
    _require_admin(work, command.actor)
    stakeholders = work.request.stakeholders
    spellings = {fold(name): name for name in stakeholders}
    for name in command.people:
        if fold(name) not in spellings:
            message = say("“%(name)s” is not a stakeholder of this request.", name=name[:40])
            raise Refusal("invalid_value", message, "people")
    _set_stakeholders(work, command.actor, stakeholders.difference(spellings[fold(name)] for name in command.people))


def _set_stakeholders(work: WorkingCopy, actor: str, stakeholders: frozenset[str]) -> None:
    before = work.with_request(work.request.copy())
    work.set_stakeholders(actor, stakeholders)
    if actor == work.request.requester and changes_who_decides(before, work):
        message = say("That would change who decides your own request. Ask another admin.")
        raise Refusal("not_allowed", message, "people")


def _require_admin(work: WorkingCopy, actor: str) -> None:
    if actor not in work.people.admins or actor not in work.people.active:
        raise Refusal("not_allowed", say("Only an admin of %(process)s can do this.", process=work.process.label))


def _require_uninvolved(work: WorkingCopy, actor: str) -> None:
    if actor == work.request.requester:
        raise Refusal("not_allowed", say("Nobody intervenes in their own request. Ask another admin."))


def _active_person(work: WorkingCopy, name: str, about: str) -> str:
    person = work.people.spelling(name)
    if person is None:
        raise Refusal("invalid_value", say("There is no active user called “%(name)s”.", name=name[:40]), about)
    return person


def _required_note(text: str) -> str:
    note = read_text(text, "note")
    if not note:
        raise Refusal("missing_value", say("An intervention needs a note. Say why."), "note")
    return note
