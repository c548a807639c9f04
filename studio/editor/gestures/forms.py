"""What each gesture asks for, and the edit that it makes."""

import re
from collections.abc import Callable
from functools import partial
from typing import Self, get_args

from flask import url_for
from wtforms import BooleanField, HiddenField, RadioField, SelectField

from engine.definition.editing import amending, arrows, steps, tracks
from engine.definition.editing.arrows import Arrow
from engine.definition.editing.workbench import EditError, Workbench
from engine.definition.paths import key_of, track_of
from engine.definition.spec.places import Place
from engine.definition.spec.process import Ending
from engine.definition.spec.settings import MAX_LABEL_LENGTH
from engine.definition.words.parts import status_words
from engine.messages import say
from engine.operations.designs.drafts import CHANGED_MEANWHILE
from engine.operations.designs.sharing import wrap_in_a_track
from engine.operations.designs.shown import deletion_fingerprint
from engine.operations.seen import require_as_seen
from studio.context import number_argument
from studio.editor.forms.offers import Offers
from studio.editor.forms.reference import Reference
from studio.editor.forms.settings import listed
from studio.editor.gestures.conditions import OneTest
from studio.inputs.base import Form
from studio.inputs.checkboxes import CheckboxesField
from studio.inputs.duration import DurationField
from studio.inputs.text import name_field, text_field


class Gesture(Form):
    at = HiddenField(default="")
    seen = HiddenField(default="")

    KINDS: tuple[str, ...] = ("state", "outcome")  # of part, on which it can be made
    summary: Callable[[str], str] | None = None

    @property
    def place(self) -> Place:
        return Place.read(self.at.data or "")

    @property
    def arrow(self) -> Arrow:
        return Arrow(self.place, number_argument("option") or 0)

    @property
    def edited(self) -> Place:
        """The part that must still be as it was seen."""
        return self.place

    def change(self, bench: Workbench) -> Place:
        raise NotImplementedError


STEP_KINDS = {
    "approval": say("Approval"),
    "task": say("Task"),
    "branch": say("Branch by data"),
    "tracks": say("Tracks"),
    "end": say("End"),
}
_BETWEEN_NAMES = re.compile("[,;，、；]")


class Add(Gesture, OneTest):
    """A step after a state, on an arrow, or as the first of the process or of a track."""

    kind = RadioField(say("Kind"), choices=STEP_KINDS, default="approval")
    label = name_field(placeholder=say("Manager review"))
    outcome = text_field(
        say("After the outcome"),
        longest=MAX_LABEL_LENGTH,
        placeholder=say("Named like the step"),
        list="gesture-outcomes",
    )
    ends = SelectField(
        say("Ends as"),
        choices={"": say("As its name says"), **{kind: status_words(kind) for kind in get_args(Ending)}},
        default="",
    )

    tracks = text_field(
        say("Side by side"),
        say("A track for each name. Put commas between them."),
        placeholder=say("IT, Facilities, Payroll"),
    )

    KINDS = ("process", "track", "state", "outcome")
    summary = staticmethod(lambda part: say("Added %(part)s", part=part))

    @property
    def edited(self) -> Place:
        return self.place if self.place.kind == "outcome" else Place("state")

    def _step(self, bench: Workbench) -> steps.Step:
        match self.kind.data:
            case "task":
                return partial(steps.task, self.label.data)
            case "branch":
                return partial(steps.branch, self.subject.data, self.when(bench), self.label.data)
            case "tracks":
                if not (names := [*filter(None, map(str.strip, _BETWEEN_NAMES.split(self.tracks.data or "")))]):
                    raise EditError(say("Type a name."), "tracks")
                return partial(tracks.side_by_side, self.label.data, names)
            case "end":
                return partial(steps.end, self.label.data, self.ends.data)
        return partial(steps.approval, self.label.data)

    def change(self, bench: Workbench) -> Place:
        step = self._step(bench)
        if self.place.kind in ("process", "track"):
            return steps.add_first(bench, self.place.key, step)
        if self.place.kind == "outcome":
            return steps.insert(bench, self.arrow, step)
        return steps.add_after(bench, self.place, self.outcome.data or self.label.data, step)


