"""The form of the process's own settings."""

from typing import Any

from wtforms import BooleanField, FormField

from engine.definition.editing.workbench import Workbench
from engine.definition.keys import label_from_key
from engine.definition.spec.places import Place
from studio.editor.parts.base import PartForm
from studio.editor.parts.calendar import CalendarForm
from studio.editor.parts.reference import targets_field
from studio.inputs.text import name_field, text_field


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
        calendar = CalendarForm.filled_from(self.design.spec.calendar)
        return stored | {"label": self.compiled.label, "calendar": calendar}

    def part_settings(self, bench: Workbench, place: Place) -> dict[str, Any]:
        settings = super().part_settings(bench, place)
        if settings.get("label") == label_from_key(self.design.key) and not self.design.spec.label:
            del settings["label"]
        return settings
