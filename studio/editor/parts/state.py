"""The form of a state."""

from typing import Any

from wtforms import BooleanField, RadioField

from engine.definition.editing.workbench import EditError, Workbench
from engine.definition.spec.places import Place
from engine.definition.spec.process import StateSpec
from studio.editor.parts.base import LibraryPartForm
from studio.editor.parts.reference import Reference, targets_field
from studio.editor.parts.settings import Row
from studio.inputs.duration import DurationField
from studio.inputs.rows import Rows
from studio.inputs.text import name_field, text_field

KINDS = {"start": "Start", "normal": "Step", "complete": "Complete", "denied": "Denied", "cancelled": "Cancelled"}


def deciders_of(state: StateSpec | None) -> tuple[str, ...]:
    """As an outcome would name them. One with a timer must, or it would be the clock's alone."""
    return state.by if state and state.by else ("admins",)


def followers_of(state: StateSpec | None) -> list[str]:
    """The timed outcomes that name just those deciders, and so change along with the state."""
    outcomes, deciders = state.outcomes.items() if state else (), set(deciders_of(state))
    return [key for key, outcome in outcomes if outcome.after is not None and set(outcome.by) == deciders]


class ReminderRow(Row):
    after = DurationField("First after")
    every = DurationField("Then every")
    run = Reference("Run", "activities", many=True)

    def setting(self, bench: Workbench) -> Any:
        settings = super().setting(bench)
        if settings and "after" not in settings:
            raise EditError("Say after how long the reminder first runs, or remove it.", self.after.name)
        return settings


class StateForm(LibraryPartForm):
    label = name_field(placeholder="Manager review")
    kind = RadioField("Kind", choices=KINDS, description="A request begins in a start state. The last three close it.")
    child_disabled = BooleanField(
        "Disabled here", description="No request enters it in this process. Its settings are kept."
    )
    by = targets_field(
        "Decided by",
        "Any one of them. Type a user’s name, or a new name to make a group.",
        placeholder="The process admins",
    )
    edit = Reference("May change", "fields", many=True, description="Fields that those who decide here can change.")
    due_in = DurationField("Due in", description="After this, the request shows as overdue.")
    reminders = Rows(ReminderRow, "Reminders", adds="Reminder")
    on_enter = Reference("On arrival, run", "activities", many=True)
    phase = text_field("Phase", "States of one phase share a box in the diagram.", list="phases")

    def shown(self, stored: dict[str, Any]) -> dict[str, Any]:
        is_first = self.part is None and not self.compiled.starts
        return {"kind": "start" if is_first else "normal", **super().shown(stored)}

    @property
    def followers(self) -> list[str]:
        return followers_of(self.part)

    def save_to(self, bench: Workbench) -> Place:
        place = super().save_to(bench)
        before, state = bench.before.spec.states.get(self.place.key), bench.spec.states[place.key]
        for key in followers_of(before) if deciders_of(before) != deciders_of(state) else ():
            outcome = Place("state", place.key, key)
            bench.put(outcome, state.outcomes[key].plain() | {"by": deciders_of(state)})
        return place

    @property
    def phases(self) -> list[str]:
        return list(dict.fromkeys(state.phase for state in self.compiled.states.values() if state.phase))