class Track(Gesture):
    """A further track of a state."""

    label = name_field(placeholder=say("Legal"))

    KINDS = ("state",)
    summary = staticmethod(lambda part: say("Added %(part)s", part=part))

    def change(self, bench: Workbench) -> Place:
        place = tracks.add_track(bench, self.place, self.label.data)
        steps.approval(self.label.data, bench, place.key, {})
        return place


class Wrap(Gesture):
    """The view makes the piece, which is a process of its own."""

    label = name_field(placeholder=say("Legal review"))
    states = CheckboxesField(say("States"), choices=[], validate_choice=False)
    shared = BooleanField(say("Share it as a piece"), description=say("It is published, for other processes to use."))

    KINDS = ("state",)
    summary = staticmethod(lambda part: say("Added %(part)s", part=part))

    def change(self, bench: Workbench) -> Place:
        if not (paths := self.states.data) or any(track_of(path) != self.place.track for path in paths):
            raise EditError(say("Tick the states that the track is to hold."))
        return wrap_in_a_track(bench, self.place.track, [*map(key_of, paths)], self.label.data)


class Leading(Gesture):
    """To the state that was pointed at, or else to the one that is named."""

    target = HiddenField()
    to = text_field(say("Leads to"), longest=MAX_LABEL_LENGTH, list="gesture-states")

    def destination(self, bench: Workbench, name: str) -> str:
        amending.existing(bench, self.place)
        if self.target.data:
            amending.existing(bench, target := Place("state", self.target.data))
            if target.track != self.place.track:
                raise EditError(say("An arrow cannot lead into a track or out of one."))
            return target.own_key
        if not name:
            raise EditError(say("Choose a state, or type a new one"), "to")
        key = steps.destination(name, bench, self.place.track, {})
        steps.put_in_order(bench, self.place)
        return key


class Connect(Leading):
    outcome = name_field(say("Outcome"), say("Sent back"))

    KINDS = ("state",)

    @property
    def edited(self) -> Place:
        return self.place._replace(outcome="")

    def change(self, bench: Workbench) -> Place:
        to = self.destination(bench, self.to.data or self.outcome.data)
        return arrows.connect(bench, self.place, self.outcome.data, to)


class Lead(Leading):
    KINDS = ("outcome",)

    def change(self, bench: Workbench) -> Place:
        return arrows.lead(bench, self.arrow, self.destination(bench, self.to.data))


class Rename(Gesture):
    label = name_field()

    KINDS = ("state", "outcome", "track")

    def change(self, bench: Workbench) -> Place:
        return amending.rename(bench, self.place, self.label.data)


class Who(Gesture):
    by = Reference(say("Decided by"), "targets", many=True, creates="group", placeholder=say("A user, or a new group"))

    def offering(self, process: str) -> Self:
        self.by.url = url_for("editor.offers", key=process, source=self.by.source)
        return self

    def change(self, bench: Workbench) -> Place:
        self.by.fill(Offers(bench.before))
        return amending.set_deciders(bench, self.place, listed(self.by.setting(bench)))


class Due(Gesture):
    due_in = DurationField(say("Due in"))

    KINDS = ("state",)

    def change(self, bench: Workbench) -> Place:
        return amending.amend(bench, self.place, due_in=self.due_in.data)


class Condition(Gesture, OneTest):
    KINDS = ("outcome",)

    def change(self, bench: Workbench) -> Place:
        return arrows.set_condition(bench, self.arrow, self.when(bench) if self.subject.data or self.value.data else [])


class Disable(Gesture):
    off = BooleanField()

    KINDS = ("state", "outcome", "track")

    def change(self, bench: Workbench) -> Place:
        return amending.amend(bench, self.place, child_disabled=self.off.data)


class Delete(Gesture):
    asked = HiddenField(default="")
    joins = BooleanField()

    KINDS = ("state", "outcome", "track")

    def change(self, bench: Workbench) -> Place:
        require_as_seen(self.asked.data or "", deletion_fingerprint(bench.before, self.place), CHANGED_MEANWHILE)
        if self.place.kind == "track":
            bench.remove(self.place)
            return self.place
        if self.place.kind == "state":
            return arrows.remove_state(bench, self.place, self.joins.data)
        return arrows.remove_arrow(bench, self.arrow)


GESTURES: dict[str, type[Gesture]] = {
    each.__name__.lower(): each
    for each in (Add, Track, Wrap, Connect, Lead, Rename, Who, Due, Condition, Disable, Delete)
}
