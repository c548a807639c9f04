"""A scenario's steps as sentences."""

from collections.abc import Mapping
from typing import Any

from engine.definition.compiled import Process
from engine.definition.fields import Field
from engine.definition.paths import key_of, track_of
from engine.definition.spec.declarations import declared
from engine.definition.spec.scenario import ADMIN, REQUESTER, Expectation, Step
from engine.definition.time.durations import read_duration
from engine.definition.words.parts import (
    NOBODY_WORDS,
    TRACK_STATUS_WORDS,
    activity_label,
    field_label,
    full_path_words,
    group_labels,
    in_track_words,
    outcome_label,
    path_words,
    state_label,
    status_words,
    track_label,
)
from engine.messages import joined, list_of, say, say_count, say_in

_MOST_ROWS = 10
EXPECTATION_WORDS = {name: setting.label for name, setting in declared(Expectation).items()}
_REFUSALS = {
    "stale": say_in("refusal", "the request has changed"),
    "not_offered": say_in("refusal", "not offered"),
    "not_allowed": say_in("refusal", "not allowed"),
    "read_only": say_in("refusal", "may not be changed"),
    "invalid_value": say_in("refusal", "invalid value"),
    "missing_value": say_in("refusal", "missing value"),
    "no_route": say_in("refusal", "no next state fits"),
    "bad_choice": say_in("refusal", "not one of the choices"),
    "choice_needed": say_in("refusal", "a choice is missing"),
    "automatic_loop": say_in("refusal", "automatic steps without end"),
}


def _entry_words(process: Process, data: Mapping[str, Any]) -> list[str]:
    return [joined(" ", (field_label(process, key), _value_words(process, key, value))) for key, value in data.items()]


def _value_words(process: Process, key: str, value: Any) -> str:
    return _given_words(process.fields.find(key), value)


def _given_words(field: Field | None, value: Any) -> str:
    if isinstance(value, list | tuple) and any(isinstance(row, Mapping) for row in value):
        rows = [_row_words(field, row) if isinstance(row, Mapping) else row for row in value[:_MOST_ROWS]]
        return list_of([*rows, *[""] * (len(value) - len(rows))], "commas", most=_MOST_ROWS)
    text = _listed(value)
    return field.given_words(text) if field and text else text or say("blank")


def _row_words(table: Field | None, row: Mapping[str, Any]) -> str:
    cells = ((table.columns.find(name) if table else None, name, cell) for name, cell in row.items())
    words = (
        joined(" ", (column.label if column else name, _given_words(column, cell))) for column, name, cell in cells
    )
    return say("(%(cells)s)", cells=list_of(words, "commas"))


def _listed(value: Any) -> str:
    return list_of(value, "commas") if isinstance(value, list | tuple) else "" if value is None else str(value)


def observation_words(process: Process, setting: str, value: Any) -> str:
    """One thing that is expected, or was seen."""
    if setting == "stuck":
        return say("yes") if value else say("no")
    if not value:
        return NOBODY_WORDS if setting in ("waiting_for", "stakeholders", "allowed") else say("none")
    match setting:
        case "state":
            return state_label(process, value)
        case "active":
            return list_of((full_path_words(process, path) for path in value), "commas")
        case "tracks":
            return list_of((_track_words(process, *each) for each in value.items()), "commas")
        case "tracks_due":
            tracks = {path: in_track_words(process, track_of(path), track_label(process, path)) for path in value}
            return list_of((joined(": ", (tracks[path], due or say("none"))) for path, due in value.items()), "commas")
        case "status":
            return status_words(value)
        case "outcome":
            return outcome_label(process, None, value)
        case "qualifier":
            return process.library.label("qualifier", value)
        case "offered":
            return list_of((_outcome_words(process, key) for key in value), "commas")
        case "path":
            return " → ".join(full_path_words(process, key) for key in value)
        case "ran":
            return list_of((activity_label(process, key) for key in value), "commas")
        case "data":
            return list_of(_entry_words(process, value))
        case "hidden":
            kept = ((who, list_of(field_label(process, key) for key in keys)) for who, keys in value.items())
            return joined("; ", (_hidden_words(*each) for each in kept))
        case "sent":
            mails = ((activity_label(process, key), _listed(to) or NOBODY_WORDS) for key, to in value.items())
            return joined("; ", (say("“%(mail)s” to %(people)s", mail=mail, people=to) for mail, to in mails))
        case "allowed" | "editable" | "choices":
            words = {"editable": field_label, "choices": path_words}.get(setting, lambda _, name: name)
            lists = {key: list_of(words(process, each) for each in items) for key, items in value.items()}
            return joined("; ", (_for_outcome(_outcome_words(process, key), lists[key]) for key in lists))
    return _listed(value)


