"""The Table view: a row for each outcome, beside another process."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from flask import request

from engine.definition.changes.beside import differences_beside, outcome_in_force
from engine.definition.changes.designs import Change, changes
from engine.definition.compiled import Outcome, Process
from engine.definition.design import Design
from engine.definition.keys import fold_for_search
from engine.definition.paths import path_in
from engine.definition.spec.levels import all_states, levels
from engine.definition.spec.places import Place, part_at
from engine.definition.words.parts import place_words
from engine.operations.designs.processes import list_processes, open_process
from studio.context import actor, site
from studio.display import page_of
from studio.editor.page.opening import ProcessPage
from studio.editor.tabs.table_forms import NewRowForm, RowForm

ROWS_A_PAGE = 50


def outcome_at(process: Process, place: Place) -> Outcome | None:
    if place.section == "everywhere":
        return outcome_in_force(process, place)
    state = process.states.find(place.key)
    return state.outcomes.find(place.own_key) if state else None


class TableRow(NamedTuple):
    place: Place
    ours: Outcome | None
    theirs: Outcome | None
    is_in_process: bool  # whether our process has the row's state
    differences: list[str]


def _places(design: Design, with_inherited: bool) -> Iterator[Place]:
    for key, state in all_states(design.process.spec):
        inherited = design.library.item("state", key).children if with_inherited else ()
        yield from (Place("state", key, name) for name in (*state.outcomes, *inherited))
    for path, level in levels(design.process.spec):
        yield from (Place("everywhere", path_in(path, key)) for key in level.everywhere)


def row_at(here: ProcessPage, other: Design | None, place: Place) -> TableRow:
    is_in_process = part_at(here.process.spec, place.parent) is not None
    theirs = outcome_in_force(other.process, place) if other else None
    differences = differences_beside(other, here.design, place) if other else []
    return TableRow(place, outcome_at(here.process, place), theirs, is_in_process, differences)


def other_design() -> Design | None:
    key = request.args.get("beside")
    return open_process(site(), actor(), key).design if key else None


def _without_a_row(ours: Design, theirs: Design) -> list[Change]:
    """An outcome's row also tells of its state, so this leaves the states that have none, and all other parts."""
    rows = {*_places(ours, False), *_places(theirs, False)}
    told = rows | {place.parent for place in rows if place.outcome}
    return [change for change in changes(theirs, ours) if change.place not in told]


def table(here: ProcessPage, selected: Place | None) -> dict[str, Any]:
    other, wanted = other_design(), fold_for_search(request.args.get("q", "").strip())
    by_state: dict[tuple[str, str], dict[Place, None]] = {}
    for place in (*_places(here.design, here.opened.can_edit), *(_places(other, False) if other else ())):
        by_state.setdefault((place.section, place.key if place.outcome else ""), {})[place] = None
    places = [place for group in by_state.values() for place in group]
    if wanted:
        places = [place for place in places if wanted in fold_for_search(f"{place} {place_words(here.process, place)}")]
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
        "changes": _without_a_row(here.design, other) if other else [],
        "others": [listing for listing in list_processes(site(), actor()) if listing.key != here.key],
    }
