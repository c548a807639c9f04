"""The form of one of a request's fields."""

from typing import Any

from wtforms import BooleanField, SelectField, TextAreaField

from engine.definition.editing.workbench import Workbench
from engine.definition.fields import Field
from studio.editor.parts.base import PartForm
from studio.editor.parts.offers import Offers
from studio.inputs.text import name_field, text_field
from studio.inputs.value import ValueInput

FIELD_TYPES = {
    "text": "Text",
    "long_text": "Long text",
    "number": "Number",
    "date": "Date",
    "boolean": "Yes or no",
    "choice": "Choice",
    "person": "Person",
    "file": "Files",
    "link": "Link",
}


class Lines(TextAreaField):
    """Each line has a limit of its own, so the whole needs none."""

    def setting(self, _bench: Workbench) -> list[str]:
        return list(dict.fromkeys(filter(None, map(str.strip, (self.data or "").split("\n")))))


class FieldForm(PartForm):
    label = name_field(placeholder="Amount")
    type = SelectField("Type", choices=FIELD_TYPES, default="text")
    choices = Lines("Choices", description="One a line.", render_kw={"rows": 4})
    min = ValueInput("At least")
    max = ValueInput("At most")
    url = text_field(
        "Address",
        "{value} stands for what is typed. Without it, people type a whole address.",
        placeholder="https://example.org/records/{value}",
    )
    required = BooleanField("Required", description="It must be given at the start, and cannot be cleared.")
    at_start = BooleanField("Asked at the start", description="If not, let a state or an outcome change it.")
    help = text_field("Help", "A line below the field.")

    SHOWN_WHEN = {
        "choices": ("type", ("choice",)),
        "min": ("type", ("number", "date")),
        "max": ("type", ("number", "date")),
        "url": ("type", ("link",)),
    }

    def shown(self, stored: dict[str, Any]) -> dict[str, Any]:
        return {"at_start": True, **super().shown(stored), "choices": "\n".join(stored.get("choices", ()))}

    def prepare(self, offers: Offers) -> None:
        super().prepare(offers)
        self.min.field = self.max.field = Field(
            "", "", self.type.data if self.type.data in ("number", "date") else "text"
        )
