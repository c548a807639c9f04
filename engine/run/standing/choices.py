"""What one person can do with a request now, or why not. The answers come from trying the step itself."""

from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from engine.definition.compiled import Outcome
from engine.run.commands import Changes, Decide
from engine.run.handlers.editing import editable_with
from engine.run.history.events import DueSet, Stayed, Taken, Voted
from engine.run.moving.routing import Route, offered, routes
from engine.run.refusal import Refusal
from engine.run.situation import Situation
from engine.run.standing.trial_data import MAX_TRIALS, is_beyond_trials, trial_data
from engine.run.step import Result, step


class Choice(NamedTuple):
    """`obstacle` is why it would be refused as things stand. It is still `available` if the form can clear that."""

    outcome: Outcome
    routes: list[Route]
    editable: frozenset[str]
    obstacle: Refusal | None
    available: bool
    completes: bool
    seat: str | None  # in which the vote would count


def choices(situation: Situation, person: str) -> list[Choice]:
    """In one visit."""
    return [_choice(situation, person, outcome) for outcome in offered(situation)]


def _choice(situation: Situation, person: str, outcome: Outcome) -> Choice:
    usable, _ = routes(situation, outcome, situation.request.data)
    editable = editable_with(situation, person, outcome)
    _, events, obstacle = _attempt(situation, person, outcome, None)
    available = obstacle is None
    if obstacle and obstacle.code in ("missing_value", "no_route"):
        for number, data in enumerate(trial_data(situation, person, outcome, editable), 1):
            _, events, refusal = _attempt(situation, person, outcome, data)
            # In doubt the person may try: a refusal then says why, where a missing button would not.
            if available := refusal is None or number == MAX_TRIALS:
                break
        available = available or is_beyond_trials(situation, outcome, editable)
    completes = any(isinstance(event, Taken) and event.actor == person for event in events)
    seat = next((event.seat for event in events if isinstance(event, Voted | Stayed)), None)
    return Choice(outcome, usable, editable, obstacle, available, completes, seat)


def takes_a_due_date(situation: Situation, person: str, choice: Choice) -> bool:
    """Whether a due date given with this choice can come to apply, by some option and for some data."""
    if not choice.completes:
        return False
    outcome = choice.outcome
    situation = situation.at(outcome.track)
    for data in chain([None], islice(trial_data(situation, person, outcome, choice.editable), MAX_TRIALS)):
        for option in outcome.options:
            events = _decide(situation, person, outcome, data, option.path).events
            if any(isinstance(event, DueSet) for event in events):
                return True
    return False


def _decide(situation: Situation, person: str, outcome: Outcome, data: Changes | None, path: str | None) -> Result:
    """As someone would who gives a note, a qualifier and a due date."""
    qualifier, revision = next(iter(outcome.qualifiers), None), situation.request.revision
    command = Decide(person, outcome.name, path, qualifier, "-", data, situation.now, revision)
    return step(situation.process, situation.request, command, situation.people, situation.now)


def _attempt(situation: Situation, person: str, outcome: Outcome, data: Changes | None) -> Result:
    """By any option that works."""
    decide = partial(_decide, situation, person, outcome, data)
    result = decide(None)
    if result.refusal and result.refusal.code == "choice_needed":
        for tried in (decide(option.path) for option in outcome.options):
            if tried.refusal is None:
                return tried
            if tried.refusal.code != "bad_choice":
                result = tried
    return result
