"""The form of the process's own settings."""

from typing import Any

from flask import url_for
from wtforms import BooleanField, FormField, SelectMultipleField, widgets

from engine.definition.calendar import WEEKDAYS, countries
from engine.definition.fields import Field
from engine.definition.keys import label_from_key
from engine.definition.places import Place
from engine.definition.workbench import EditError, Workbench
from studio.parts.base import PartForm
from studio.parts.offers import Offers
from studio.parts.reference import targets_field
from studio.parts.settings import Row, SettingsForm, capitalised
from studio.widgets.picker import Offer, Picker
from studio.widgets.rows import Rows
from studio.widgets.text import name_field, text_field
from studio.widgets.value import ValueInput


class CheckboxesField(SelectMultipleField):
    option_widget = widgets.CheckboxInput()


class OnePicker(Picker):
    def setting(self, _bench: Workbench) -> str | None:
        return self.one


class ClosedDayRow(Row):
    day = ValueInput("Closed on", field=Field("", "", "date"))

    def setting(self, bench: Workbench) -> Any:
        return self.day.value()


class CalendarForm(SettingsForm):
    timezone = OnePicker("Time zone")
    country = OnePicker("Public holidays of", placeholder="No country")
    workdays = CheckboxesField("Working days", choices=capitalised(WEEKDAYS))
    hours = text_field("Working hours", placeholder="09:00-17:00")
    closed = Rows(ClosedDayRow, "Also closed on", adds="Day")

    def prepare(self, offers: Offers) -> None:
        super().prepare(offers)
        for picker in (self.timezone, self.country):
            picker.url = url_for("workspace.offers", key=offers.design.key, source=picker.short_name)
        self.country.offers = [Offer(code, countries().get(code, code)) for code in self.country.data if code]

    def setting(self, bench: Workbench) -> Any:
        if not self.workdays.data:
            raise EditError("A calendar needs at least one working day.", self.workdays.name)
        return super().setting(bench)


class ProcessForm(PartForm):
    label = name_field()
    description = text_field(
        "Description", "Shown in the list of processes, and to someone about to start a request.", rows=3
    )
    started_by = targets_field("Started by", source="starters", placeholder="Anyone")
    visible_to = targets_field(
        "Also visible to",
        "A request is always visible to its requester, stakeholders, deciders and the process’s admins.",
    )
    own_requests = BooleanField(
        "People may decide their own requests", description="For processes that one person runs."
    )
    calendar = FormField(CalendarForm)

    def shown(self, stored: dict[str, Any]) -> dict[str, Any]:
        calendar = self.design.spec.calendar.model_dump()
        closed = [{"day": day} for day in calendar["closed"]]
        more = {"calendar": calendar | {"closed": closed, "country": calendar["country"] or None}}
        return stored | more | {"label": self.compiled.label, "started_by": self.design.spec.started_by}

    def part_settings(self, bench: Workbench, place: Place) -> dict[str, Any]:
        settings = super().part_settings(bench, place)
        if settings["label"] == label_from_key(self.design.key) and not self.design.spec.label:
            del settings["label"]
        return settings
