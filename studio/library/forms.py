"""The library's forms."""

from wtforms import HiddenField

from engine.messages import say
from studio.inputs.base import Form
from studio.inputs.checkboxes import CheckboxesField
from studio.inputs.text import name_field, text_field


class WordingForm(Form):
    seen = HiddenField()
    label = name_field()
    description = text_field(say("Description"), rows=2)


class ItemForm(Form):
    name = name_field()


class ChildForm(Form):
    name = name_field(say("Name of one to add"), say("From the library, or new"))
    ticked = CheckboxesField(
        say("Offer it at once in"),
        validate_choice=False,
        description=say("Elsewhere it starts disabled, so no process changes."),
    )
