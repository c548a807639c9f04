"""The form of an outcome, with its options and qualifiers."""

from typing import Any, get_args

from wtforms import BooleanField, HiddenField, RadioField, SelectField

from engine.definition.compiled import Process
from engine.definition.editing.exchanging import exchange_outcome
from engine.definition.editing.workbench import EditError, Workbench
from engine.definition.spec.places import Place
from engine.definition.spec.process import CLOSING_KINDS, ActionType, StateSpec
from studio.editor.parts.base import LibraryPartForm
from studio.editor.parts.conditions import Condition, condition_rows
from studio.editor.parts.offers import Offers
from studio.editor.parts.options import Options, option_rows
from studio.editor.parts.qualifiers import Qualifiers, qualifier_rows
from studio.editor.parts.reference import Reference, targets_field
from studio.editor.parts.settings import capitalised, listed
from studio.editor.parts.state import deciders_of, followers_of
from studio.inputs.duration import DurationField
from studio.inputs.text import name_field

ACTION_TYPES = {"": "Plain", **capitalised(get_args(ActionType))}
_KIND_SUGGESTED = {"deny": "denied", "cancel": "cancelled", "restart": "start", "resolve": "complete"}


def _suggested_ending(outcome_type: str | None) -> str | None:
    kind = _KIND_SUGGESTED.get(outcome_type or "")
    return kind if kind in CLOSING_KINDS else None


def suggested_state(process: Process, state: str, outcome_type: str) -> str | None:
    keys = [key for key, each in process.states.items() if not each.disabled]
    if outcome_type == "approve":
        later = keys[keys.index(state) + 1 :] if state in keys else []
        return next((key for key in later if process.states[key].kind not in ("denied", "cancelled")), None)
    return next((key for key in keys if process.states[key].kind == _KIND_SUGGESTED.get(outcome_type)), None)


class OutcomeForm(LibraryPartForm):
    label = name_field(placeholder="Approved")
    type = SelectField("Button", choices=ACTION_TYPES, default="")
    child_disabled = BooleanField("Disabled here", description="Not offered in this process. Its settings are kept.")
    result = RadioField("What happens", choices={"next": "Moves on", "ends": "Ends the request", "stays": "Stays"})
    next = Options("Options", description="With several, conditions choose, or else whoever decides.")
    suggested_next = HiddenField()
    ends = SelectField("Ends as", choices=capitalised(CLOSING_KINDS), default="complete")
    by = targets_field(
        "Decided by",
        "Any one of them. The requester counts only if named as “The requester”.",
        placeholder="As the state says",
    )
    needs = Reference(
        "Needs all of", "actions", many=True, description="For several signatures or a vote, use actions."
    )
    also_by = targets_field("Or alone by", "They can complete it on their own, but are not waited for.")
    optional = BooleanField("Nobody is waited for", description="It is offered, but puts the request in no inbox.")
    when = Condition("Offered only if")
    require = Reference("Requires", "requirements", many=True, description="What must be given with each vote.")
    edit = Reference("May change", "fields", many=True, description="Fields that can be changed with this outcome.")
    qualifiers = Qualifiers("Qualifiers", description="Reasons to choose from, such as “Over budget”.")
    after = DurationField(
        "Taken by the clock after", may_be_due=True, description="From the start of the visit. 0 routes at once."
    )
    only_clock = BooleanField("Only the clock takes it", description="People then get no button for it.")
    then = Reference("Afterwards, run", "activities", many=True)

    SHOWN_WHEN = {"next": ("result", ("next",)), "ends": ("result", ("ends",))}

    @property
    def _state(self) -> StateSpec | None:
        return self.design.spec.states.get(self.place.key) if self.place.section == "state" else None

    @property
    def closes_as(self) -> str | None:
        return self._state.kind if self._state and self._state.kind in CLOSING_KINDS else None

    def shown(self, stored: dict[str, Any]) -> dict[str, Any]:
        options = option_rows(stored.get("next"))
        ends = stored.get("ends") or self.closes_as
        is_ending = "ends" in stored or (ends and not options)
        replaces_shared = self.part is None and self.place.outcome in self.compiled.everywhere
        return super().shown(stored) | {
            "result": "stays" if stored.get("stays") else "ends" if is_ending else "next",
            "next": options or [{}],
            "ends": ends or _suggested_ending(stored.get("type")) or "complete",
            "when": list(condition_rows(stored.get("when"))),
            "qualifiers": qualifier_rows(self.design.library, self.place.own_key, stored.get("qualifiers")),
            "only_clock": "after" in stored and not stored.keys() & {"by", "needs"},
            "child_disabled": stored.get("child_disabled", replaces_shared),
        }

    def prepare(self, offers: Offers) -> None:
        super().prepare(offers)
        self.qualifiers.inherited = self.design.library.item("outcome", self.place.own_key).children
        self.qualifiers.own = tuple(self.part.qualifiers) if self.part else ()
        self.next.follow_conditions()
        for entry in self.next.entries:
            entry.form.to.suggested_kind = _KIND_SUGGESTED.get(self.type.data)

    def after_choosing(self, name: str) -> None:
        if name != "type":
            return
        first = self.next.entries[0].form.to if self.next.entries else None
        # The arrow keys pass Approve on their way to Deny: a suggestion follows the button, and a choice stays.
        if first and (not first.data or first.one == self.suggested_next.data):
            self.suggested_next.data = suggested_state(self.compiled, self.place.key, self.type.data)
            first.data = listed(self.suggested_next.data)
        if not getattr(self.part, "ends", None):
            # While it is hidden, it holds no choice of the owner's.
            otherwise = self.ends.data if self.result.data == "ends" else self.closes_as or "complete"
            self.ends.data = _suggested_ending(self.type.data) or otherwise

    def place_on(self, bench: Workbench) -> Place:
        if self.part is not None and self.key.data == self.place.own_key and not self.is_kept("label"):
            return exchange_outcome(bench, self.place, self.typed_name)
        return super().place_on(bench)

    def part_settings(self, bench: Workbench, place: Place) -> dict[str, Any]:
        settings = super().part_settings(bench, place)
        if settings.get("ends") == self.closes_as and not getattr(self.part, "ends", None):
            settings.pop("ends", None)
        if self.result.data == "next" and self.closes_as and not settings.get("next") and not self.child_disabled.data:
            raise EditError("Choose a next state, or let this outcome end the request.", "result")
        if "after" in settings:
            settings |= self._people_beside_the_clock(settings)
        elif self.place.outcome in followers_of(self._state) and self.is_kept("by") and "needs" not in settings:
            del settings["by"]
        return settings | {"stays": self.result.data == "stays"}

    def _people_beside_the_clock(self, settings: dict[str, Any]) -> dict[str, Any]:
        """A timed outcome that names nobody is the clock's alone, so those who are to keep it must be named."""
        if self.only_clock.data:
            return {} if self.only_clock.object_data else {"by": [], "needs": [], "also_by": []}
        if settings.keys() & {"by", "needs"}:
            return {}
        if self.place.section == "everywhere":
            raise EditError("Choose who may take it before the clock does, or tick “Only the clock takes it”.", "by")
        return {"by": deciders_of(self._state)}
