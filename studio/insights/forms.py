"""The filters of the Insights page."""

from wtforms import DateField, SelectChoice, SelectField
from wtforms.validators import Optional

from studio.inputs.base import Form


class ScopeForm(Form):
    version = SelectField("Version", validate_choice=False, default="")
    first = DateField("Started from", [Optional()])
    last = DateField("Started up to", [Optional()])

    def offer(self, latest: int) -> None:
        numbered = (SelectChoice(str(number), f"Version {number}") for number in range(latest, 0, -1))
        self.version.choices = [SelectChoice("", "All versions"), *numbered]
