"""The form for a new process."""

import re
import secrets

from wtforms import BooleanField, HiddenField, SelectField, StringField, TextAreaField
from wtforms.validators import InputRequired

from engine.definition.editing.chain import USUAL_ENDING
from engine.definition.keys import fold
from engine.messages import say, worded
from studio.inputs.base import Form, trimmed
from studio.inputs.picker import Picker

_BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+")


class NewProcessForm(Form):
    label = StringField(
        say("Name"),
        [InputRequired()],
        filters=[trimmed],
        render_kw={"autofocus": True, "placeholder": say("Leave request")},
    )
    steps = TextAreaField(
        say("Steps"),
        filters=[trimmed],
        description=say(
            "One a line, from first to last. Ends such as Paid or Rejected may follow. "
            "Or leave it empty, and add them one by one."
        ),
        render_kw={"rows": 6, "placeholder": say("Manager review\nHR check")},
    )
    ending = StringField(
        say("After the last step, the request is"),
        filters=[trimmed],
        description=say("Leave it empty if your last line says that already."),
    )
    approvals = BooleanField(
        say("Each step is an approval"),
        default=True,
        description=say("It gets the buttons Approved and Rejected. If not, it gets one button, Done."),
    )
    timezone = HiddenField(render_kw={"data-own-zone": True})
    once = HiddenField(default=secrets.token_hex)
    example = SelectField(say("Example"), validate_choice=False)
    original = Picker(
        say("Process to copy"), description=say("The copy shares the library’s states, with settings of its own.")
    )

    def step_names(self) -> tuple[str, ...]:
        lines = [name for line in (self.steps.data or "").splitlines() if (name := _BULLET.sub("", line.strip()))]
        ending = self.ending.data if self.names_the_ending else ""
        return (*lines, ending) if lines and ending and fold(ending) != fold(lines[-1]) else tuple(lines)

    @property
    def names_the_ending(self) -> bool:
        """The usual one is there unasked, so it gives way to a last line that is an end."""
        return fold(self.ending.data or "") != fold(worded(USUAL_ENDING))
