"""How a form and the rows within it give back settings."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar, cast

import wtforms
from wtforms import Field, FormField, HiddenField

from engine.definition.editing.workbench import Workbench
from studio.editor.forms.offers import Offers
from studio.editor.forms.reference import Reference
from studio.inputs.picker import Picker
from studio.inputs.rows import Rows
from studio.inputs.value import ValueInput


def listed(value: Any) -> list[Any]:
    """A file may give one item where a list is expected."""
    return [] if value is None else list(value) if isinstance(value, list | tuple) else [value]


class SettingsForm(wtforms.Form):
    """A whole form, or one of its rows."""

    # Fields that count only while another field has one of some values.
    SHOWN_WHEN: ClassVar[dict[str, tuple[str, tuple[str, ...]]]] = {}

    # Changing one of these draws the form again, since what follows depends on it.
    STEERING: ClassVar[tuple[str, ...]] = ()
    # Settings that have no place of their own in the form, and come last.
    FURTHER: ClassVar[tuple[str, ...]] = ()

    def prepare(self, offers: Offers) -> None:
        """Once filled, and again after a command."""
        for name, (by, _) in self.SHOWN_WHEN.items():
            vars(self[name]).update(shown_when=(self[by].name, self.shown_for(name)), is_shown=self.is_shown(name))
        for field in self:
            vars(field)["steers"] = field.short_name in self.STEERING
            if isinstance(field, Reference):
                field.fill(offers)
        for field in self:
            if isinstance(field, Rows | FormField):
                within = vars(field)["offers"] = self.offers_within(field.short_name, offers)
                for form in _forms_in(field):
                    form.prepare(within)

    def offers_within(self, name: str, offers: Offers) -> Offers:
        """For the rows, or the inner form, of this name."""
        return offers

    def after_choosing(self, name: str) -> None:
        """The person has just changed the input of this name, on which others depend."""

    def shown_for(self, name: str) -> tuple[str, ...]:
        return self.SHOWN_WHEN[name][1]

    def is_shown(self, name: str) -> bool:
        return name not in self.SHOWN_WHEN or self[self.SHOWN_WHEN[name][0]].data in self.shown_for(name)

    def is_read(self, name: str) -> bool:
        """Whether saving reads this input."""
        return name in self._fields and self.is_shown(name)

    def validate(self, extra_validators: Any = None) -> bool:
        """What is not read cannot be wrong."""
        for field in self:
            if self.is_read(field.short_name):
                field.validate(self)
        return not self.errors

    def all_forms(self) -> Iterator["SettingsForm"]:
        yield self
        for form in (form for field in self for form in _forms_in(field)):
            yield from form.all_forms()

    def all_fields(self) -> Iterator[Field]:
        return (field for form in self.all_forms() for field in form)

    def settings_of(self, names: Iterable[str], bench: Workbench) -> dict[str, Any]:
        """Blank ones and those that are hidden are left out."""
        fields = (self[name] for name in names if self.is_read(name))
        values = ((field.short_name, setting_of(field, bench)) for field in fields)
        return {name: value for name, value in values if value not in (None, "", [], {})}

    def setting(self, bench: Workbench) -> Any:
        return self.settings_of(self._fields, bench)

    def input_at(self, path: Sequence[str | int], bench: Workbench) -> str | None:
        """The name of the input that gave the setting at this path, or of one in the same row."""
        field = self._fields.get(str(path[0])) if path else None
        if isinstance(field, FormField):
            return cast(SettingsForm, field.form).input_at(path[1:], bench)
        if not isinstance(field, Rows):
            return None if field is None or field.type == "HiddenField" else str(field.name)
        rows = [row for row in field.forms if row.setting(bench)]
        if len(path) < 2 or not isinstance(path[1], int) or path[1] >= len(rows):
            return None
        first = next(each for each in rows[path[1]] if each.type != "HiddenField" and each.short_name != "join")
        return str(rows[path[1]].input_at(path[2:], bench) or first.name)


def _forms_in(field: Field) -> list[Any]:
    return field.forms if isinstance(field, Rows) else [field.form] if isinstance(field, FormField) else []


def setting_of(field: Any, bench: Workbench) -> Any:
    if hasattr(field, "setting"):
        return field.setting(bench)
    if isinstance(field, Rows):
        return [setting for row in field.forms if (setting := row.setting(bench))]
    return field.value() if isinstance(field, ValueInput) else field.one if isinstance(field, Picker) else field.data


class Row(SettingsForm):
    # Sent even when all else in the row is blank, so that the row is not lost.
    row = HiddenField(default="1")
    IS_ONE_LINE = False  # with its inputs side by side, and their labels hidden

    def setting(self, bench: Workbench) -> Any:
        return self.settings_of((field.short_name for field in self if field.type != "HiddenField"), bench)
