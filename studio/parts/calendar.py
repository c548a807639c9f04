"""The working calendar's part of the process's form."""

from typing import Any

from flask import url_for

from engine.definition.calendar import WEEKDAYS, CalendarSpec, countries
from engine.definition.fields import Field
from engine.definition.workbench import EditError, Workbench
from studio.parts.offers import Offers
from studio.parts.settings import Row, SettingsForm, capitalised
from studio.widgets.checkboxes import CheckboxesField
from studio.widgets.picker import Offer, Picker
from studio.widgets.rows import Rows
from studio.widgets.text import text_field
from studio.widgets.value import ValueInput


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

    @staticmethod
    def filled_from(spec: CalendarSpec) -> dict[str, Any]:
        closed = [{"day": day} for day in spec.closed]
        return spec.model_dump() | {"closed": closed, "country": spec.country or None}

    def prepare(self, offers: Offers) -> None:
        super().prepare(offers)
        for picker in (self.timezone, self.country):
            picker.url = url_for("workspace.offers", key=offers.design.key, source=picker.short_name)
        self.country.offers = [Offer(code, countries().get(code, code)) for code in self.country.data if code]

    def setting(self, bench: Workbench) -> Any:
        if not self.workdays.data:
            raise EditError("A calendar needs at least one working day.", self.workdays.name)
        return super().setting(bench)
