"""One of a table's columns, in the table's form."""

from typing import Any

from wtforms import HiddenField

from engine.definition.editing.workbench import Workbench
from engine.definition.fields import FIELD_TYPES
from engine.definition.keys import label_from_key
from engine.definition.spec.process import ColumnSpec
from studio.editor.forms.offers import Offers
from studio.editor.forms.settings import Row
from studio.editor.parts.field.inputs import FieldInputs
from studio.editor.parts.field.menus import FieldOffers


class ColumnRow(FieldInputs, Row):
    key = HiddenField(default="")  # given once it has a name, and kept whatever it is called later

    STEERING = ("label", *FieldInputs.STEERING)
    stored: dict[str, Any] = {}
    drawn: Any = ()

    @classmethod
    def shown(cls, key: str, stored: dict[str, Any]) -> dict[str, Any]:
        return cls.inputs_for(stored) | {"key": key, "label": stored.get("label") or label_from_key(key)}

    def prepare(self, offers: Offers) -> None:
        assert isinstance(offers, FieldOffers)
        self.type.choices = {name: each.type_label for name, each in FIELD_TYPES.items() if not each.holds_rows}
        self.type.object_data = self.stored.get("type", "text")
        self.prepare_as(FieldOffers(offers, self.as_field(self.key.data or ""), offers.own))

    def setting(self, bench: Workbench) -> Any:
        settings = self.settings_of(ColumnSpec.setting_names(), bench)
        if settings.get("label") == label_from_key(self.key.data or "") and not self.stored.get("label"):
            del settings["label"]
        return settings
