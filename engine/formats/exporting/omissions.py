"""What a process has beyond its states and transitions, for the notes of formats that cannot say it."""

from collections.abc import Container

from engine.definition.compiled import Process
from engine.definition.spec.process import ProcessSpec
from engine.messages import list_of

_BLANK = ProcessSpec(states={})


def omission_notes(process: Process, opening: str, said: Container[str] = ()) -> list[str]:
    """`opening` leads into the list, and `said` names what this format does hold."""
    spec, states = process.spec, process.states.values()
    outcomes = [*(outcome for state in states for outcome in state.outcomes.values()), *process.everywhere.values()]
    actions = [action for outcome in outcomes for action in outcome.actions]
    present = {
        "conditions": any(o.when or any(option.when or option.otherwise for option in o.options) for o in outcomes),
        "timers": any(outcome.after is not None for outcome in outcomes),
        "due times and reminders": any(state.due_in or state.reminders for state in states),
        "how many must agree and who may not": any(len(o.actions) > 1 or o.also_by for o in outcomes)
        or any(action.count != 1 or action.not_by or action.own_requests for action in actions),
        "which outcomes are optional": any(o.actions and not (o.awaited or o.stays or o.everywhere) for o in outcomes),
        "what a decision requires": any(o.needs_note or o.needs_qualifier or o.needs_fields for o in outcomes),
        "qualifiers": any(outcome.all_qualifiers for outcome in outcomes),
        "fields": spec.fields,
        "emails and other activities": spec.activities,
        "descriptions": spec.description or any(s.description for s in states) or any(o.description for o in outcomes),
        "phases": any(state.phase for state in states),
        "button styles": any(outcome.type for outcome in outcomes),
        "who may start and see requests": spec.started_by != _BLANK.started_by or spec.visible_to,
        "the calendar": spec.calendar != _BLANK.calendar,
        "rules": spec.rules,
        "intended findings": spec.intended,
        "tests": spec.scenarios,
    }
    missing = [name for name, found in present.items() if found and name not in said]
    return [f"{opening} {list_of(missing)}."] if missing else []
