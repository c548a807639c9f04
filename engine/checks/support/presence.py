"""Which person fields are surely filled, and which deciders surely exist, on every way into each state."""

from collections.abc import Iterable

from engine.definition.compiled import Activity, Outcome, Process, State
from engine.definition.conditions import Condition, Test
from engine.definition.targets import Decider, InField, Target
from engine.scenarios.covering.parts import sound_tests, targets_of

Present = frozenset[Target]


def surely_present(process: Process) -> dict[str, Present]:
    """States that no arrow leads to are left out."""
    required = _fields(key for key, field in process.fields.items() if field.required)
    present = {key: _after(state.on_enter, required, True) for key, state in process.starts.items()}
    senders: dict[str, set[str]] = {}
    todo = list(present)
    while todo:
        state = process.states[todo.pop()]
        for outcome in state.while_open.values():
            leaving = when_deciding(process, state, outcome, present[state.key]) - _fields(outcome.edit) | required
            by_people = outcome.after is None
            if by_people:
                leaving |= _fields(key for key in outcome.needs_fields if not process.fields[key].shown_when)
            if state.key in process.remembers_deciders_of:
                decider = {Decider(state.key)}
                leaving = leaving | decider if by_people else leaving - decider
            for option in (option for option in outcome.options if option.leads_to == "enabled"):
                for key in [option.state] if option.state else list(senders.get(state.key, ())):
                    following = process.states[key]
                    activities = (*outcome.then, *option.then, *following.on_enter)
                    arriving = _after(activities, leaving | _vouched(option.when), by_people)
                    known = senders.setdefault(key, set())
                    new_sender = bool(option.state) and following.uses_previous and state.key not in known
                    if new_sender:
                        known.add(state.key)
                    if new_sender or key not in present or not present[key] <= arriving:
                        present[key] = present.get(key, arriving) & arriving
                        todo.append(key)
    return present


def when_deciding(process: Process, state: State, outcome: Outcome, on_arrival: Present) -> Present:
    """What is left once the visit's own edits are allowed for, with what the outcome's condition makes sure of."""
    present = on_arrival - _fields(key for key in state.edit if not process.fields[key].required)
    for other in state.while_open.values() if present else ():
        if other.stays:
            cleared = (key for key in other.edit if not process.fields[key].required and key not in other.needs_fields)
            present &= _after(other.then, present - _fields(cleared), True)
    return present | _vouched(outcome.when)


def _fields(keys: Iterable[str]) -> Present:
    return frozenset(InField(key) for key in keys)


def _after(activities: Iterable[Activity], present: Present, by_people: bool) -> Present:
    for activity in activities:
        if activity.type == "set_field" and activity.field:
            field = _fields([activity.field.key])
            if activity.value is None:
                present -= field
            elif not activity.field.shown_when and (by_people or activity.value != "{actor}"):
                present |= field
    return present


def _vouched(condition: Condition) -> Present:
    """Who must be there for a condition to be true."""
    clauses = [frozenset(t for test in sound_tests((clause,)) for t in _needed(test)) for clause in condition]
    return frozenset.intersection(*clauses) if clauses else frozenset()


def _needed(test: Test) -> Iterable[Target]:
    if test.name == "empty" and test.operand:
        return ()
    if isinstance(test.subject, str):
        return _fields([test.subject])
    return (target for target in targets_of(test) if target.field or test.name == "empty")
