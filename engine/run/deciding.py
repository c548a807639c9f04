"""A decision. Its checks stand in the order in which refusals are given."""

from engine.definition.compiled import Outcome
from engine.definition.wording import condition_words, join_words, path_words
from engine.run.activities import run_activities
from engine.run.clock import overdue_outcomes, unknown_holding_back
from engine.run.commands import Decide
from engine.run.conditions import holds
from engine.run.editing import editable_with
from engine.run.events import Stayed, Voted
from engine.run.inputs import read_changes, read_text, require_kept, require_values, unknown_refusal
from engine.run.moves import take
from engine.run.refusal import Refusal
from engine.run.request import Data
from engine.run.routing import Route, is_offered, live_outcomes, offered, routes, routes_named
from engine.run.standing import clock_could_take
from engine.run.turn import Cause, Turn
from engine.run.voting import Ballot


def decide(turn: Turn, command: Decide) -> None:
    actor, data = command.actor, turn.request.data
    outcome = live_outcomes(turn).find(command.outcome)
    if outcome is None or not is_offered(turn, outcome):
        raise _not_offered(turn, command.outcome)
    refusal = None
    if command.data:
        data, refusal = read_changes(turn, command.data, editable_with(turn, actor, outcome))
    ballot = Ballot(turn, actor, outcome, data if command.data else None)
    if refusal:
        raise refusal
    qualifier = _qualifier(outcome, command.qualifier) if command.qualifier else None
    note = read_text(command.note, "note") if command.note else ""
    _require(turn, outcome, data, qualifier, note)
    held_back = _held_back(turn, data) if outcome.awaited and turn.request.deadlines else ()
    usable = _routes(turn, outcome, data, command.next)

    turn.change_data(actor, data)
    cause = Cause(actor, outcome, qualifier, note)
    if outcome.stays:
        turn.events.append(Stayed(turn.now, actor, ballot.seat, outcome.key, qualifier, note))
        run_activities(turn, outcome.then, cause)
        return
    deciders = ballot.cast(turn)
    turn.events.append(Voted(turn.now, actor, ballot.seat, outcome.key, command.next, qualifier, note))
    if deciders is None:
        return
    # Filling in the blank that held a timer back must not be a way to get ahead of that timer.
    if held_back and any(clock_could_take(turn, timed)[0] for timed in held_back):
        turn.request.past_voters |= deciders
        return
    if len(usable) > 1:
        raise Refusal("choice_needed", f"Choose where it goes next: {_choices(turn, usable)}.", "next")
    route = usable[0] if usable else None
    turn.movers_due = command.due if route else None
    take(turn, outcome, route, cause, deciders)


def _not_offered(turn: Turn, name: str) -> Refusal:
    others = join_words((outcome.label for outcome in offered(turn)), "or")
    closed = "This request is closed." if turn.request.status != "open" else "Nothing can be chosen here now."
    label = turn.process.library.label("outcome", name[:100])
    return Refusal(
        "not_offered", f"{label} is not offered in {turn.state.label}. {f'Choose {others}.' if others else closed}"
    )


def _reasons(outcome: Outcome) -> str:
    return join_words((qualifier.label for qualifier in outcome.qualifiers.values()), "or") or "one"


def _qualifier(outcome: Outcome, name: str) -> str:
    key = outcome.qualifiers.spelling(name)
    if key is None:
        hint = f"Choose {_reasons(outcome)}." if outcome.qualifiers else "It has none."
        raise Refusal("invalid_value", f"“{name[:40]}” is not a qualifier of {outcome.label}. {hint}", "qualifier")
    return key


def _require(turn: Turn, outcome: Outcome, data: Data, qualifier: str | None, note: str) -> None:
    if data is not turn.request.data:
        require_kept(turn, data)
    if outcome.needs_fields:
        require_values(turn, data, outcome.needs_fields)
    if outcome.needs_qualifier and qualifier is None:
        raise Refusal("missing_value", f"{outcome.label} needs a reason. Choose {_reasons(outcome)}.", "qualifier")
    if outcome.needs_note and not note:
        raise Refusal("missing_value", f"{outcome.label} needs a note. Say why.", "note")


def _held_back(turn: Turn, data: Data) -> tuple[Outcome, ...]:
    """Refuse while an unknown holds back a timer whose time has come. Give those that this command releases."""
    overdue = list(overdue_outcomes(turn))
    for timed in overdue:
        if unknown := unknown_holding_back(turn, timed, data):
            raise unknown_refusal(turn, unknown, data)
    return tuple(timed for timed in overdue if unknown_holding_back(turn, timed, turn.request.data))


def _routes(turn: Turn, outcome: Outcome, data: Data, name: str | None) -> list[Route]:
    usable, unknown = routes(turn, outcome, data)
    if unknown:
        raise unknown_refusal(turn, unknown, data)
    if outcome.when and data is not turn.request.data and holds(turn, outcome.when, data) is not True:
        condition = condition_words(turn.process, outcome.when)
        raise Refusal("no_route", f"{outcome.label} is only possible when {condition}. Choose another outcome.")
    if not usable and not outcome.ends and not outcome.stays:
        why = "None of its options fits this request" if outcome.options else "It has no next state"
        raise Refusal("no_route", f"{outcome.label} leads nowhere. {why}.")
    if not name:
        return usable
    named = routes_named(usable, name)
    if len(named) != 1:
        hint = f"Choose {_choices(turn, usable)}." if usable else "Leave it out."
        problem = "fits several options" if named else "is not an option"
        raise Refusal("bad_choice", f"“{name[:60]}” {problem} of {outcome.label}. {hint}", "next")
    return named


def _choices(turn: Turn, usable: list[Route]) -> str:
    return join_words((path_words(turn.process, route.destination) for route in usable), "or")
