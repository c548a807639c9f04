"""The library's forms."""

from wtforms import HiddenField

from studio.inputs.base import Form
from studio.inputs.checkboxes import CheckboxesField
from studio.inputs.text import name_field, text_field


class WordingForm(Form):
    seen = HiddenField()
    label = name_field()
    description = text_field("Description", rows=2)


class ItemForm(Form):
    name = name_field()


class ChildForm(Form):
    name = name_field("Name of one to add", "From the library, or new")
    ticked = CheckboxesField(
        "Offer it at once in", validate_choice=False, description="Elsewhere it starts disabled, so no process changes."
    )
