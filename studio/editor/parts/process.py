"""The form of the process's own settings, with its working calendar."""

from typing import Any

from wtforms import FormField

from engine.definition.editing.workbench import EditError, Workbench
from engine.definition.fields.date import DateField
from engine.definition.spec.process import ProcessSpec
from engine.definition.time.calendar import CalendarSpec
from engine.definition.time.public_holidays import place_name
from engine.messages import say
from studio.context import site
from studio.editor.forms.declared import as_declared, editing
from studio.editor.forms.offers import Offers
from studio.editor.forms.part import PartForm
from studio.editor.forms.settings import Row, SettingsForm
from studio.inputs.picker import Offer, Picker
from studio.inputs.rows import Rows
from studio.inputs.text import name_field
from studio.inputs.value import ValueInput


class DayRow(Row):
    day = ValueInput(say("Day"), field=DateField())
    IS_ONE_LINE = True

    def setting(self, bench: Workbench) -> Any:
        return self.day.value()


@editing(CalendarSpec)
class CalendarForm(SettingsForm):
    timezone = Picker(say("Time zone"))
    workdays = as_declared()
    hours = as_declared(
        say("With a break: 09:00-12:00, 13:00-18:00. A night shift: 22:00-06:00."), placeholder="09:00-17:00"
    )
    country = Picker(
        say("Public holidays of"),
        description=say("Days that are officially worked in place of a holiday count as working days."),
        placeholder=say("No country"),
    )
    region = None  # chosen along with its country
    closed = Rows(DayRow, say("Also closed on"), adds=say("Add closed day"))
    open = Rows(DayRow, say("Also open on"), adds=say("Add open day"))

    @staticmethod
    def shown(spec: CalendarSpec) -> dict[str, Any]:
        days = {name: [{"day": day} for day in getattr(spec, name)] for name in ("closed", "open")}
        return spec.model_dump() | days | {"country": f"{spec.country}-{spec.region}".rstrip("-") or None}

    def prepare(self, offers: Offers) -> None:
        super().prepare(offers)
        for picker in (self.timezone, self.country):
            picker.url = offers.url(picker.short_name)
        self.country.offers = [Offer(code, place_name(code)) for code in self.country.data if code]

    def setting(self, bench: Workbench) -> Any:
        if not self.workdays.data:
            raise EditError(say("A calendar needs at least one working day."), self.workdays.name)
        country, _, region = (self.country.one or "").partition("-")
        return super().setting(bench) | {"country": country, "region": region}


@editing(ProcessSpec)
class ProcessForm(PartForm):
    label = name_field()
    description = as_declared(say("Shown in the list of processes, and to someone about to start a request."), rows=3)
    started_by = as_declared(source="starters", placeholder=say("Anyone"))
    visible_to = as_declared(
        say("A request is always visible to its requester, stakeholders, deciders and the process’s admins.")
    )
    own_requests = as_declared(say("For processes that one person runs."))
    numbering = as_declared(
        say("Gives each request a reference. The count starts afresh with each year or month that you put in."),
        placeholder="EXP-{year}-{number:4}",
    )
    title = as_declared(say("Filled in from the form, so that nobody is asked for a title."))
    calendar = FormField(CalendarForm)

    @property
    def first_reference(self) -> str:
        numbering, calendar = self.compiled.numbering, self.compiled.calendar
        return numbering.reference(calendar.day_of(site().now())) if numbering else ""

    @property
    def title_placeholders(self) -> list[str]:
        return [f"{{{name}}}" for name in (*self.compiled.fields, "requester")]

    def shown(self, stored: dict[str, Any]) -> dict[str, Any]:
        return super().shown(stored) | {"calendar": CalendarForm.shown(self.design.spec.calendar)}
