"""The form of a rule."""

from typing import Any

from wtforms import RadioField

from engine.definition.editing.workbench import EditError, Workbench
from engine.definition.spec.places import Place
from studio.editor.parts.base import PartForm
from studio.editor.parts.conditions import Condition, condition_rows
from studio.editor.parts.offers import Offers
from studio.editor.parts.reference import Reference


class RuleForm(PartForm):
    shape = RadioField("A request must", choices={"reach": "Reach it only after", "never": "Never reach it"})
    reach = Reference("Reach", "paths", placeholder="A state, or one of its outcomes")
    only_after = Reference("Only after", "paths", placeholder="A state, or one of its outcomes")
    never = Reference("Never reach", "paths", placeholder="A state, or one of its outcomes")
    when = Condition("When", description="Read on getting there. A blank counts as true.")

    SHOWN_WHEN = {"reach": ("shape", ("reach",)), "only_after": ("shape", ("reach",)), "never": ("shape", ("never",))}

    def shown(self, stored: dict[str, Any]) -> dict[str, Any]:
        return stored | {
            "shape": "never" if "never" in stored else "reach",
            "when": list(condition_rows(stored.get("when"))),
        }

    def prepare(self, offers: Offers) -> None:
        super().prepare(offers)
        for entry in self.when.entries:
            entry.form.people.creates = ""  # Testers write rules, and may not add groups.

    def part_settings(self, bench: Workbench, place: Place) -> dict[str, Any]:
        for name in self.SHOWN_WHEN:
            if self.is_shown(name) and not self[name].data:
                raise EditError("Choose a state or an outcome.", name)
        return super().part_settings(bench, place)
