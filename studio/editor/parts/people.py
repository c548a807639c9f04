"""The forms of a group and of a test person."""

from typing import Any

from wtforms import BooleanField

from engine.definition.editing.workbench import EditError, Workbench
from engine.definition.spec.places import Place
from engine.definition.spec.settings import check_person_name
from studio.editor.parts.base import PartForm
from studio.editor.parts.reference import Reference
from studio.inputs.text import name_field


class GroupForm(PartForm):
    label = name_field(placeholder="Finance")


class TestPersonForm(PartForm):
    label = name_field(placeholder="finance_1", description="One word. Test people exist only in dry runs and tests.")
    groups = Reference("Groups", "groups", many=True)
    manager = Reference("Manager", "test_people", creates="person")
    admin = BooleanField("A process admin")

    def shown(self, stored: dict[str, Any]) -> dict[str, Any]:
        return stored | {"label": self.place.key}

    def save_to(self, bench: Workbench) -> Place:
        try:
            check_person_name(self.typed_name)
        except ValueError as error:
            raise EditError(f"{error}.", "label") from None
        return super().save_to(bench)
