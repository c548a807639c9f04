"""The form of one of a request's fields."""

from typing import Any

from wtforms import BooleanField, TextAreaField

from engine.definition.editing.workbench import Workbench
from engine.definition.fields import ANY_TEXT, FIELD_TYPES, field_class
from engine.definition.spec.places import Place
from engine.definition.spec.process import FieldSpec
from engine.messages import say
from studio.editor.forms.declared import as_declared, editing
from studio.editor.forms.offers import Offers
from studio.editor.forms.part import PartForm
from studio.inputs.text import name_field
from studio.inputs.value import ValueInput


class Lines(TextAreaField):
    """Each line has a limit of its own, so the whole needs none."""

    def setting(self, _bench: Workbench) -> list[str]:
        return list(dict.fromkeys(filter(None, map(str.strip, (self.data or "").split("\n")))))


@editing(FieldSpec)
class FieldForm(PartForm):
    label = name_field(placeholder=say("Amount"))
    type = as_declared()
    choices = Lines(say("Choices"), description=say("One a line."), render_kw={"rows": 4})
    min = ValueInput(say("At least"))
    max = ValueInput(say("At most"))
    url = as_declared(
        say("{value} stands for what is typed. Without it, people type a whole address."),
        placeholder="https://example.org/records/{value}",
    )
    required = BooleanField(say("Required"), description=say("It must be given at the start, and cannot be cleared."))
    at_start = as_declared(say("If not, let a state or an outcome change it."))
    visible_to = as_declared(
        say(
            "Nobody else does, not even the requester or an admin. Earlier requests follow this once they are migrated."
        ),
        label=say("Who sees it"),
        placeholder=say("Everyone who sees the request"),
    )
    help = as_declared(say("A line below the field."))

    STEERING = ("type",)
    SHOWN_WHEN = {
        setting: ("type", tuple(name for name, each in FIELD_TYPES.items() if setting in each.settings))
        for setting in ("choices", "multiple", "url", "unit", "decimals")
    } | {
        setting: ("type", tuple(name for name in FIELD_TYPES if setting in field_class(name, True).settings))
        for setting in ("min", "max")
    }

    def shown(self, stored: dict[str, Any]) -> dict[str, Any]:
        return {**super().shown(stored), "choices": "\n".join(stored.get("choices", ()))}

    def part_settings(self, bench: Workbench, place: Place) -> dict[str, Any]:
        """What has no input here stays as it is."""
        kept = {name: setting for name, setting in self.stored.items() if name not in self._fields}
        return kept | super().part_settings(bench, place)

    def prepare(self, offers: Offers) -> None:
        super().prepare(offers)
        chosen = FIELD_TYPES.get(self.type.data)
        self.min.field = self.max.field = chosen() if chosen and chosen.is_ordered else ANY_TEXT
