"""The working calendar's part of the process's form."""

from typing import Any

from flask import url_for

from engine.definition.editing.workbench import EditError, Workbench
from engine.definition.fields.date import DateField
from engine.definition.time.calendar import WEEKDAYS, CalendarSpec
from engine.definition.time.public_holidays import place_name
from studio.editor.parts.offers import Offers
from studio.editor.parts.settings import Row, SettingsForm, capitalised
from studio.inputs.checkboxes import CheckboxesField
from studio.inputs.picker import Offer, Picker
from studio.inputs.rows import Rows
from studio.inputs.text import text_field
from studio.inputs.value import ValueInput


class OnePicker(Picker):
    def setting(self, _bench: Workbench) -> str | None:
        return self.one


class DayRow(Row):
    day = ValueInput("Day", field=DateField())

    def setting(self, bench: Workbench) -> Any:
        return self.day.value()


class CalendarForm(SettingsForm):
    timezone = OnePicker("Time zone")
    country = OnePicker(
        "Public holidays of",
        placeholder="No country",
        description="Days that are officially worked in place of a holiday count as working days.",
    )
    workdays = CheckboxesField("Working days", choices=capitalised(WEEKDAYS))
    hours = text_field(
        "Working hours",
        "With a break: 09:00-12:00, 13:00-18:00. A night shift: 22:00-06:00.",
        placeholder="09:00-17:00",
    )
    closed = Rows(DayRow, "Also closed on", adds="Closed day")
    open = Rows(DayRow, "Also open on", adds="Open day")

    @staticmethod
    def filled_from(spec: CalendarSpec) -> dict[str, Any]:
        days = {name: [{"day": day} for day in getattr(spec, name)] for name in ("closed", "open")}
        return spec.model_dump() | days | {"country": f"{spec.country}-{spec.region}".rstrip("-") or None}

    def prepare(self, offers: Offers) -> None:
        super().prepare(offers)
        for picker in (self.timezone, self.country):
            picker.url = url_for("editor.offers", key=offers.design.key, source=picker.short_name)
        self.country.offers = [Offer(code, place_name(code)) for code in self.country.data if code]

    def setting(self, bench: Workbench) -> Any:
        if not self.workdays.data:
            raise EditError("A calendar needs at least one working day.", self.workdays.name)
        country, _, region = (self.country.one or "").partition("-")
        return super().setting(bench) | {"country": country, "region": region}
