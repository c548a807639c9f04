"""What one person can do with a request now, or why not. The answers come from trying the step itself."""

from typing import NamedTuple

from engine.definition.compiled import Outcome
from engine.definition.conditions import fields_read
from engine.run.commands import Decide
from engine.run.editing import editable_with, may_edit
from engine.run.events import Taken
from engine.run.refusal import Refusal
from engine.run.routing import Route, offered, routes
from engine.run.situation import Situation
from engine.run.step import step


class Choice(NamedTuple):
    """`obstacle` is why it would be refused as things stand. The person may be able to clear it in the form."""

    outcome: Outcome
    routes: list[Route]
    editable: frozenset[str]
    obstacle: Refusal | None
    available: bool
    completes: bool


def choices(situation: Situation, person: str) -> list[Choice]:
    return [_choice(situation, person, outcome) for outcome in offered(situation)]


def editable_alone(situation: Situation, person: str) -> frozenset[str]:
    fields = situation.state.edit
    return fields if fields and situation.request.status == "open" and may_edit(situation, person) else frozenset()


def _choice(situation: Situation, person: str, outcome: Outcome) -> Choice:
    request = situation.request
    usable, _ = routes(situation, outcome, request.data)
    editable = editable_with(situation, person, outcome)
    trial = Decide(
        person,
        outcome.key,
        next=usable[0].option.path if usable else None,
        qualifier=next(iter(outcome.qualifiers), None),
        note="-",
    )
    _, events, obstacle = step(situation.process, request, trial, situation.people, situation.now)
    available = obstacle is None or _can_be_cleared(situation, outcome, obstacle, editable)
    completes = any(isinstance(event, Taken) and event.actor == person for event in events)
    return Choice(outcome, usable, editable, obstacle, available, completes)


def _can_be_cleared(situation: Situation, outcome: Outcome, obstacle: Refusal, editable: frozenset[str]) -> bool:
    if any(key not in situation.request.data and key not in editable for key in outcome.needs_fields):
        return False
    if obstacle.code == "no_route":
        return any(not editable.isdisjoint(fields_read(option.when)) for option in outcome.options)
    return obstacle.code == "missing_value" and obstacle.about in editable
