"""The inputs that a field and a table's column have in common."""

from collections.abc import Iterable
from typing import Any

from flask import url_for
from wtforms import BooleanField, FormField, TextAreaField

from engine.definition.compiled import Process
from engine.definition.editing.workbench import Workbench
from engine.definition.fields import ANY_TEXT, FIELD_TYPES, Field, field_class
from engine.definition.fields.number import MAX_DECIMALS
from engine.definition.form.operands import Operand
from engine.definition.keys import fold
from engine.definition.spec.process import ColumnSpec
from engine.definition.words.fields import calculation_words, row_condition_words
from engine.messages import say, say_number
from studio.editor.forms.declared import as_declared, editing
from studio.editor.forms.offers import Offers
from studio.editor.forms.part import KeepingForm
from studio.editor.parts.field.calculation import CalculationForm
from studio.editor.parts.field.menus import ConditionOffers, FieldCondition, FieldOffers, SelectMenu
from studio.inputs.text import name_field
from studio.inputs.value import ValueInput

_WORD = "@"  # before `today` or `requester` in a menu, since no key starts with it
_SOURCES = {"min": "min_from", "max": "max_from", "default": "default_from"}
_COUNTS = {
    "rows": (say("Fewest rows"), say("Most rows")),
    "values": (say("Fewest values"), say("Most values")),
}


class Lines(TextAreaField):
    """Each line has a limit of its own, so the whole needs none."""

    @property
    def lines(self) -> list[str]:
        return list(dict.fromkeys(filter(None, map(str.strip, (self.data or "").split("\n")))))

    def setting(self, _bench: Workbench) -> list[str]:
        return self.lines


def types_with(setting: str) -> tuple[str, tuple[str, ...]]:
    return "type", tuple(name for name in FIELD_TYPES if setting in field_class(name, True).settings)


