"""The form of an action."""

from typing import Any

from wtforms import BooleanField, RadioField, SelectField

from engine.definition.editing.workbench import Workbench
from engine.definition.spec.places import Place
from studio.editor.parts.base import PartForm
from studio.editor.parts.outcome import ACTION_TYPES
from studio.editor.parts.reference import targets_field
from studio.inputs.text import name_field, text_field


class ActionForm(PartForm):
    label = name_field(placeholder="Board approves")
    by = targets_field("By", placeholder="The process admins")
    share = RadioField("How many of them", choices={"number": "A number", "majority": "A majority", "all": "All"})
    count = text_field(
        "Number", "Each must be a different person, also across the outcome’s actions.", inputmode="numeric"
    )
    not_by = targets_field("But not by", "For four eyes, choose whoever decided an earlier state.")
    own_requests = BooleanField("The requester counts too, if among them")
    type = SelectField("Button", choices=ACTION_TYPES, default="", description="It only sets the button’s look.")

    SHOWN_WHEN = {"count": ("share", ("number",))}

    def shown(self, stored: dict[str, Any]) -> dict[str, Any]:
        count = stored.get("count", 1)
        counted = {"share": "number", "count": str(count)} if isinstance(count, int) else {"share": count, "count": "1"}
        return super().shown(stored) | counted

    def part_settings(self, bench: Workbench, place: Place) -> dict[str, Any]:
        return super().part_settings(bench, place) | ({} if self.share.data == "number" else {"count": self.share.data})
