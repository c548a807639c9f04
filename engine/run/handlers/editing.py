"""Changing a request's data without a decision, and who may change what."""

from collections.abc import Iterable

from engine.definition.compiled import Outcome
from engine.messages import say
from engine.run.commands import Edit
from engine.run.form.filling import Filling
from engine.run.moving.moves import follow_turn
from engine.run.moving.routing import is_offered, live_outcomes
from engine.run.refusal import Refusal
from engine.run.request import Data
from engine.run.seats.eligibility import is_eligible
from engine.run.situation import Situation
from engine.run.view.hiding import visible_among
from engine.run.working_copy import Cause, WorkingCopy


def may_edit(situation: Situation, person: str, changed: Data | None = None) -> bool:
    """Whether the state's `edit` fields are open to this person."""
    awaited = (outcome for outcome in live_outcomes(situation).values() if outcome.awaited)
    return any(is_offered(situation, each) and is_eligible(situation, person, each, changed) for each in awaited)


def _allowing(situation: Situation, person: str, changed: Data | None = None) -> list[Situation]:
    """The running visits that have `edit` fields, and open them to this person."""
    return [visit for visit in situation.all_running() if visit.state.edit and may_edit(visit, person, changed)]


def _fields_of(visits: Iterable[Situation]) -> frozenset[str]:
    return frozenset().union(*(visit.state.edit for visit in visits))


def editable_with(situation: Situation, person: str, outcome: Outcome) -> frozenset[str]:
    return visible_among(situation, person, outcome.edit | _fields_of(_allowing(situation, person)))


def editable_alone(situation: Situation, person: str) -> frozenset[str]:
    if situation.request.status != "open":
        return frozenset()
    return visible_among(situation, person, _fields_of(_allowing(situation, person)))


def edit(work: WorkingCopy, command: Edit) -> None:
    if work.request.status != "open":
        raise Refusal("not_offered", say("This request is closed, so its data cannot be changed."))
    actor, visits = command.actor, work.running()
    filling = Filling(work, command.data, visible_among(work, actor, _fields_of(visits)))
    allowing = _allowing(work, actor, filling.data)
    if not allowing and not any(may_edit(visit, actor, filling.data) for visit in visits if not visit.state.edit):
        message = say("Only those who decide %(state)s can change its data. Ask one of them.", state=work.state.label)
        raise Refusal("not_allowed", message)
    if _fields_of(allowing) != _fields_of(visits):
        filling = Filling(work, command.data, visible_among(work, actor, _fields_of(allowing)))
    if refusal := filling.refusal:
        raise refusal
    filling.require_filled()
    made_in = _made_in(work, allowing, filling.data) if work.request.levels else []
    if made_in:
        work.focus(made_in[0])
    turn = work.turn() if work.process.has_lines else None
    work.change_data(actor, filling.data, made_in)
    follow_turn(work, turn, Cause(actor))


def _made_in(work: WorkingCopy, allowing: list[Situation], data: Data) -> list[str]:
    before = work.request.data
    return [each.request.track for each in allowing if any(data.get(k) != before.get(k) for k in each.state.edit)]
