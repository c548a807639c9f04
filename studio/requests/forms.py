"""The forms that only real requests have."""

from wtforms import StringField, TextAreaField
from wtforms.validators import DataRequired

from engine.definition.paths import track_of
from engine.messages import say
from engine.run.commands import AddStakeholders, Comment, HandOver, Move, RemoveStakeholders
from engine.run.refusal import Refusal
from studio.context import actor
from studio.deciding.forms import StartForm
from studio.deciding.request_form import RefusableForm, menu
from studio.inputs.base import trimmed
from studio.inputs.picker import Picker


class NewRequestForm(StartForm):
    entity = StringField(
        say("Outside record"),
        filters=[trimmed],
        description=say("What this request is about in another system, such as asset:4711. You can search by it."),
    )


def _reason(label: str) -> TextAreaField:
    return TextAreaField(label, filters=[trimmed], render_kw={"rows": 2}, description=say("Required, for the history."))


class NoteForm(RefusableForm):
    text = TextAreaField(say("Add a note"), filters=[trimmed], render_kw={"rows": 2})

    def command(self, revision: int) -> Comment:
        return Comment(actor().name, self.text.data or "")


class StakeholdersForm(RefusableForm):
    people = Picker(say("Add stakeholders"), many=True, placeholder=say("Find a person"))
    removed = StringField()  # the button beside a stakeholder

    def command(self, revision: int) -> AddStakeholders | RemoveStakeholders:
        if self.removed.data:
            return RemoveStakeholders(actor().name, (self.removed.data,))
        if not self.people.data:
            raise Refusal("missing_value", say("Choose whom to add."), "people")
        return AddStakeholders(actor().name, tuple(self.people.data))


class HandOverForm(RefusableForm):
    seat = Picker(say("Whose seat"), validators=[DataRequired(say("Choose whose seat to hand on."))])
    visit = menu(say("In which step"))
    to = Picker(
        say("Hand it to"),
        validators=[DataRequired(say("Choose who takes the seat."))],
        placeholder=say("Find a person"),
        description=say("Only until the request leaves this state."),
    )
    note = _reason(say("Why it is handed on"))

    def command(self, revision: int) -> HandOver:
        track = track_of(self.visit.data) if self.visit.data else None
        return HandOver(actor().name, self.seat.data[0], self.to.data[0], self.note.data or "", revision, track=track)


class MoveForm(RefusableForm):
    state = menu(say("Move it to"), DataRequired(say("Choose a state.")), description=say("Its votes are dropped."))
    note = _reason(say("Why it is moved"))

    def command(self, revision: int) -> Move:
        return Move(actor().name, self.state.data, self.note.data or "", revision)


SIDE_FORMS = {"note": NoteForm, "stakeholders": StakeholdersForm, "hand_over": HandOverForm, "move": MoveForm}
