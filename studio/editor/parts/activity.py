"""The form of an activity."""

from wtforms import SelectField

from engine.definition.keys import PLACEHOLDERS
from studio.editor.parts.base import PartForm
from studio.editor.parts.offers import Offers
from studio.editor.parts.reference import Reference, targets_field
from studio.inputs.picker import Offer
from studio.inputs.text import name_field, text_field
from studio.inputs.value import ANY_TEXT, ValueInput

TYPES = {
    "email": "Send an email",
    "note": "Add a note",
    "add_stakeholders": "Add stakeholders",
    "remove_stakeholders": "Remove stakeholders",
    "set_field": "Set a field",
    "webhook": "Call a webhook",
}


class ActivityForm(PartForm):
    label = name_field(placeholder="Tell the requester")
    type = SelectField("What it does", choices=TYPES, default="email")
    to = targets_field("People", "Who gets the email, or is added or removed.", source="recipients")
    subject = text_field("Subject", placeholder="{title} is now {state}")
    text = text_field("Text", rows=4)
    field = Reference("Field", "fields")
    value = ValueInput("Value", description="Leave it blank to clear the field.")
    endpoint = text_field(
        "Endpoint", "Only a name. A site admin gives it an address and a secret, which no file holds."
    )

    SHOWN_WHEN = {
        "to": ("type", ("email", "add_stakeholders", "remove_stakeholders")),
        "subject": ("type", ("email",)),
        "text": ("type", ("email", "note")),
        "field": ("type", ("set_field",)),
        "value": ("type", ("set_field",)),
        "endpoint": ("type", ("webhook",)),
    }

    def prepare(self, offers: Offers) -> None:
        super().prepare(offers)
        field = self.compiled.fields.get(self.field.one or "", ANY_TEXT)
        self.value.field = ANY_TEXT if field.type == "file" else field
        if field.type == "person":
            self.value.offers = [Offer("{actor}", "Whoever acted"), Offer("{requester}", "The requester")]
            self.value.is_free = True
        elif any("{" in text for text in self.value.texts):
            self.value.field = ANY_TEXT

    @property
    def placeholders(self) -> list[str]:
        return [f"{{{name}}}" for name in (*PLACEHOLDERS, *self.compiled.fields)]
