"""The Table view: a row for each outcome, beside another process. A row edits only where its outcome leads."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from flask import request
from pydantic import ValidationError
from wtforms import BooleanField, HiddenField

from engine.definition.changes.beside import differences_beside, outcome_in_force
from engine.definition.changes.designs import Change, changes
from engine.definition.compiled import Outcome, Process
from engine.definition.design import Design
from engine.definition.editing.contexts import part_shown
from engine.definition.editing.workbench import EditError, Workbench, settings_at
from engine.definition.keys import NEXT_IN_LINE, PREVIOUS, fold, fold_for_search
from engine.definition.paths import key_of, path_in, track_of
from engine.definition.spec.faults import faults
from engine.definition.spec.levels import all_states, levels
from engine.definition.spec.places import Place, part_at
from engine.definition.spec.process import OptionSpec, OutcomeSpec
from engine.definition.words.parts import path_words, place_words
from engine.messages import list_of, say
from engine.operations.designs.processes import list_processes, open_process
from engine.operations.designs.shown import form_fingerprint
from studio.context import actor, site
from studio.display import page_of
from studio.editor.forms.offers import Offers
from studio.editor.forms.reference import Reference, chosen_name
from studio.editor.forms.settings import SettingsForm, listed
from studio.editor.page.opening import ProcessPage
from studio.inputs.base import Form
from studio.inputs.picker import NEW
from studio.inputs.text import text_field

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


class RowForm(SettingsForm, Form):
    seen = HiddenField()
    child_disabled = BooleanField(say("Disabled"))
    options = Reference(say("Options"), "destinations", many=True, creates="state")
    agreed = HiddenField()  # the question about removing options, as it was answered
    question = ""

    @classmethod
    def of(cls, offers: Offers, place: Place, **more: Any) -> "RowForm":
        part = part_shown(offers.design, place)
        stored = part and {"child_disabled": part.child_disabled, "options": [option.to for option in part.next]}
        form = cls(data={**(stored or {}), "seen": form_fingerprint(offers.design, place)}, **more)
        form.options.data = [path for path in form.options.data if path not in (form.agreed.data or "").split()]
        if not place.is_new:
            form.options.at_once = 0  # A page has many rows.
        form.prepare(offers.at(place))
        return form

    def save_to(self, bench: Workbench, place: Place) -> Place:
        before: tuple[OptionSpec, ...] = getattr(bench.part(place), "next", ())
        paths = {fold(path): path for path in listed(self.options.setting(bench))}
        self._ask_before_removing(bench, place, [option for option in before if fold(option.to) not in paths])
        kept = [option for option in before if fold(option.to) in paths]
        added = [
            {"to": path, "otherwise": any(option.when for option in kept)}
            for folded, path in paths.items()
            if all(fold(option.to) != folded for option in kept)
        ]
        settings = {"child_disabled": self.child_disabled.data, "next": [*kept, *added]}
        try:
            bench.put(place, (settings_at(bench.showing(place), place) or {}) | settings)
        except ValidationError as error:
            raise EditError(faults(error, OutcomeSpec)[0].message, "options") from None
        return place

    def _ask_before_removing(self, bench: Workbench, place: Place, removed: list[OptionSpec]) -> None:
        """Adding an option back would not bring back its conditions or activities."""
        paths = list(dict.fromkeys(option.to for option in removed if option.when or option.otherwise or option.then))
        if paths and self.agreed.data != " ".join(paths):
            self.question = " ".join(paths)
            # They stay in the row until the question is answered.
            stored = [path for path in self.options.object_data if path in (*paths, *self.options.data)]
            self.options.data = list(dict.fromkeys([*stored, *self.options.data]))
            self.options.fill(Offers(bench.before).at(place))
            names = list_of(path_words(bench.before.process, path_in(place.track, path)) for path in paths)
            question = say(
                "Remove the way to %(states)s? Its conditions and activities would go with it.", states=names
            )
            raise EditError(question)


class NewRowForm(RowForm):
    state = Reference(say("State"), "sources", creates="state", placeholder=say("State"))
    options = Reference(say("Options"), "destinations_anywhere", many=True, creates="state")
    outcome = text_field(say("Outcome"), placeholder=say("Outcome"))

    def add_to(self, bench: Workbench) -> Place:
        if not self.state.one or not self.outcome.data:
            raise EditError(say("Give a state and an outcome."), "outcome" if self.state.one else "state")
        (state,) = listed(self.state.setting(bench))
        self.options.level, self.options.source = track_of(state), "destinations"
        paths = [
            path for path in self.options.data if not path.startswith(NEW) and path not in (PREVIOUS, NEXT_IN_LINE)
        ]
        if any(track_of(path) != track_of(state) for path in paths):
            raise EditError(say("An arrow cannot lead into a track or out of one."), "options")
        self.options.data = [key_of(path) if path in paths else path for path in self.options.data]
        try:
            place = bench.new_place(Place("state", state, ""), chosen_name(self.outcome.data, "outcome"))
        except EditError as error:
            raise EditError(str(error), "outcome") from None
        return self.save_to(bench, place)
