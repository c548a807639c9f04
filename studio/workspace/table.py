"""The Table view: a row for each outcome, editable in place, and beside another process."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from flask import request
from pydantic import ValidationError
from wtforms import BooleanField, HiddenField

from engine.definition.compiled import Outcome, Process
from engine.definition.design import Design
from engine.definition.faults import faults
from engine.definition.keys import fold
from engine.definition.places import Place, part_at
from engine.definition.process import OutcomeSpec, option_from_path
from engine.definition.wording import place_words
from engine.definition.workbench import EditError, Workbench, fingerprint, settings_at
from engine.operations.designs.processes import list_processes, open_process
from studio.context import actor, site
from studio.display import page_of
from studio.parts.offers import Offers
from studio.parts.reference import Reference, chosen_name
from studio.parts.settings import SettingsForm, listed
from studio.process.opening import ProcessPage
from studio.widgets.base import Form
from studio.widgets.text import text_field

ROWS_A_PAGE = 50


def outcome_at(process: Process, place: Place) -> Outcome | None:
    if place.section == "everywhere":
        return process.everywhere.find(place.key)
    state = process.states.find(place.key)
    return state.outcomes.find(place.own_key) if state else None


class RowForm(SettingsForm, Form):
    seen = HiddenField()
    child_disabled = BooleanField("Disabled")
    options = Reference("Options", "destinations", many=True, creates="state")

    @classmethod
    def of(cls, offers: Offers, place: Place, **more: Any) -> "RowForm":
        part = part_at(offers.design.spec, place)
        stored = part and {"child_disabled": part.child_disabled, "options": [option.to for option in part.next]}
        form = cls(data={**(stored or {}), "seen": fingerprint(offers.design, place)}, **more)
        form.options.at_once = 0
        form.prepare(offers)
        return form

    def save_to(self, bench: Workbench, place: Place) -> Place:
        """An option that stays keeps its conditions and activities."""
        settings = settings_at(bench.spec, place) or {}
        before = map(option_from_path, listed(settings.get("next")))
        paths = {fold(path): path for path in listed(self.options.setting(bench))}
        kept = [option for option in before if fold(option["to"]) in paths]
        added = [path for folded, path in paths.items() if all(fold(option["to"]) != folded for option in kept)]
        try:
            bench.put(place, settings | {"child_disabled": self.child_disabled.data, "next": kept + added})
        except ValidationError as error:
            raise EditError(faults(error, OutcomeSpec)[0].message, "options") from None
        return place


class NewRowForm(RowForm):
    state = Reference("State", "sources", creates="state", placeholder="State")
    outcome = text_field("Outcome", placeholder="Outcome")

    def add_to(self, bench: Workbench) -> Place:
        if not self.state.one or not self.outcome.data:
            raise EditError("Give a state and an outcome.", "outcome" if self.state.one else "state")
        (state,) = listed(self.state.setting(bench))
        try:
            place = bench.new_place(Place("state", state, ""), chosen_name(self.outcome.data, "outcome"))
        except EditError as error:
            raise EditError(str(error), "outcome") from None
        return self.save_to(bench, place)


class TableRow(NamedTuple):
    place: Place
    ours: Outcome | None
    theirs: Outcome | None
    is_in_process: bool  # whether our process has the row's state

    @property
    def differs(self) -> bool:
        return _gist(self.ours) != _gist(self.theirs)


def _gist(outcome: Outcome | None) -> object:
    return outcome and (outcome.disabled, outcome.ends, outcome.stays, [option.path for option in outcome.options])


def _places(design: Design, with_inherited: bool) -> Iterator[Place]:
    for key, state in design.spec.states.items():
        inherited = design.library.item("state", key).children if with_inherited else ()
        yield from (Place("state", key, name) for name in (*state.outcomes, *inherited))
    yield from (Place("everywhere", key) for key in design.spec.everywhere)


def row_at(here: ProcessPage, other: Design | None, place: Place) -> TableRow:
    is_in_process = place.section == "everywhere" or place.key in here.process.states
    theirs = outcome_at(other.process, place) if other else None
    return TableRow(place, outcome_at(here.process, place), theirs, is_in_process)


def other_design() -> Design | None:
    key = request.args.get("beside")
    return open_process(site(), actor(), key).design if key else None


def table(here: ProcessPage, selected: Place | None) -> dict[str, Any]:
    other, wanted = other_design(), fold(request.args.get("q", "").strip())
    by_state: dict[tuple[str, str], dict[Place, None]] = {}
    for place in (*_places(here.design, here.opened.can_edit), *(_places(other, False) if other else ())):
        by_state.setdefault((place.section, place.key if place.outcome else ""), {})[place] = None
    places = [place for group in by_state.values() for place in group]
    if wanted:
        places = [place for place in places if wanted in fold(f"{place} {place_words(here.process, place)}")]
    showing = next(
        (n for n, place in enumerate(places) if selected in (place, place.parent) and selected != Place()), None
    )
    page, offers = page_of(places, ROWS_A_PAGE, showing), here.offers
    return {
        "page": page,
        "current": None if showing is None else places[showing],
        "rows": [(row_at(here, other, place), RowForm.of(offers, place, formdata=None)) for place in page.items],
        "new_row": NewRowForm.of(offers, Place("state", "", ""), formdata=None),
        "other": other,
        "others": [listing for listing in list_processes(site(), actor()) if listing.key != here.key],
    }
