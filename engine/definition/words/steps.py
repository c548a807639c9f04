"""A scenario's steps as sentences."""

from collections.abc import Mapping
from typing import Any

from engine.definition.compiled import Process
from engine.definition.keys import label_from_key
from engine.definition.spec.scenario import ADMIN, REQUESTER, Step
from engine.definition.time.durations import read_duration
from engine.definition.words.parts import field_label, group_labels, outcome_label, path_words, state_label
from engine.messages import list_of

EXPECTATION_WORDS = {
    "state": "state",
    "status": "status",
    "stuck": "stuck",
    "outcome": "last outcome",
    "qualifier": "last qualifier",
    "offered": "outcomes offered",
    "waiting_for": "waiting for",
    "stakeholders": "stakeholders",
    "data": "data",
    "due": "due",
    "path": "path",
    "ran": "activities run",
    "sent": "emails sent",
}


def _data_words(process: Process, data: Mapping[str, Any]) -> str:
    return list_of(_entry_words(process, data))


def _entry_words(process: Process, data: Mapping[str, Any]) -> list[str]:
    return [f"{field_label(process, key)} {_value_words(process, key, value)}" for key, value in data.items()]


def _value_words(process: Process, key: str, value: Any) -> str:
    field, text = process.fields.find(key), _listed(value)
    if not (field and text):
        return text or "blank"
    if field.type == "boolean":
        return {"true": "Yes", "false": "No"}.get(text.lower(), text)
    return text if field.type in ("number", "date", "choice") else f"“{text}”"


def _activity_label(process: Process, key: str) -> str:
    activity = process.activities.find(key)
    return activity.label if activity else label_from_key(key)


def _listed(value: Any) -> str:
    return ", ".join(value) if isinstance(value, list | tuple) else "" if value is None else str(value)


def observation_words(process: Process, setting: str, value: Any) -> str:
    """One thing that is expected, or was seen."""
    if setting == "stuck":
        return "yes" if value else "no"
    if not value:
        return "nobody" if setting in ("waiting_for", "stakeholders") else "none"
    match setting:
        case "state":
            return state_label(process, value)
        case "outcome":
            return outcome_label(process, None, value)
        case "qualifier":
            return process.library.label("qualifier", value)
        case "offered":
            return ", ".join(outcome_label(process, None, key) for key in value)
        case "path":
            return " → ".join(state_label(process, key) for key in value)
        case "ran":
            return ", ".join(_activity_label(process, key) for key in value)
        case "data":
            return _data_words(process, value)
        case "sent":
            return "; ".join(f"“{_activity_label(process, k)}” to {_listed(to) or 'nobody'}" for k, to in value.items())
    return _listed(value)


def refusal_words(code: str) -> str:
    return code.replace("_", " ")


def step_words(process: Process, step: Step) -> str:
    refused = f", and is refused ({refusal_words(step.refused)})" if step.refused else ""
    if step.start is not None:
        where = f" in {state_label(process, step.start.state)}" if step.start.state else ""
        data = f" with {_data_words(process, step.start.data)}" if step.start.data else ""
        return f"{step.actor or REQUESTER} starts a request{where}{data}{refused}"
    if step.decide is not None:
        qualifier = f" ({process.library.label('qualifier', step.qualifier)})" if step.qualifier else ""
        to = f" → {path_words(process, step.next)}" if step.next else ""
        given = [*_entry_words(process, step.data), *["a note"] * bool(step.note)]
        data = f" with {list_of(given)}" if given else ""
        return (
            f"{step.actor or ADMIN} chooses {outcome_label(process, None, step.decide)}{qualifier}{to}{data}{refused}"
        )
    if step.edit is not None:
        return f"{step.actor or ADMIN} sets {_data_words(process, step.edit) or 'nothing'}{refused}"
    if step.wait is not None:
        return f"Wait {read_duration(step.wait).in_words()}"
    if step.away is not None:
        return "; ".join(f"{to} stands in for {who}" if to else f"{who} is back" for who, to in step.away.items())
    if step.expect is not None:
        named = (name for name in EXPECTATION_WORDS if name in step.expect.model_fields_set)
        parts = (f"{EXPECTATION_WORDS[n]}: {observation_words(process, n, getattr(step.expect, n))}" for n in named)
        return f"Expect {'; '.join(parts) or 'nothing'}"
    verb, changes = ("join", step.join) if step.join is not None else ("leave", step.leave or {})
    alike: dict[str, list[str]] = {}
    for who, keys in changes.items():
        alike.setdefault(list_of(group_labels(process, keys)), []).append(who)
    return "; ".join(f"{list_of(who)} {verb}{'s' * (len(who) == 1)} {groups}" for groups, who in alike.items())
