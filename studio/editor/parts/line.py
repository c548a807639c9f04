"""A state's approval line. A state that has none is offered the usual ones by name."""

from typing import Any

from wtforms import SelectField

from engine.definition.design import Design
from engine.definition.editing import lines
from engine.definition.editing.contexts import part_shown
from engine.definition.editing.workbench import EditError, Workbench
from engine.definition.spec.places import Place
from engine.definition.targets import InField, Managers
from engine.messages import say
from studio.editor.forms.offers import Offers
from studio.editor.forms.reference import Reference
from studio.editor.forms.settings import Row, SettingsForm, listed, setting_of
from studio.inputs.rows import Rows
from studio.inputs.value import ValueInput

_NONE = {"": say("No line")}
_USUAL = {
    "chain": say("Up the chain of managers, to a limit"),
    "fixed": say("A fixed order"),
    "chosen": say("Chosen by the requester"),
}
_AS_IT_IS = {"listed": say("These people, in order")}


class PlaceRow(Row):
    who = Reference(say("Who signs"), "in_line", placeholder=say("Type a user’s name…"))
    IS_ONE_LINE = True

    def setting(self, bench: Workbench) -> Any:
        return self.who.one


class LimitRow(Row):
    who = Reference(
        say("A manager who is among"), "targets", many=True, creates="group", placeholder=say("Any manager")
    )
    up_to = ValueInput(say("May sign for up to"), description=say("Blank for any amount."))

    def setting(self, bench: Workbench) -> Any:
        amount = self.up_to.value()
        people = listed(self.who.setting(bench))
        return lines.Limit(people, str(amount or "")) if people or amount else None


class LineForm(SettingsForm):
    way = SelectField(
        say("People sign one after another"),
        choices=_NONE | _USUAL,
        default="",
        description=say("Each has a deadline and reminders of their own. A change of the data asks them again."),
    )
    people = Rows(PlaceRow, say("In this order"), adds=say("Add a place"), removes=say("Remove this place"))
    named_in = Reference(say("The requester names them in"), "people_fields", placeholder=say("A new field, Approvers"))
    amount = Reference(say("The amount"), "numbers")
    limits = Rows(
        LimitRow,
        say("Signing limits"),
        adds=say("Add a limit"),
        removes=say("Remove this limit"),
        description=say(
            "It stops at the first manager whose limit covers it. With no limits, everyone up to the top signs."
        ),
    )
    beyond = Reference(
        say("If nobody’s limit covers it, it goes to"),
        "destinations",
        creates="state",
        placeholder=say("Nowhere: it cannot be approved"),
    )
    onward = Reference(say("Once it is signed, it goes to"), "destinations", creates="state")

    SHOWN_WHEN = {
        "people": ("way", ("fixed", "listed")),
        "named_in": ("way", ("chosen",)),
        **dict.fromkeys(("amount", "limits", "beyond"), ("way", ("chain",))),
        "onward": ("way", tuple(_USUAL)),
    }
    STEERING = ("amount",)

    @staticmethod
    def shown(design: Design, state: str, line: Any) -> dict[str, Any]:
        if line:
            return {"way": "listed", "people": [{"who": target} for target in listed(line)]}
        key = lines.signing_outcome(design, state)
        options = part_shown(design, Place("state", state, key)).next if key else ()
        return {"people": [{}, {}], "limits": [{}], "onward": options[0].to if options else None}

    def prepare(self, offers: Offers) -> None:
        super().prepare(offers)
        self.way.choices = _NONE | (_AS_IT_IS if "listed" in (self.way.data, self.way.object_data) else _USUAL)
        for row in self.limits.forms if (field := offers.process.fields.get(self.amount.one or "")) else ():
            row.up_to.field = field

    def setting(self, bench: Workbench) -> list[str]:
        if self.way.data == "chain":
            return [str(Managers())]
        if self.way.data == "chosen":
            return [str(InField(self.named_in.one)) if self.named_in.one else lines.field_for_approvers(bench)]
        people: list[str] = setting_of(self.people, bench) if self.way.data else []
        if self.way.data and not people:
            raise EditError(say("Name who signs, or choose No line."), self.way.name)
        return people

    def set_up(self, bench: Workbench, state: Place) -> None:
        """Once the state is saved, if one of the usual lines was chosen."""
        if self.way.data not in _USUAL:
            return
        if not self.onward.one:
            raise EditError(say("Choose where it goes once it is signed."), self.onward.name)
        limits = setting_of(self.limits, bench) if self.way.data == "chain" else []
        if any(limit.up_to for limit in limits) and not self.amount.one:
            raise EditError(
                say("Choose the amount. If there is none, add a number field to the form."), self.amount.name
            )
        onward = str(self.onward.setting(bench))
        if limits:
            beyond = self.beyond.setting(bench)
            options = lines.to_a_limit(onward, self.amount.one or "", limits, str(beyond) if beyond else None)
        else:
            options = lines.to_the_last(onward)
        lines.sign_in_turn(bench, state, options)
