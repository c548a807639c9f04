"""The options and the qualifiers of an outcome, as rows."""

import json
from functools import cached_property
from typing import Any

from werkzeug.exceptions import BadRequest
from wtforms import FormField, HiddenField, StringField
from wtforms.utils import unset_value
from wtforms.widgets import HiddenInput

from engine.definition.editing.workbench import EditError, Workbench
from engine.definition.spec.library import Library
from engine.definition.spec.process import OptionSpec, QualifierSpec, option_from_path
from engine.definition.spec.settings import MAX_LABEL_LENGTH
from engine.messages import say
from studio.editor.forms.conditions import condition_rows
from studio.editor.forms.declared import as_declared, editing
from studio.editor.forms.reference import Reference
from studio.editor.forms.settings import Row, listed
from studio.inputs.rows import Rows

MOST_OPEN_CONDITIONS = 6


@editing(OptionSpec)
class OptionRow(Row):
    to = as_declared(source="destinations", creates="state", placeholder=say("Choose a state, or type a new one"))
    when = as_declared()
    otherwise = as_declared()
    then = as_declared()
    tests_seen = HiddenField()  # how many tests all the options had when this row was drawn

    @property
    def tests(self) -> int:
        return sum(bool(row.subject.one) for row in self.when.forms)

    def setting(self, bench: Workbench) -> Any:
        settings = super().setting(bench)
        if "to" not in settings and any(settings.values()):
            raise EditError(say("Choose the next state, or remove this option."), self.to.name)
        return settings if "to" in settings else None


class ShutOption(Row):
    """One of many options with conditions: a line of words, until it is opened. Its settings ride along."""

    option = StringField(widget=HiddenInput())

    @cached_property
    def spec(self) -> OptionSpec:
        try:
            return OptionSpec.model_validate(json.loads(self.option.data or ""))
        except (ValueError, RecursionError):
            raise BadRequest(say("This form did not arrive as it was drawn. Reload the page.")) from None

    @property
    def tests(self) -> int:
        return sum(len(tests) for clause in self.spec.when for tests in clause.values())

    def setting(self, bench: Workbench) -> Any:
        return self.spec.plain()

    def input_at(self, path: Any, bench: Workbench) -> None:
        """It has none beside which a complaint could stand."""


class Options(Rows):
    def __init__(self, label: str = "", **more: Any) -> None:
        super().__init__(OptionRow, label, adds=say("Add option"), removes=say("Remove this option"), **more)

    @property
    def open_rows(self) -> list[OptionRow]:
        return [row for row in self.forms if isinstance(row, OptionRow)]

    def _add_entry(self, formdata: Any = None, data: Any = unset_value, index: int | None = None) -> Any:
        is_shut = f"{self.name}-{index}-option" in formdata if formdata else bool(data) and "option" in data
        usual: Any = self.unbound_field
        shut: Any = FormField(ShutOption)
        self.unbound_field = shut if is_shut else usual
        entry = super()._add_entry(formdata, data, index)  # type: ignore[misc]
        self.unbound_field = usual
        return entry

    def open(self, name: str) -> None:
        tests = sum(row.tests for row in self.forms)
        for position, entry in enumerate(self.entries):
            if entry.name == name and isinstance(entry.form, ShutOption):
                self._add_entry(None, entry.form.spec.plain() | {"tests_seen": str(tests)}, int(entry.short_name))
                opened = self.entries.pop()
                self.entries[position] = opened
                return

    def blank(self) -> Any:
        entry = super().blank()
        self.follow_conditions([entry.form])
        return entry

    def follow_conditions(self, rows: list[OptionRow]) -> None:
        """Beside a new condition, a plain option is for all other cases. The owner may untick that afterwards."""
        tests = sum(row.tests for row in self.forms)
        for row in rows:
            seen = row.tests_seen.data or ""
            if tests > (int(seen[:9]) if seen.isdecimal() else 0):
                row.otherwise.data = not row.tests
            row.tests_seen.data = str(tests)


def option_rows(stored: Any) -> list[dict[str, Any]]:
    options = list(map(option_from_path, listed(stored)))
    tests = sum(1 for option in options for _ in condition_rows(option.get("when")))
    are_many = sum("when" in option for option in options) > MOST_OPEN_CONDITIONS
    return [
        {"option": json.dumps(option)} if are_many and "when" in option else option | {"tests_seen": str(tests)}
        for option in options
    ]


@editing(QualifierSpec)
class QualifierRow(Row):
    key = Reference(say("Qualifier"), "qualifiers", creates="qualifier", placeholder=say("Choose or type"))
    child_disabled = as_declared(label=say("Disabled here"))
    label = as_declared(label=say("Name here"), longest=MAX_LABEL_LENGTH)
    description = as_declared(label=say("Description here"))


class Qualifiers(Rows):
    def __init__(self, label: str = "", **more: Any) -> None:
        super().__init__(QualifierRow, label, adds=say("Add qualifier"), removes=say("Remove this qualifier"), **more)
        self.inherited: tuple[str, ...] = ()
        self.own: tuple[str, ...] = ()

    def setting(self, bench: Workbench) -> dict[str, Any]:
        contexts: dict[str, Any] = {}
        for row in self.forms:
            settings = row.setting(bench)
            if row.key.one and settings["key"] in contexts:
                raise EditError(say("A row above has this qualifier already. Keep one of the two."), row.key.name)
            if key := settings.pop("key", None):
                contexts[key] = settings
            elif any(settings.values()):
                raise EditError(say("Choose the qualifier, or remove this row."), row.key.name)
        for key, context in contexts.items():
            typed, is_added = context.pop("description", ""), key not in (*self.inherited, *self.own)
            # A row that is being added has not shown the library's description, so its blank does not replace it.
            if typed != bench.before.library.item("qualifier", key).description and (typed or not is_added):
                context["description"] = typed
        # Inherited ones that stand first, untouched and in the library's order, need no context.
        remaining = iter(self.inherited)
        for key in list(contexts):
            if any(contexts[key].values()) or "description" in contexts[key] or key not in remaining:
                break
            del contexts[key]
        return contexts


def qualifier_rows(library: Library, key: str, stored: Any) -> list[dict[str, Any]]:
    contexts = stored if isinstance(stored, dict) else {name: {} for name in listed(stored)}
    untouched: dict[str, Any] = {name: {} for name in library.item("outcome", key).children if name not in contexts}
    return [
        {"key": name, "description": library.item("qualifier", name).description, **each}
        for name, each in (untouched | contexts).items()
    ]
