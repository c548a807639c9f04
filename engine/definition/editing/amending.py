"""Changing one thing about a state or an outcome, and leaving the rest of it as it is."""

from collections.abc import Sequence
from typing import Any

from pydantic import ValidationError

from engine.definition.editing.exchanging import exchange_outcome
from engine.definition.editing.workbench import PART_TYPES, EditError, Workbench, settings_at
from engine.definition.spec.faults import faults
from engine.definition.spec.places import Place
from engine.definition.spec.process import StateSpec
from engine.messages import say


def existing(bench: Workbench, place: Place) -> Any:
    if (part := bench.part(place)) is None:
        raise EditError(say("Someone renamed or deleted this while you were editing it."))
    return part


def amend(bench: Workbench, place: Place, **settings: Any) -> Place:
    existing(bench, place)
    try:
        bench.put(place, (settings_at(bench.showing(place), place) or {}) | settings)
    except ValidationError as error:
        raise EditError(faults(error, PART_TYPES[place.kind])[0].message) from None
    return place


def rename(bench: Workbench, place: Place, name: str) -> Place:
    if place.section == "track":
        return amend(bench, place, label=name)
    description = existing(bench, place).description
    if (renamed := exchange_outcome(bench, place, name)) == place:
        return amend(bench, place, label=bench.reword(place, {"label": name}).get("label", ""))
    return amend(bench, renamed, description=description or None)


def deciders_of(state: StateSpec | None) -> tuple[str, ...]:
    """As an outcome would name them. One with a timer must, or it would be the clock's alone."""
    return state.by if state and state.by else ("turn",) if state and state.line else ("admins",)


def followers_of(state: StateSpec | None) -> list[str]:
    """The timed outcomes that name just those deciders, and so change along with the state."""
    outcomes, deciders = state.outcomes.items() if state else (), set(deciders_of(state))
    return [key for key, outcome in outcomes if outcome.after is not None and set(outcome.by) == deciders]


def bring_followers_along(bench: Workbench, place: Place, before: StateSpec | None) -> None:
    deciders = deciders_of(bench.part(place))
    for key in followers_of(before) if deciders_of(before) != deciders else ():
        amend(bench, place._replace(outcome=key), by=deciders)


def set_deciders(bench: Workbench, place: Place, targets: Sequence[str]) -> Place:
    before = existing(bench, place)
    amend(bench, place, by=targets)
    if place.kind == "state":
        bring_followers_along(bench, place, before)
    return place