def _outcome_words(process: Process, name: str) -> str:
    """By the label that its level's states give it, if they agree."""
    level = process.tracks.respell(track_of(name))
    found = (state.outcomes.find(key_of(name)) for state in process.states.values() if state.track == level)
    labels = {outcome.label for outcome in found if outcome}
    label = labels.pop() if len(labels) == 1 else outcome_label(process, None, name)
    return in_track_words(process, track_of(name), label)


def _track_words(process: Process, path: str, status: str | None) -> str:
    track = in_track_words(process, track_of(path), track_label(process, path))
    if status is None:
        return say("%(track)s is not running", track=track)
    return say("%(track)s is %(status)s", track=track, status=TRACK_STATUS_WORDS[status])


def _for_outcome(outcome: str, items: str) -> str:
    return say("%(outcome)s: %(items)s", outcome=outcome, items=items or say("none"))


def _hidden_words(person: str, fields: str) -> str:
    if fields:
        return say("%(fields)s from %(person)s", fields=fields, person=person)
    return say("none from %(person)s", person=person)


def refusal_words(code: str) -> str:
    return _REFUSALS[code]


def step_words(process: Process, step: Step) -> str:
    words = _deed_words(process, step)
    if step.refused:
        return say("%(step)s, and is refused (%(refusal)s)", step=words, refusal=refusal_words(step.refused))
    return words


def _deed_words(process: Process, step: Step) -> str:
    if step.start is not None:
        state = step.start.state and state_label(process, step.start.state)
        return _start_words(step.actor or REQUESTER, state, list_of(_entry_words(process, step.start.data)))
    if step.decide is not None:
        return _decision_words(process, step, _outcome_words(process, step.decide))
    if step.edit is not None:
        data = list_of(_entry_words(process, step.edit)) or say("nothing")
        return say("%(person)s sets %(data)s", person=step.actor or ADMIN, data=data)
    if step.wait is not None:
        return say("Wait %(duration)s", duration=read_duration(step.wait).in_words())
    if step.away is not None:
        return joined("; ", (_absence_words(*absence) for absence in step.away.items()))
    if step.expect is not None:
        parts = (
            joined(": ", (words, observation_words(process, name, getattr(step.expect, name))))
            for name, words in EXPECTATION_WORDS.items()
            if name in step.expect.model_fields_set
        )
        return say("Expect %(expectations)s", expectations=joined("; ", parts) or say("nothing"))
    alike: dict[str, list[str]] = {}
    for who, keys in (step.join or step.leave or {}).items():
        alike.setdefault(list_of(group_labels(process, keys)), []).append(who)
    return joined("; ", (_membership_words(who, groups, step.join is not None) for groups, who in alike.items()))


def _start_words(person: str, state: str | None, data: str) -> str:
    if state and data:
        return say("%(person)s starts a request in %(state)s with %(data)s", person=person, state=state, data=data)
    if state:
        return say("%(person)s starts a request in %(state)s", person=person, state=state)
    if data:
        return say("%(person)s starts a request with %(data)s", person=person, data=data)
    return say("%(person)s starts a request", person=person)


def _decision_words(process: Process, step: Step, outcome: str) -> str:
    qualifier = f" ({process.library.label('qualifier', step.qualifier)})" if step.qualifier else ""
    choice = joined(" → ", (outcome + qualifier, step.next and path_words(process, step.next)))
    person = step.actor or ADMIN
    if given := list_of([*_entry_words(process, step.data), *[say("a note")] * bool(step.note)]):
        return say("%(person)s chooses %(outcome)s with %(data)s", person=person, outcome=choice, data=given)
    return say("%(person)s chooses %(outcome)s", person=person, outcome=choice)


def _absence_words(person: str, stand_in: str | None) -> str:
    if stand_in:
        return say("%(stand_in)s stands in for %(person)s", stand_in=stand_in, person=person)
    return say("%(person)s is back", person=person)


def _membership_words(people: list[str], groups: str, joining: bool) -> str:
    parts = {"people": list_of(people), "groups": groups}
    if joining:
        return say_count("%(people)s joins %(groups)s", "%(people)s join %(groups)s", len(people), **parts)
    return say_count("%(people)s leaves %(groups)s", "%(people)s leave %(groups)s", len(people), **parts)
