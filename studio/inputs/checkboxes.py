"""Several of a few choices."""

from wtforms import SelectMultipleField, widgets


class CheckboxesField(SelectMultipleField):
    option_widget = widgets.CheckboxInput()
