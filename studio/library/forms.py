"""The library's forms."""

from wtforms import HiddenField

from studio.parts.base import name_field, text_field
from studio.parts.process import CheckboxesField
from studio.widgets.base import Form


class WordingForm(Form):
    seen = HiddenField()
    label = name_field()
    description = text_field("Description", rows=2)


class NameForm(Form):
    name = name_field()
    ticked = CheckboxesField(
        "Offer it at once in", validate_choice=False, description="Elsewhere it starts disabled, so no process changes."
    )
