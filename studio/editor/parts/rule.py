"""The form of a rule."""

from typing import Any

from wtforms import RadioField

from engine.definition.editing.workbench import EditError, Workbench
from engine.definition.spec.places import Place
from engine.definition.spec.process import RuleSpec
from engine.messages import say
from studio.editor.forms.declared import as_declared, editing
from studio.editor.forms.offers import Offers
from studio.editor.forms.part import PartForm

_PATH = say("A state, or one of its outcomes")


@editing(RuleSpec)
class RuleForm(PartForm):
    shape = RadioField(
        say("A request must"),
        choices={"reach": say("Reach it only after"), "never": say("Never reach it")},
        description=say("Every possible run is searched for one that breaks this rule."),
    )
    reach = as_declared(placeholder=_PATH)
    only_after = as_declared(placeholder=_PATH)
    never = as_declared(placeholder=_PATH)
    when = as_declared(say("Tested when the request gets there. A test of a blank field counts as true."))

    SHOWN_WHEN = {"reach": ("shape", ("reach",)), "only_after": ("shape", ("reach",)), "never": ("shape", ("never",))}

    def shown(self, stored: dict[str, Any]) -> dict[str, Any]:
        return stored | {"shape": "never" if "never" in stored else "reach"}

    def prepare(self, offers: Offers) -> None:
        super().prepare(offers)
        for row in self.when.forms:
            row.people.creates = ""  # Testers write rules, and may not add groups.

    def part_settings(self, bench: Workbench, place: Place) -> dict[str, Any]:
        for name in self.SHOWN_WHEN:
            if self.is_shown(name) and not self[name].data:
                raise EditError(say("Choose a state or an outcome."), name)
        return super().part_settings(bench, place)
