"""A row of the Table view, which edits only where its outcome leads, and the form that adds one."""

from typing import Any

from pydantic import ValidationError
from wtforms import BooleanField, HiddenField

from engine.definition.editing.contexts import part_shown
from engine.definition.editing.workbench import EditError, Workbench, settings_at
from engine.definition.keys import NEXT_IN_LINE, PREVIOUS, fold
from engine.definition.paths import destination_in, key_of, track_of
from engine.definition.spec.faults import faults
from engine.definition.spec.places import Place
from engine.definition.spec.process import OptionSpec, OutcomeSpec
from engine.definition.words.parts import path_words
from engine.messages import list_of, say
from engine.operations.designs.shown import form_fingerprint
from studio.editor.forms.offers import Offers
from studio.editor.forms.reference import Reference, chosen_name
from studio.editor.forms.settings import SettingsForm, listed
from studio.inputs.base import Form
from studio.inputs.picker import NEW
from studio.inputs.text import text_field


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
        form.options.is_only_searched = not place.is_new  # A page has many rows.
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
            names = list_of(path_words(bench.before.process, destination_in(place.track, path)) for path in paths)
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
