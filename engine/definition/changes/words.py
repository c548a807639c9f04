"""A setting and its value in plain words. One that has no words of its own here reads as its file says it."""

from collections.abc import Callable, Mapping
from typing import Any

from engine.definition.compiled import Process
from engine.definition.conditions import compile_condition
from engine.definition.keys import label_from_key
from engine.definition.spec.process import (
    ActionSpec,
    ActivitySpec,
    FieldSpec,
    IntendedSpec,
    OptionSpec,
    OutcomeSpec,
    ProcessSpec,
    ReminderSpec,
    RuleSpec,
    StateSpec,
)
from engine.definition.spec.scenario import Step, TestPerson
from engine.definition.spec.settings import Settings
from engine.definition.targets import read_target
from engine.definition.time.durations import read_duration
from engine.definition.words.parts import (
    action_words,
    condition_words,
    field_label,
    group_labels,
    intended_words,
    path_words,
    rule_words,
    targets_words,
)
from engine.definition.words.steps import step_words
from engine.messages import list_of

_HEADINGS = {
    "label": "Name",
    "child_disabled": "Disabled",
    "by": "Decided by",
    "not_by": "Never by",
    "also_by": "Also decided alone by",
    "count": "People needed",
    "own_requests": "People may decide their own requests",
    "visible_to": "Also visible to",
    "edit": "May change",
    "on_enter": "On arrival",
    "when": "Offered only if",
    "optional": "Nobody is waited for",
    "after": "Taken by the clock",
    "require": "Requires",
    "next": "Leads to",
    "ends": "Ends as",
    "then": "Afterwards",
    "at_start": "Asked at the start",
    "min": "At least",
    "max": "At most",
    "url": "Address",
    "timezone": "Time zone",
    "country": "Public holidays",
    "workdays": "Working days",
    "hours": "Working hours",
    "closed": "Also closed on",
    "everywhere": "Outcomes everywhere",
    "scenarios": "Tests",
    "intended": "Accepted findings",
}


def heading(name: str) -> str:
    return _HEADINGS.get(name) or label_from_key(name)


def _any_of(process: Process, texts: tuple[str, ...]) -> str:
    return targets_words(process, map(read_target, texts))


def _all_of(process: Process, texts: tuple[str, ...]) -> str:
    return targets_words(process, map(read_target, texts), "and")


def _fields(process: Process, keys: tuple[str, ...]) -> str:
    return list_of({"note": "a note", "qualifier": "a qualifier"}.get(k) or field_label(process, k) for k in keys)


def _activities(process: Process, keys: tuple[str, ...]) -> str:
    return ", ".join(found.label if (found := process.activities.find(key)) else key for key in keys)


def _action(process: Process, key: str) -> str:
    action = process.actions.find(key)
    if action is None:
        return key
    own = ", even in their own requests" if action.own_requests else ""
    return f"“{action.label}” by {action_words(process, action)}{own}"


def _condition(process: Process, when: Any) -> str:
    return condition_words(process, compile_condition(when, process.fields, read_target))


def _duration(text: str) -> str:
    return read_duration(text).in_words()


# In these parts, a setting's name says what it holds.
_WORDED = (ProcessSpec, StateSpec, OutcomeSpec, ActionSpec, ActivitySpec, FieldSpec, TestPerson)
_WORDS: dict[str, Callable[[Process, Any], str]] = {
    **dict.fromkeys(("by", "also_by", "not_by", "started_by"), _any_of),
    **dict.fromkeys(("to", "visible_to"), _all_of),
    **dict.fromkeys(("edit", "require"), _fields),
    **dict.fromkeys(("on_enter", "then"), _activities),
    "field": field_label,
    "when": _condition,
    "needs": lambda process, keys: " + ".join(_action(process, key) for key in keys),
    "groups": lambda process, keys: list_of(group_labels(process, keys)),
    "due_in": lambda _, text: _duration(text),
    "after": lambda _, text: {"due": "when due", "0": "at once"}.get(text) or f"after {_duration(text)}",
    "type": lambda _, text: text.replace("_", " "),
}


def is_blank(value: Any) -> bool:
    return value is None or value in ("", (), {})


def value_words(process: Process, part: Settings, name: str) -> str:
    """Empty for a setting that is not set."""
    value = getattr(part, name)
    if is_blank(value):
        return ""
    return _WORDS[name](process, value) if name in _WORDS and isinstance(part, _WORDED) else item_words(process, value)


def item_words(process: Process, value: Any) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case OptionSpec():
            when = f"if {_condition(process, value.when)}" if value.when else ""
            runs = f"(runs {_activities(process, value.then)})" if value.then else ""
            return " ".join(filter(None, (path_words(process, value.to), "otherwise" * value.otherwise, when, runs)))
        case ReminderSpec():
            every = f" and every {_duration(value.every)}" if value.every else ""
            return f"{_activities(process, value.run) or 'nothing'} after {_duration(value.after)}{every}"
        case RuleSpec():
            return rule_words(process, value)
        case IntendedSpec():
            return f"{intended_words(process, value)}: “{value.why}”"
        case Step():
            return step_words(process, value)
        case Settings():
            return plain_words(value)
        case tuple():
            between = "; " if any(isinstance(item, Settings) for item in value) else ", "
            return between.join(item_words(process, item) for item in value)
        case Mapping():
            return ", ".join(getattr(item, "label", "") or f"{key} {plain_words(item)}" for key, item in value.items())
    return str(value)


def plain_words(value: Any) -> str:
    """With keys and every setting, which tells apart two values that otherwise read alike."""
    match value:
        case Settings():
            return ", ".join(f"{name}: {plain_words(each)}" for name, each in value.plain().items())
        case Mapping():
            return "{" + ", ".join(f"{name}: {plain_words(each)}" for name, each in value.items()) + "}"
        case tuple() | list():
            return "[" + "; ".join(map(plain_words, value)) + "]"
    return "blank" if value is None else str(value)