@editing(ColumnSpec)
class FieldInputs(KeepingForm):
    label = name_field(placeholder=say("Amount"))
    type = as_declared()
    choices = Lines(say("Choices"), description=say("One a line."), render_kw={"rows": 4})
    multiple = as_declared(label=say("Several can be chosen"))
    url = as_declared(
        say("{value} stands for what is typed. Without it, people type a whole address."),
        placeholder="https://example.org/records/{value}",
    )
    unit = as_declared()
    decimals = SelectMenu(say("Decimals"))
    required = BooleanField(say("Required"))
    required_when = FieldCondition(say("Required only if"))
    computed = FormField(CalculationForm)
    min_from = SelectMenu(say("Lower limit"))
    min = ValueInput(say("At least"))
    max_from = SelectMenu(say("Upper limit"))
    max = ValueInput(say("At most"))
    default_from = SelectMenu(say("Filled in beforehand with"))
    default = ValueInput(say("Default"))
    section = as_declared(say("A heading above it. Neighbours with the same one stand together."))
    help = as_declared(say("A line below the field."))

    STEERING = ("type", "choices", "multiple", *_SOURCES.values())
    SHOWN_WHEN = {name: types_with(name) for name in ("choices", "multiple", "url", "unit", "decimals", "min", "max")}
    GOES_WITH = {
        "required": ("required_when", "computed"),
        "required_when": ("required", "computed"),
        "computed": ("type",),
        "min": ("min_from", "multiple"),
        "max": ("max_from", "multiple"),
        "default": ("default_from", "type", "multiple", "computed"),
    }

    @staticmethod
    def inputs_for(stored: dict[str, Any]) -> dict[str, Any]:
        required = stored.get("required", False)
        inputs = stored | {
            "choices": "\n".join(stored.get("choices", ())),
            "decimals": str(stored.get("decimals", "")),
            "required": bool(required),
            "required_when": None if isinstance(required, bool) else required,
            "computed": CalculationForm.shown(stored.get("computed", {})),
        }
        words = field_class(stored.get("type", "text"), stored.get("multiple", False)).words_for_now
        for name, source in _SOURCES.items():
            given = stored.get(name)
            if isinstance(given, dict) and name != "default":
                inputs |= {name: None, source: given["field"]}
            elif isinstance(given, str) and fold(given.strip()) in words:
                inputs |= {name: None, source: _WORD + fold(given.strip())}
        return inputs

    def as_field(self, key: str) -> Field:
        """As far as the menus need to know it."""
        kind = field_class(self.type.data, self.multiple.data) if self.type.data in FIELD_TYPES else type(ANY_TEXT)
        return kind(key, self.label.data or "", choices=tuple(self.choices.lines))

    def prepare_as(self, offers: FieldOffers) -> None:
        self.field = field = offers.own
        self.decimals.offer({"": say("Any"), **{str(n): say_number(n) for n in range(MAX_DECIMALS + 1)}})
        words = {_WORD + word: offers.words(Operand(word)) for word in field.words_for_now}  # type: ignore[arg-type]
        bounds = words | offers.labels(lambda other: other.holds is field.holds) if field.is_ordered else {}
        for name, source in _SOURCES.items():
            menu: Any = self[source]
            menu.offer({"": say("Fixed"), **(words if name == "default" else bounds)})
            if menu.data:
                self[name].process_formdata([])
        self.min.field = self.max.field = field if field.is_ordered else ANY_TEXT
        self.default.field = ANY_TEXT if field.holds_files else field
        if any(each.names_people for each in (field, *field.columns.values())):
            self.default.url, self.default.is_free = url_for("people.search"), True
        if field.holds_rows or field.holds_several:
            self.min.label.text, self.max.label.text = _COUNTS["rows" if field.holds_rows else "values"]
        KeepingForm.prepare(self, offers)

    def offers_within(self, name: str, offers: Offers) -> Offers:
        assert isinstance(offers, FieldOffers)
        if name != self.required_when.short_name:
            return offers
        tested = {key: of for key, of in offers.others().items() if not offers.table or key in offers.table.columns}
        return ConditionOffers(offers, tested)

    def is_shown(self, name: str) -> bool:
        """A stored setting that does not go with the others is shown until they change, so that it can be cleared."""
        is_stray = name in self.stored and self.type.data == self.stored.get("type", "text")
        match name:
            case "min" | "max":
                return name in self.field.settings or (is_stray and not self.stored.get("multiple"))
            case "computed":
                return self.field.is_ordered or is_stray
            case "required" | "default" if self.is_calculated:
                return is_stray and "computed" in self.stored
            case "required_when":
                return self.is_shown("required") and bool(self.required.data)
            case "default":
                is_bare_table = self.field.holds_rows and not self.field.columns
                return not (self.field.holds_files or is_bare_table) or is_stray
        return super().is_shown(name)

    @property
    def is_calculated(self) -> bool:
        return bool(self.computed.form.kind.data) and self.is_shown("computed")

    def settings_of(self, names: Iterable[str], bench: Workbench) -> dict[str, Any]:
        settings = super().settings_of(names, bench)
        if self.is_read("required") and self.required.data:
            settings["required"] = self.required_when.setting(bench) or True
        for name, source in _SOURCES.items():
            if self.is_read(name) and (chosen := self[source].data):
                settings[name] = chosen.removeprefix(_WORD) if chosen.startswith(_WORD) else {"field": chosen}
        return settings

    def sentences(self, process: Process, field: Field, table: Field | None = None) -> dict[str, str]:
        """Its calculation and its condition read back, by the name of their inputs."""
        words = field.computed and calculation_words(process, field.computed, table)
        condition = field.required_when and row_condition_words(process, field.required_when, table)
        return {
            self.computed.name: say("%(field)s is %(calculation)s.", field=field.label, calculation=words)
            if words
            else "",
            self.required_when.name: say("Required if %(condition)s.", condition=condition) if condition else "",
        }
