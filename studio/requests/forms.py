"""The forms that only real requests have."""

from wtforms import SelectField, StringField, TextAreaField

from engine.run.commands import AddStakeholders, Comment, HandOver, Move, RemoveStakeholders
from engine.run.refusal import Refusal
from studio.deciding.forms import RefusableForm, StartForm
from studio.inputs.base import trimmed
from studio.inputs.picker import Picker


class NewRequestForm(StartForm):
    entity = StringField(
        "Outside record",
        filters=[trimmed],
        description="What this request is about in another system, such as asset:4711. You can search by it.",
    )


def _chosen(value: str | None, message: str, about: str) -> str:
    if not value:
        raise Refusal("missing_value", message, about)
    return value


def _reason(label: str) -> TextAreaField:
    return TextAreaField(label, filters=[trimmed], render_kw={"rows": 2}, description="Required, for the history.")


class NoteForm(RefusableForm):
    text = TextAreaField("Add a note", filters=[trimmed], render_kw={"rows": 2})

    def command(self, person: str, revision: int) -> Comment:
        return Comment(person, self.text.data or "")


class StakeholdersForm(RefusableForm):
    people = Picker("Add stakeholders", many=True, placeholder="Find a person")
    removed = StringField()  # the button beside a stakeholder

    def command(self, person: str, revision: int) -> AddStakeholders | RemoveStakeholders:
        if self.removed.data:
            return RemoveStakeholders(person, (self.removed.data,))
        _chosen(self.people.one, "Choose whom to add.", "people")
        return AddStakeholders(person, tuple(self.people.data))


class HandOverForm(RefusableForm):
    seat = Picker("Whose seat")
    to = Picker("Hand it to", placeholder="Find a person", description="Only until the request leaves this state.")
    note = _reason("Why it is handed on")

    def command(self, person: str, revision: int) -> HandOver:
        seat = _chosen(self.seat.one, "Choose whose seat to hand on.", "seat")
        to = _chosen(self.to.one, "Choose who takes the seat.", "to")
        return HandOver(person, seat, to, self.note.data or "", revision)


class MoveForm(RefusableForm):
    state = SelectField("Move it to", validate_choice=False, default="", description="Votes so far are dropped.")
    note = _reason("Why it is moved")

    def command(self, person: str, revision: int) -> Move:
        return Move(person, _chosen(self.state.data, "Choose a state.", "state"), self.note.data or "", revision)
