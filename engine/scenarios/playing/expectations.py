"""Comparing what a scenario expects with what a dry run shows."""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from engine.definition.fields import Field, value_as_json
from engine.definition.fields.table import is_blank
from engine.definition.keys import fold
from engine.definition.spec.scenario import Expectation
from engine.messages import say
from engine.run.history.events import Email, Entered, Ran
from engine.run.moving.routing import offered_in_all
from engine.run.standing.waiting import is_stuck, waiting_for
from engine.run.view.hiding import hidden_fields
from engine.scenarios.playing.dry_run import DryRun, ScriptError
from engine.scenarios.playing.rights import allowed, choices, editable


class Mismatch(NamedTuple):
    setting: str
    expected: Any
    actual: Any

    def __str__(self) -> str:
        return say(
            "expected %(setting)s %(expected)s, but it is %(actual)s",
            setting=self.setting,
            expected=_shown(self.expected),
            actual=_shown(self.actual),
        )


def _shown(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key}: {_shown(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_shown, value))}]"
    return "null" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _due(run: DryRun, due: datetime | None) -> str | None:
    """As the process's clocks show it, in full only where that would be another moment."""
    if due is None:
        return None
    local = due.astimezone(run.process.calendar.zone)
    plain = local.strftime("%Y-%m-%d %H:%M")
    return plain if run.moment(plain) == due else local.isoformat()


def _sent(run: DryRun) -> dict[str, list[str]]:
    recipients: dict[str, set[str]] = {}
    for event in run.latest:
        if isinstance(event, Email):
            recipients.setdefault(event.activity, set()).update(event.to, event.addresses)
    return {key: sorted(people) for key, people in recipients.items()}


def _hidden(run: DryRun, people: Iterable[str]) -> dict[str, list[str]]:
    kept = {name: hidden_fields(run.situation, run.person(name)) for name in people}
    return {name: [key for key in run.process.fields if fold(key) in hidden] for name, hidden in kept.items()}


# These are about only the fields, activities, people or tracks that they name.
PARTIAL = ("data", "sent", "hidden", "tracks", "tracks_due")
# Each thing that can be expected, as a file would say it.
OBSERVERS: dict[str, Callable[[DryRun], Any]] = {
    "state": lambda run: run.situation.request.state,
    "active": lambda run: [visit.request.state for visit in run.situation.running()[1:]],
    "tracks": lambda run: {path: level.status for path, level in run.situation.request.levels.items()},
    "title": lambda run: run.situation.request.title,
    "reference": lambda run: run.situation.request.reference or None,
    "status": lambda run: run.situation.request.status,
    "stuck": lambda run: is_stuck(run.situation),
    "outcome": lambda run: run.situation.request.outcome,
    "qualifier": lambda run: run.situation.request.qualifier,
    "offered": lambda run: [outcome.name for outcome in offered_in_all(run.situation)],
    "waiting_for": lambda run: sorted(waiting_for(run.situation)),
    "stakeholders": lambda run: sorted(run.situation.request.stakeholders),
    "data": lambda run: {key: value_as_json(value) for key, value in run.situation.request.data.items()},
    "due": lambda run: _due(run, run.situation.request.due),
    "tracks_due": lambda run: {
        path: _due(run, level.visit.due) for path, level in run.situation.request.levels.items() if level.visit.due
    },
    "path": lambda run: [event.state for event in run.history if isinstance(event, Entered)],
    "ran": lambda run: [event.activity for event in run.latest if isinstance(event, Ran)],
    "sent": _sent,
    "hidden": lambda run: _hidden(run, run.cast),
    "allowed": allowed,
    "editable": editable,
    "choices": choices,
}


def mismatches(run: DryRun, expectation: Expectation) -> list[Mismatch]:
    found = []
    for setting in filter(expectation.model_fields_set.__contains__, OBSERVERS):
        expected, actual = getattr(expectation, setting), OBSERVERS[setting](run)
        if setting in ("data", "sent"):
            expected = expected or {}
            known = run.process.fields if setting == "data" else run.process.activities
            if unknown := next((key for key in expected if known.spelling(key) is None), None):
                no_field = say("There is no field %(key)s.", key=unknown)
                raise ScriptError(no_field if setting == "data" else say("There is no activity %(key)s.", key=unknown))
            actual = {key: actual.get(known.spelling(key), None if setting == "data" else []) for key in expected}
        if setting == "data":
            actual = {key: _named_cells(run, key, expected[key], value) for key, value in actual.items()}
        elif setting in ("tracks", "tracks_due"):
            expected, tracks = expected or {}, run.process.tracks
            if unknown := next((path for path in expected if tracks.spelling(path) is None), None):
                raise ScriptError(say("There is no track %(key)s.", key=unknown))
            actual = {path: actual.get(tracks.spelling(path)) for path in expected}
        elif setting == "hidden":
            expected = expected or {}
            if unknown := next((k for keys in expected.values() for k in keys if not run.process.fields.find(k)), None):
                raise ScriptError(say("There is no field %(key)s.", key=unknown))
            actual = _hidden(run, expected)
        if _comparable(run, setting, expected) != _comparable(run, setting, actual):
            found.append(Mismatch(setting, expected, actual))
    return found


def _comparable(run: DryRun, setting: str, value: Any) -> Any:
    match setting:
        case "stuck":
            return bool(value)
        case "title" | "reference":
            return value or None
        case "due":
            return value and run.moment(value)
        case "tracks_due":
            return {path: due and run.moment(due) for path, due in value.items()}
        case "data":
            return {key: _field_value(run, key, given) for key, given in value.items()}
        case "sent" | "hidden":
            return {key: set(map(fold, names)) for key, names in value.items()}
        case "allowed" | "editable" | "choices":
            return {fold(key): set(map(fold, items)) for key, items in (value or {}).items() if items}
        case "tracks":
            return dict(value)
        case "waiting_for" | "stakeholders" | "active":
            return set(map(fold, value or ()))
        case "offered" | "path" | "ran":
            return list(map(fold, value or ()))
    return value and fold(value)


def _named_cells(run: DryRun, key: str, expected: Any, actual: Any) -> Any:
    """Of a table's rows, only the columns that are named for each. A row too many is left whole."""
    columns = run.process.fields[run.process.fields.respell(key)].columns
    if not columns or not actual:
        return actual
    named = _field_value(run, key, expected)
    compared = zip(named, actual, strict=False)
    return [{name: row.get(columns.respell(name)) for name in names} for names, row in compared] + actual[len(named) :]


def _typed(field: Field, given: Any) -> Any:
    return field.comparable(field.convert(given))


def _field_value(run: DryRun, key: str, given: Any) -> Any:
    field = run.process.fields[run.process.fields.respell(key)]
    try:
        if table := field.as_table:
            rows = () if is_blank(given) else table.given_rows(given)
            return [{name: _typed(table.column(name), cell) for name, cell in row.items()} for row in rows]
        return _typed(field, given)
    except ValueError as error:
        raise ScriptError(say("%(field)s: %(problem)s", field=field.label, problem=str(error))) from None
