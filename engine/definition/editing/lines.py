"""Setting up one of the usual approval lines: its people, and how a signature passes the request on."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from engine.definition.compiled import Outcome
from engine.definition.design import Design
from engine.definition.editing.amending import amend
from engine.definition.editing.endings import says_yes, suggested_kind
from engine.definition.editing.workbench import EditError, Workbench
from engine.definition.keys import NEXT_IN_LINE, label_from_key
from engine.definition.spec.places import Place
from engine.definition.targets import InField, Turn
from engine.messages import say, worded


class Limit(NamedTuple):
    """Without people it is any manager's, and without an amount there is none."""

    people: Sequence[str]
    up_to: str


def signing_outcome(design: Design, state: str) -> str | None:
    """The first that approves, by its type or its name, or else the first that is no refusal or return."""
    outcomes = design.process.states[state].outcomes.values() if state in design.process.states else ()
    awaited = [each for each in outcomes if each.awaited and not each.disabled]
    approvals = (each for each in awaited if each.type == "approve" or says_yes(each.label))
    return next((each.key for each in (*approvals, *filter(_may_lead_on, awaited))), None)


def _may_lead_on(outcome: Outcome) -> bool:
    is_refusal = {outcome.ends, suggested_kind(outcome.label)} & {"denied", "cancelled"}
    return outcome.type in (None, "resolve") and not is_refusal and all(each.state for each in outcome.options)


def field_for_approvers(bench: Workbench) -> str:
    """A new field in which the requester names them, as a target."""
    label = worded(say("Approvers"))
    place = bench.new_place(Place("field"), label)
    settings = {"type": "person", "multiple": True, "required": True, "help": worded(say("They sign in this order."))}
    bench.put(place, settings | {"label": "" if label == label_from_key(place.key) else label})
    return str(InField(place.key))


def to_the_last(destination: str) -> list[Any]:
    return [NEXT_IN_LINE, {"to": destination, "otherwise": True}]


def to_a_limit(destination: str, field: str, limits: Sequence[Limit], beyond: str | None) -> list[Any]:
    """With nowhere `beyond`, what nobody's limit covers cannot be approved."""

    def covers(limit: Limit) -> dict[str, Any]:
        amount = {field: {"le": limit.up_to}} if limit.up_to else {}
        return amount | ({str(Turn()): {"in": list(limit.people)}} if limit.people else {})

    otherwise = ({"to": path, "otherwise": True} for path in (NEXT_IN_LINE, beyond) if path)
    return [{"to": destination, "when": list(map(covers, limits))}, *otherwise]


def sign_in_turn(bench: Workbench, state: Place, options: list[Any]) -> None:
    """Gives the state to whoever's turn it is, and these options to its approval, which is added if there is none."""
    if bench.result().process.states.spelling(state.named(NEXT_IN_LINE).key):
        raise EditError(say("A state has the key %(key)s, which a line needs for itself.", key=NEXT_IN_LINE.upper()))
    amend(bench, state, by=())
    if key := signing_outcome(bench.result(), state.key):
        spec = bench.part(state).outcomes[key]
        if spec.needs or len(spec.next) > 1 or any(option.when or option.then for option in spec.next):
            raise EditError(
                say("This state’s approval has rules of its own, which a line would replace. Add a state for the line.")
            )
        amend(bench, state._replace(outcome=key), next=options, ends=None, by=[str(Turn())] if spec.after else ())
        return
    was_bare = not bench.part(state).outcomes
    unnamed = state._replace(outcome="")
    bench.put(bench.new_place(unnamed, worded(say("Approved"))), {"type": "approve", "next": options})
    if was_bare:
        bench.put(bench.new_place(unnamed, worded(say("Rejected"))), {"type": "deny", "ends": "denied"})
