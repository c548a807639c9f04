"""The form of a state."""

from typing import Any

from wtforms import FormField, RadioField

from engine.definition.editing.amending import bring_followers_along, followers_of
from engine.definition.editing.contexts import part_shown
from engine.definition.editing.workbench import Workbench
from engine.definition.spec.places import Place
from engine.definition.spec.process import KIND_WORDS, StateSpec
from engine.definition.targets import Turn
from engine.messages import say, say_in, sentence_case
from studio.editor.forms.declared import as_declared, editing
from studio.editor.forms.offers import Offers
from studio.editor.forms.part import LibraryPartForm
from studio.editor.parts.deadline import DeadlineForm, ReminderRow
from studio.editor.parts.line import LineForm
from studio.editor.parts.track import NewTracks
from studio.inputs.rows import Rows
from studio.inputs.text import name_field

_KINDS = {kind: sentence_case(words) for kind, words in KIND_WORDS.items()} | {"normal": say_in("kind", "Step")}


@editing(StateSpec)
class StateForm(LibraryPartForm):
    label = name_field(placeholder=say("Manager review"))
    kind = RadioField(
        say("Kind"), choices=_KINDS, description=say("A request begins in a start state. The last three close it.")
    )
    child_disabled = as_declared(
        say("No request enters it in this process. Its settings are kept."), label=say("Disabled here")
    )
    by = as_declared(
        say("Any one of them. Type a user’s name, or a new name to make a group."),
        placeholder=say("The process admins"),
    )
    line = FormField(LineForm)
    edit = as_declared(say("Fields that those who decide here can change."))
    due_in = FormField(DeadlineForm)
    reminders = Rows(ReminderRow, say("Reminders"), adds=say("Add reminder"), removes=say("Remove this reminder"))
    on_enter = as_declared(label=say("On arrival, run"))
    new_tracks = NewTracks()
    phase = as_declared(say("States of one phase share a box in the diagram."), list="phases")

    def shown(self, stored: dict[str, Any]) -> dict[str, Any]:
        track = self.compiled.tracks.get(self.place.track)
        is_first = self.part is None and not (track.start if track else self.compiled.starts)
        reminders = list(map(ReminderRow.shown, stored.get("reminders", ())))
        timing = {"due_in": DeadlineForm.shown(stored.get("due_in")), "reminders": reminders}
        line = LineForm.shown(self.design, self.place.key, stored.get("line"))
        return {"kind": "start" if is_first else "normal", **super().shown(stored), **timing, "line": line}

    def prepare(self, offers: Offers) -> None:
        super().prepare(offers)
        state = self.compiled.states.get(self.place.key)
        if self.stored.get("line"):
            self.by.placeholder = sentence_case(Turn().words(""))
        elif state and state.while_open and not any(outcome.actions for outcome in state.while_open.values()):
            self.by.placeholder = say("Automatic")

    @property
    def followers(self) -> list[str]:
        return followers_of(self.part)

    def save_to(self, bench: Workbench) -> Place:
        place = super().save_to(bench)
        self.line.form.set_up(bench, place)
        bring_followers_along(bench, place, part_shown(bench.before, self.place))
        self.new_tracks.add_to(bench, place)
        return place

    @property
    def phases(self) -> list[str]:
        return list(dict.fromkeys(state.phase for state in self.compiled.states.values() if state.phase))
