"""The form for a new process."""

import re

from wtforms import HiddenField, SelectField, StringField, TextAreaField
from wtforms.validators import InputRequired

from studio.widgets.base import Form, trimmed
from studio.widgets.picker import Picker

_BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+")


class NewProcessForm(Form):
    label = StringField(
        "Name", [InputRequired()], filters=[trimmed], render_kw={"autofocus": True, "placeholder": "Leave request"}
    )
    steps = TextAreaField(
        "Steps",
        filters=[trimmed],
        description="One a line, from first to last. Leave it empty to add them one by one.",
        render_kw={"rows": 6, "placeholder": "Manager review\nHR check\nBooked"},
    )
    timezone = HiddenField(render_kw={"data-own-zone": True})
    example = SelectField("Example", validate_choice=False)
    original = Picker("Process to copy", description="The copy shares the library’s states, with settings of its own.")

    def step_names(self) -> tuple[str, ...]:
        return tuple(filter(None, (_BULLET.sub("", line.strip()) for line in (self.steps.data or "").splitlines())))
