"""Changing a request's data without a decision, and who may change what."""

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


def editable_with(situation: Situation, person: str, outcome: Outcome) -> frozenset[str]:
    of_state = situation.state.edit
    keys = outcome.edit | of_state if of_state and may_edit(situation, person) else outcome.edit
    return visible_among(situation, person, keys)


def editable_alone(situation: Situation, person: str) -> frozenset[str]:
    fields = visible_among(situation, person, situation.state.edit)
    return fields if fields and situation.request.status == "open" and may_edit(situation, person) else frozenset()


def edit(work: WorkingCopy, command: Edit) -> None:
    if work.request.status != "open":
        raise Refusal("not_offered", say("This request is closed, so its data cannot be changed."))
    filling = Filling(work, command.data, visible_among(work, command.actor, work.state.edit))
    if not may_edit(work, command.actor, filling.data):
        message = say("Only those who decide %(state)s can change its data. Ask one of them.", state=work.state.label)
        raise Refusal("not_allowed", message)
    if refusal := filling.refusal:
        raise refusal
    filling.require_filled()
    turn = work.turn() if work.process.has_lines else None
    work.change_data(command.actor, filling.data)
    follow_turn(work, turn, Cause(command.actor))
