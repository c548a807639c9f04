"""The form of one of a request's fields."""

from typing import Any

from wtforms import BooleanField, SelectField, TextAreaField

from engine.definition.editing.workbench import Workbench
from engine.definition.fields import ANY_TEXT
from engine.definition.fields import FIELD_TYPES as FIELD_CLASSES
from engine.messages import say
from studio.editor.parts.base import PartForm
from studio.editor.parts.offers import Offers
from studio.inputs.text import name_field, text_field
from studio.inputs.value import ValueInput

FIELD_TYPES = {name: each.type_label for name, each in FIELD_CLASSES.items()}


class Lines(TextAreaField):
    """Each line has a limit of its own, so the whole needs none."""

    def setting(self, _bench: Workbench) -> list[str]:
        return list(dict.fromkeys(filter(None, map(str.strip, (self.data or "").split("\n")))))


class FieldForm(PartForm):
    label = name_field(placeholder=say("Amount"))
    type = SelectField(say("Type"), choices=FIELD_TYPES, default="text")
    choices = Lines(say("Choices"), description=say("One a line."), render_kw={"rows": 4})
    min = ValueInput(say("At least"))
    max = ValueInput(say("At most"))
    url = text_field(
        say("Address"),
        say("{value} stands for what is typed. Without it, people type a whole address."),
        placeholder="https://example.org/records/{value}",
    )
    required = BooleanField(say("Required"), description=say("It must be given at the start, and cannot be cleared."))
    at_start = BooleanField(say("Asked at the start"), description=say("If not, let a state or an outcome change it."))
    help = text_field(say("Help"), say("A line below the field."))

    SHOWN_WHEN = {
        setting: ("type", tuple(name for name, each in FIELD_CLASSES.items() if setting in each.settings))
        for setting in ("choices", "min", "max", "url")
    }

    def shown(self, stored: dict[str, Any]) -> dict[str, Any]:
        return {"at_start": True, **super().shown(stored), "choices": "\n".join(stored.get("choices", ()))}

    def prepare(self, offers: Offers) -> None:
        super().prepare(offers)
        chosen = FIELD_CLASSES.get(self.type.data)
        self.min.field = self.max.field = chosen() if chosen and "min" in chosen.settings else ANY_TEXT
