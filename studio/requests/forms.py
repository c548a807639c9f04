"""The forms that only real requests have."""

from wtforms import StringField, TextAreaField

from engine.messages import say
from engine.run.commands import AddStakeholders, Comment, HandOver, Move, RemoveStakeholders
from engine.run.refusal import Refusal
from studio.deciding.forms import RefusableForm, StartForm, menu
from studio.inputs.base import trimmed
from studio.inputs.picker import Picker


class NewRequestForm(StartForm):
    entity = StringField(
        say("Outside record"),
        filters=[trimmed],
        description=say("What this request is about in another system, such as asset:4711. You can search by it."),
    )


def _chosen(value: str | None, message: str, about: str) -> str:
    if not value:
        raise Refusal("missing_value", message, about)
    return value


def _reason(label: str) -> TextAreaField:
    return TextAreaField(label, filters=[trimmed], render_kw={"rows": 2}, description=say("Required, for the history."))


class NoteForm(RefusableForm):
    text = TextAreaField(say("Add a note"), filters=[trimmed], render_kw={"rows": 2})

    def command(self, person: str, revision: int) -> Comment:
        return Comment(person, self.text.data or "")


class StakeholdersForm(RefusableForm):
    people = Picker(say("Add stakeholders"), many=True, placeholder=say("Find a person"))
    removed = StringField()  # the button beside a stakeholder

    def command(self, person: str, revision: int) -> AddStakeholders | RemoveStakeholders:
        if self.removed.data:
            return RemoveStakeholders(person, (self.removed.data,))
        _chosen(self.people.one, say("Choose whom to add."), "people")
        return AddStakeholders(person, tuple(self.people.data))


class HandOverForm(RefusableForm):
    seat = Picker(say("Whose seat"))
    to = Picker(
        say("Hand it to"),
        placeholder=say("Find a person"),
        description=say("Only until the request leaves this state."),
    )
    note = _reason(say("Why it is handed on"))

    def command(self, person: str, revision: int) -> HandOver:
        seat = _chosen(self.seat.one, say("Choose whose seat to hand on."), "seat")
        to = _chosen(self.to.one, say("Choose who takes the seat."), "to")
        return HandOver(person, seat, to, self.note.data or "", revision)


class MoveForm(RefusableForm):
    state = menu(say("Move it to"), description=say("Votes so far are dropped."))
    note = _reason(say("Why it is moved"))

    def command(self, person: str, revision: int) -> Move:
        return Move(person, _chosen(self.state.data, say("Choose a state."), "state"), self.note.data or "", revision)
