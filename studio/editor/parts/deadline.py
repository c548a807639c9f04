"""When a state is due, and its reminders."""

from typing import Any

from wtforms import SelectField

from engine.definition.editing.workbench import EditError, Workbench
from engine.definition.spec.process import ReminderSpec
from engine.definition.time.due_dates import is_whole_days
from engine.definition.time.durations import UNITS, read_duration
from engine.messages import say
from studio.editor.forms.declared import as_declared, editing
from studio.editor.forms.offers import Offers
from studio.editor.forms.reference import Reference
from studio.editor.forms.settings import Row, SettingsForm
from studio.inputs.duration import DurationField

_WAYS = {
    "arrival": say("Some time after it gets here"),
    "before": say("Some days before a date"),
    "on": say("On a date"),
    "after": say("Some days after a date"),
}
_COUNTED = {"after": say("Some time after it gets here"), "before_due": say("Once, before it is due")}


class DeadlineForm(SettingsForm):
    way = SelectField(say("A request is due"), choices=_WAYS, default="arrival")
    time = DurationField(say("Due in"), description=say("After this, the request shows as overdue."))
    days = DurationField(say("How many days"))
    date = Reference(
        say("Date"),
        "dates",
        description=say("One of the form’s date fields. The deadline is at closing time, and moves with the date."),
    )

    SHOWN_WHEN = {
        "time": ("way", ("arrival",)),
        "days": ("way", ("before", "after")),
        "date": ("way", ("before", "on", "after")),
    }

    @staticmethod
    def shown(due_in: Any) -> dict[str, Any]:
        if not isinstance(due_in, dict):
            return {"time": due_in}
        way = next((name for name in ("before", "after") if name in due_in), "on")
        return {"way": way, "days": due_in.get(way), "date": due_in["field"]}

    def prepare(self, offers: Offers) -> None:
        super().prepare(offers)
        self.days.units = {unit: words for unit, words in UNITS.items() if unit in ("d", "bd", self.days.unit)}

    def setting(self, bench: Workbench) -> Any:
        if self.way.data == "arrival":
            return self.time.data
        if not self.date.one:
            raise EditError(say("Choose the date. If there is none, add a date field to the form."), self.date.name)
        if self.way.data == "on":
            return {"field": self.date.one}
        if not self.days.data or not is_whole_days(read_duration(self.days.data)):
            raise EditError(say("Give a whole number of days or working days."), self.days.name)
        return {"field": self.date.one, self.way.data: self.days.data}


@editing(ReminderSpec)
class ReminderRow(Row):
    counted = SelectField(say("Remind"), choices=_COUNTED, default="after")
    after = as_declared()
    before_due = as_declared(label=say("How long before"))
    every = as_declared()

    SHOWN_WHEN = {
        "after": ("counted", ("after",)),
        "before_due": ("counted", ("before_due",)),
        "every": ("counted", ("after",)),
    }

    @staticmethod
    def shown(reminder: dict[str, Any]) -> dict[str, Any]:
        return reminder | {"counted": "before_due" if "before_due" in reminder else "after"}

    def setting(self, bench: Workbench) -> Any:
        settings = super().setting(bench)
        way = settings.pop("counted")
        if settings and way == "after" and way not in settings:
            raise EditError(say("Say after how long the reminder first runs, or remove it."), self.after.name)
        if settings and way not in settings:
            raise EditError(say("Say how long before it is due the reminder runs, or remove it."), self.before_due.name)
        return settings
