"""A setting and its value in plain words. Its type says how it reads, or else it reads as its file says it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from engine.definition.compiled import Process
from engine.definition.conditions import compile_condition, compile_field_condition
from engine.definition.fields import ANY_TEXT
from engine.definition.form.calculations import compile_calculation
from engine.definition.form.operands import Scope
from engine.definition.keys import label_from_key
from engine.definition.spec.calculation import CalculationSpec
from engine.definition.spec.declarations import Holds, declared
from engine.definition.spec.process import (
    ColumnSpec,
    FieldBound,
    FieldSpec,
    IntendedSpec,
    OptionSpec,
    ReminderSpec,
    RuleSpec,
)
from engine.definition.spec.scenario import Step, TestPerson
from engine.definition.spec.settings import Settings, as_list
from engine.definition.targets import read_target
from engine.definition.time.due_dates import DueDate, DueDateSpec
from engine.definition.time.durations import read_duration
from engine.definition.words.deadlines import due_date_words
from engine.definition.words.fields import calculation_words, operand_words, row_condition_words
from engine.definition.words.parts import (
    action_words,
    activity_label,
    condition_words,
    field_label,
    group_labels,
    intended_words,
    line_words,
    path_words,
    rule_words,
    targets_words,
)
from engine.definition.words.steps import step_words
from engine.messages import joined, list_of, say

_REQUIREMENTS = {"note": say("a note"), "qualifier": say("a qualifier")}


def _fields(process: Process, keys: Sequence[str]) -> str:
    return list_of(_REQUIREMENTS.get(key) or field_label(process, key) for key in keys)


def _activities(process: Process, keys: Sequence[str]) -> str:
    return list_of((activity_label(process, key) for key in keys), "commas")


def _action(process: Process, key: str) -> str:
    action = process.actions.find(key)
    if action is None:
        return key
    who = action_words(process, action)
    if action.own_requests:
        return say("“%(action)s” by %(who)s, even in their own requests", action=action.label, who=who)
    return say("“%(action)s” by %(who)s", action=action.label, who=who)


def _any_of(process: Process, texts: Sequence[str]) -> str:
    return targets_words(process, map(read_target, texts))


def _condition(process: Process, when: Any) -> str:
    return condition_words(process, compile_condition(when, process.fields, read_target))


def _duration(text: str) -> str:
    return read_duration(text).in_words()


def _timer(text: str) -> str:
    return {"due": say("when due"), "0": say("at once")}.get(text) or say("after %(time)s", time=_duration(text))


# Each is given a list, also by a setting that takes one value.
_WORDS: dict[Holds | None, Callable[[Process, Any], str]] = {
    Holds.FIELD: _fields,
    Holds.REQUIREMENT: _fields,
    Holds.GROUP: lambda process, keys: list_of(group_labels(process, keys)),
    Holds.ACTION: lambda process, keys: joined(" + ", (_action(process, key) for key in keys)),
    Holds.ACTIVITY: _activities,
    Holds.STATE: lambda process, keys: list_of(path_words(process, key) for key in keys),
    Holds.PATH: lambda process, paths: list_of(path_words(process, path) for path in paths),
    Holds.OPTION: lambda process, paths: list_of(path_words(process, path) for path in paths),
    Holds.IN_ORDER: lambda process, texts: line_words(process, map(read_target, texts)),
    Holds.ANY_OF: _any_of,
    Holds.NONE_OF: _any_of,
    Holds.ALL_OF: lambda process, texts: targets_words(process, map(read_target, texts), "and"),
    Holds.CONDITION: _condition,
    Holds.DURATION: lambda _, texts: list_of(map(_duration, texts)),
    Holds.TIMER: lambda _, texts: list_of(map(_timer, texts)),
}


def is_blank(value: Any) -> bool:
    return value is None or value in ("", (), {})


def value_words(process: Process, part: Settings, name: str) -> str:
    """Empty for a setting that is not set."""
    value, setting = getattr(part, name), declared(type(part))[name]
    if is_blank(value):
        return ""
    if isinstance(part, ColumnSpec) and (words := _form_words(process, part, value, setting.holds)):
        return words
    if setting.choices:
        return list_of((setting.choices[each] for each in as_list(value)), "commas")
    if setting.holds in _WORDS and isinstance(value, str | tuple):
        return _WORDS[setting.holds](process, as_list(value))
    if setting.holds is Holds.GROUP and isinstance(part, TestPerson):
        return _WORDS[setting.holds](process, value)
    return item_words(process, value)


def _form_words(process: Process, part: ColumnSpec, value: Any, holds: Holds | None) -> str:
    """For the settings of a field in which a name may be that of a column. Empty for the others."""
    if holds is Holds.COLUMNS:
        return joined("; ", (_column(process, key, column) for key, column in value.items()))
    if not isinstance(value, CalculationSpec | FieldBound) and not (
        holds is Holds.CONDITION and isinstance(value, tuple)
    ):
        return ""
    holders = (
        key for key, field in process.spec.fields.items() if any(part is each for each in field.columns.values())
    )
    table = None if isinstance(part, FieldSpec) else next(map(process.fields.get, holders), None)
    scope = Scope(process.fields, table)
    if isinstance(value, FieldBound):
        return operand_words(process, scope.named(value.field), table)
    if isinstance(value, CalculationSpec):
        return calculation_words(process, compile_calculation(value, ANY_TEXT, scope), table)
    condition = compile_field_condition(value, table.columns if table else process.fields)
    words = row_condition_words(process, condition, table)
    return say("if %(condition)s", condition=words) if value is part.required else words


def _column(process: Process, key: str, column: ColumnSpec) -> str:
    settings = (
        say("%(setting)s: %(value)s", setting=each.label, value=value_words(process, column, name))
        for name, each in declared(ColumnSpec).items()
        if name == "type" or (name != "label" and getattr(column, name) != each.default)
    )
    label = column.label or label_from_key(key)
    return say("%(column)s (%(settings)s)", column=label, settings=list_of(settings, "commas"))


def _option(process: Process, option: OptionSpec) -> str:
    words, condition = path_words(process, option.to), _condition(process, option.when)
    if option.when and option.otherwise:
        words = say("%(state)s otherwise if %(condition)s", state=words, condition=condition)
    elif option.when:
        words = say("%(state)s if %(condition)s", state=words, condition=condition)
    elif option.otherwise:
        words = say("%(state)s otherwise", state=words)
    runs = _activities(process, option.then)
    return say("%(option)s (runs %(activities)s)", option=words, activities=runs) if runs else words


def _reminder(process: Process, reminder: ReminderSpec) -> str:
    time = _duration(reminder.before_due or reminder.after or "0")
    said = {"activities": _activities(process, reminder.run) or say("nothing"), "time": time}
    if reminder.before_due:
        return say("%(activities)s %(time)s before it is due", **said)
    if reminder.every:
        return say("%(activities)s after %(time)s and every %(every)s", every=_duration(reminder.every), **said)
    return say("%(activities)s after %(time)s", **said)


def item_words(process: Process, value: Any) -> str:
    match value:
        case bool():
            return say("yes") if value else say("no")
        case OptionSpec():
            return _option(process, value)
        case ReminderSpec():
            return _reminder(process, value)
        case DueDateSpec():
            return due_date_words(process, DueDate.of(value))
        case RuleSpec():
            return rule_words(process, value)
        case IntendedSpec():
            return say("%(finding)s: “%(why)s”", finding=intended_words(process, value), why=value.why)
        case Step():
            return step_words(process, value)
        case Settings():
            return plain_words(value)
        case tuple():
            between = "; " if any(isinstance(item, Settings) for item in value) else ", "
            return joined(between, (item_words(process, item) for item in value))
        case Mapping():
            named = (getattr(item, "label", "") or f"{key} {plain_words(item)}" for key, item in value.items())
            return joined(", ", named)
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
    return say("blank") if value is None else str(value)
