"""The form of an outcome, with its options and qualifiers."""

from typing import Any, get_args

from wtforms import BooleanField, HiddenField, RadioField, SelectField

from engine.definition.compiled import Process
from engine.definition.exchanging import exchange_outcome
from engine.definition.library import Library
from engine.definition.places import Place
from engine.definition.process import CLOSING_KINDS, ActionType, option_from_path
from engine.definition.settings import MAX_LABEL_LENGTH
from engine.definition.workbench import EditError, Workbench
from studio.parts.base import LibraryPartForm
from studio.parts.conditions import Condition, condition_rows
from studio.parts.offers import Offers
from studio.parts.reference import Reference, targets_field
from studio.parts.settings import Row, capitalised, listed
from studio.widgets.duration import DurationField
from studio.widgets.rows import Rows
from studio.widgets.text import name_field, text_field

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


class OptionRow(Row):
    to = Reference("Next state", "destinations", creates="state", placeholder="Choose a state, or type a new one")
    when = Condition("Only if")
    otherwise = BooleanField("Only if no other option holds")
    then = Reference("On the way, run", "activities", many=True)

    def setting(self, bench: Workbench) -> Any:
        settings = super().setting(bench)
        if "to" not in settings and any(settings.values()):
            raise EditError("Choose the next state, or remove this option.", self.to.name)
        return settings if "to" in settings else None


class QualifierRow(Row):
    key = Reference("Qualifier", "qualifiers", creates="qualifier", placeholder="Choose or type")
    child_disabled = BooleanField("Disabled here")
    label = text_field("Label here", longest=MAX_LABEL_LENGTH)
    description = text_field("Description here")


class Qualifiers(Rows):
    def __init__(self, label: str = "", **more: Any) -> None:
        super().__init__(QualifierRow, label, adds="Qualifier", **more)
        self.inherited: tuple[str, ...] = ()
        self.own: tuple[str, ...] = ()

    def setting(self, bench: Workbench) -> dict[str, Any]:
        contexts: dict[str, Any] = {}
        for row in (entry.form for entry in self.entries):
            settings = row.setting(bench)
            if key := settings.pop("key", None):
                contexts[key] = settings
            elif any(settings.values()):
                raise EditError("Choose the qualifier, or remove this row.", row.key.name)
        for key, context in contexts.items():
            typed, is_added = context.pop("description", ""), key not in (*self.inherited, *self.own)
            # A row that is being added has not shown the library's description, so its blank does not replace it.
            if typed != bench.before.library.item("qualifier", key).description and (typed or not is_added):
                context["description"] = typed
        # Inherited ones that stand first, untouched and in the library's order, need no context.
        remaining = iter(self.inherited)
        for key in list(contexts):
            if any(contexts[key].values()) or "description" in contexts[key] or key not in remaining:
                break
            del contexts[key]
        return contexts


def _qualifier_rows(library: Library, key: str, stored: Any) -> list[dict[str, Any]]:
    contexts = stored if isinstance(stored, dict) else {name: {} for name in listed(stored)}
    untouched: dict[str, Any] = {name: {} for name in library.item("outcome", key).children if name not in contexts}
    return [
        {"key": name, "description": library.item("qualifier", name).description, **each}
        for name, each in (untouched | contexts).items()
    ]


class OutcomeForm(LibraryPartForm):
    label = name_field(placeholder="Approved")
    type = SelectField("Button", choices=ACTION_TYPES, default="")
    child_disabled = BooleanField("Disabled here", description="Not offered in this process. Its settings are kept.")
    result = RadioField("What happens", choices={"next": "Moves on", "ends": "Ends the request", "stays": "Stays"})
    next = Rows(
        OptionRow, "Options", adds="Option", description="With several, conditions choose, or else whoever decides."
    )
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
        "Taken by the clock after",
        may_be_due=True,
        description="From the start of the visit. 0 routes at once. People may take it too only if it names them.",
    )
    then = Reference("Afterwards, run", "activities", many=True)

    SHOWN_WHEN = {"next": ("result", ("next",)), "ends": ("result", ("ends",))}

    @property
    def closes_as(self) -> str | None:
        state = self.compiled.states.get(self.place.key) if self.place.section == "state" else None
        return state.kind if state and state.kind in CLOSING_KINDS else None

    def shown(self, stored: dict[str, Any]) -> dict[str, Any]:
        options = list(map(option_from_path, listed(stored.get("next"))))
        ends = stored.get("ends") or self.closes_as
        replaces_shared = self.part is None and self.place.outcome in self.compiled.everywhere
        return super().shown(stored) | {
            "result": "stays" if stored.get("stays") else "next" if options or not ends else "ends",
            "next": [{**option, "when": list(condition_rows(option.get("when")))} for option in options] or [{}],
            "ends": ends or _suggested_ending(stored.get("type")) or "complete",
            "when": list(condition_rows(stored.get("when"))),
            "qualifiers": _qualifier_rows(self.design.library, self.place.own_key, stored.get("qualifiers")),
            "child_disabled": stored.get("child_disabled", replaces_shared),
        }

    def prepare(self, offers: Offers) -> None:
        super().prepare(offers)
        self.qualifiers.inherited = self.design.library.item("outcome", self.place.own_key).children
        self.qualifiers.own = tuple(self.part.qualifiers) if self.part else ()
        for entry in self.next.entries:
            entry.form.to.suggested_kind = _KIND_SUGGESTED.get(self.type.data)

    def obey(self, command: str, argument: str) -> None:
        first = self.next.entries[0].form.to if self.next.entries else None
        if command == "refresh" and argument == "type":
            # The arrow keys pass Approve on their way to Deny: a suggestion follows the button, and a choice stays.
            if first and (not first.data or first.one == self.suggested_next.data):
                self.suggested_next.data = suggested_state(self.compiled, self.place.key, self.type.data)
                first.data = listed(self.suggested_next.data)
            if not getattr(self.part, "ends", None):
                # While it is hidden, it holds no choice of the owner's.
                otherwise = self.ends.data if self.result.data == "ends" else self.closes_as or "complete"
                self.ends.data = _suggested_ending(self.type.data) or otherwise
        super().obey(command, argument)

    def place_on(self, bench: Workbench) -> Place:
        if self.part is not None and self.key.data == self.place.own_key:
            return exchange_outcome(bench, self.place, self.typed_name)
        return super().place_on(bench)

    def part_settings(self, bench: Workbench, place: Place) -> dict[str, Any]:
        settings = super().part_settings(bench, place)
        if settings.get("ends") == self.closes_as and not getattr(self.part, "ends", None):
            settings.pop("ends", None)
        if self.result.data == "next" and self.closes_as and not settings.get("next") and not self.child_disabled.data:
            raise EditError("Choose a next state, or let this outcome end the request.", "result")
        return settings | {"stays": self.result.data == "stays"}
