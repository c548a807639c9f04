"""The form of one of a request's fields."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from engine.definition.design import Design
from engine.definition.editing.workbench import Workbench, new_field_key
from engine.definition.form.calculations import Calculation
from engine.definition.keys import KeyMap
from engine.definition.spec.places import Place
from engine.definition.spec.process import FieldSpec
from engine.definition.words.parts import condition_words
from engine.messages import say
from studio.editor.forms.declared import as_declared, editing
from studio.editor.forms.offers import Offers
from studio.editor.forms.part import PartForm
from studio.editor.parts.field.column import ColumnRow
from studio.editor.parts.field.inputs import FieldInputs, types_with
from studio.editor.parts.field.menus import ConditionOffers, FieldCondition, FieldOffers
from studio.inputs.rows import Rows


@editing(FieldSpec)
class FieldForm(FieldInputs, PartForm):
    type = as_declared()
    columns = Rows(ColumnRow, say("Columns"), adds=say("Add a column"), removes=say("Remove this column"))
    at_start = as_declared(say("If not, let a state or an outcome change it."))
    shown_when = FieldCondition(say("Shown only if"))
    visible_to = as_declared(
        say(
            "Nobody else does, not even the requester or an admin. Earlier requests follow this once they are migrated."
        ),
        label=say("Who sees it"),
        placeholder=say("Everyone who sees the request"),
    )

    SHOWN_WHEN = FieldInputs.SHOWN_WHEN | {"columns": types_with("columns")}

    def shown(self, stored: dict[str, Any]) -> dict[str, Any]:
        inputs = self.inputs_for(super().shown(stored))
        inputs["columns"] = [ColumnRow.shown(*each) for each in stored.get("columns", {}).items()]
        return inputs

    def prepare(self, offers: Offers) -> None:
        columns = {}
        for row in self.columns.forms:
            if row.label.data and (not row.key.data or row.key.data in columns):
                # With a field's key, it would take that field's place in the other columns' settings.
                taken = [*offers.process.fields, *(each.key.data for each in self.columns.forms if each.key.data)]
                row.key.data = new_field_key(row.label.data, taken)
            row.stored = self.stored.get("columns", {}).get(row.key.data, {})
            if row.key.data:
                computed = Calculation(kind) if (kind := row.computed.form.kind.data) else None
                columns[row.key.data] = replace(row.as_field(row.key.data), computed=computed)
        own = replace(self.as_field(self.place.key), columns=KeyMap(columns))
        self.prepare_as(FieldOffers(offers, own))

    def offers_within(self, name: str, offers: Offers) -> Offers:
        assert isinstance(offers, FieldOffers)
        if name == self.shown_when.short_name:
            return ConditionOffers(offers, offers.others(worked_out_from=True))
        return super().offers_within(name, offers)

    def validate(self, extra_validators: Any = None) -> bool:
        """Each column too keeps what was not touched."""
        drawn = {row.key.data: row for row in self.drawn.columns.forms} if self.drawn else {}
        for row in self.columns.forms:
            row.drawn = drawn.get(row.key.data, ())
        return super().validate(extra_validators)

    def settings_of(self, names: Iterable[str], bench: Workbench) -> dict[str, Any]:
        settings = super().settings_of(names, bench)
        if self.is_read("columns"):
            settings["columns"] = {row.key.data: row.setting(bench) for row in self.columns.forms}
        return settings

    def input_at(self, path: Sequence[str | int], bench: Workbench) -> str | None:
        for row in self.columns.forms:
            if tuple(path[:2]) == ("columns", row.key.data):
                return str(row.input_at(path[2:], bench) or row.label.name)
        return super().input_at(path, bench)

    def read_back(self, design: Design, place: Place) -> dict[str, str]:
        process, field = design.process, design.process.fields[place.key]
        condition = field.shown_when and condition_words(process, field.shown_when)
        said = self.sentences(process, field)
        said[self.shown_when.name] = say("Shown only if %(condition)s.", condition=condition) if condition else ""
        for row in self.columns.forms:
            if column := field.columns.get(row.key.data):
                said |= row.sentences(process, column, field)
        return said
