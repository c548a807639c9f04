"""The form of an activity."""

from wtforms import SelectField

from engine.definition.fields import ANY_TEXT
from engine.definition.keys import PLACEHOLDERS, REFERENCE
from engine.definition.spec.process import ACTIVITY_SETTINGS, ActivitySpec
from engine.messages import say
from studio.editor.forms.declared import as_declared, editing
from studio.editor.forms.offers import Offers
from studio.editor.forms.part import PartForm
from studio.inputs.picker import Offer
from studio.inputs.text import name_field
from studio.inputs.value import ValueInput

TYPES = {
    "email": say("Send an email"),
    "note": say("Add a note"),
    "add_stakeholders": say("Add stakeholders"),
    "remove_stakeholders": say("Remove stakeholders"),
    "set_field": say("Set a field"),
    "webhook": say("Call a webhook"),
}


@editing(ActivitySpec)
class ActivityForm(PartForm):
    label = name_field(placeholder=say("Tell the requester"))
    type = SelectField(say("What it does"), choices=TYPES, default="email")
    to = as_declared(say("Who gets the email, or is added or removed."), label=say("People"), source="recipients")
    subject = as_declared(placeholder=say("{title} is now {state}"))
    text = as_declared(rows=4)
    field = as_declared()
    value = ValueInput(say("Value"), description=say("Leave it blank to clear the field."))
    endpoint = as_declared(say("Only a name. A site admin gives it an address and a secret, which no file holds."))
    fields = as_declared(say("It always carries the fields that everyone sees."), placeholder=say("None"))

    STEERING = ("field",)
    SHOWN_WHEN = {
        name: ("type", tuple(kind for kind, read in ACTIVITY_SETTINGS.items() if name in read))
        for names in ACTIVITY_SETTINGS.values()
        for name in names
    }

    def prepare(self, offers: Offers) -> None:
        super().prepare(offers)
        field = self.compiled.fields.get(self.field.one or "", ANY_TEXT)
        self.value.field = ANY_TEXT if field.holds_files or field.holds_rows else field.one
        if field.names_people:
            self.value.offers = [Offer("{actor}", say("Whoever acted")), Offer("{requester}", say("The requester"))]
            self.value.is_free = True
        elif any("{" in text for text in self.value.texts):
            self.value.field = ANY_TEXT

    @property
    def placeholders(self) -> list[str]:
        names = (*PLACEHOLDERS, *[REFERENCE] * bool(self.compiled.numbering), *self.compiled.fields)
        return [f"{{{name}}}" for name in dict.fromkeys(names)]
