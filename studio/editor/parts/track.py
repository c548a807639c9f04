"""The form of a track, and the rows in which a state gains tracks."""

from functools import cached_property
from typing import Any

from engine.definition.editing import tracks
from engine.definition.editing.contexts import contexts_in, given_in, piece_track
from engine.definition.editing.pieces import lacking
from engine.definition.editing.workbench import PART_TYPES, EditError, Workbench
from engine.definition.keys import label_from_key
from engine.definition.spec.declarations import declared
from engine.definition.spec.places import Place, part_at
from engine.definition.spec.process import TrackSpec
from engine.definition.spec.settings import MAX_LABEL_LENGTH
from engine.definition.words.parts import place_words
from engine.messages import joined, list_of, say
from studio.editor.forms.declared import as_declared, editing
from studio.editor.forms.offers import Offers
from studio.editor.forms.part import PartForm
from studio.editor.forms.reference import Reference
from studio.editor.forms.settings import Row
from studio.inputs.checkboxes import CheckboxesField
from studio.inputs.rows import Rows
from studio.inputs.text import name_field, text_field

_OWN_STATES = say("None: it has states of its own")


class NewTrackRow(Row):
    called = text_field(say("Name"), longest=MAX_LABEL_LENGTH, placeholder=say("Legal"))
    uses = Reference(say("Shared piece"), "pieces", placeholder=_OWN_STATES)

    def setting(self, bench: Workbench) -> Any:
        return self.called.data or next((each.label for each in self.uses.offers if each.value == self.uses.one), "")


class NewTracks(Rows):
    def __init__(self, **more: Any) -> None:
        words = {"adds": say("Add a track"), "removes": say("Remove this track")}
        super().__init__(NewTrackRow, say("New tracks"), **words, **more)

    def add_to(self, bench: Workbench, holder: Place) -> None:
        """A state that has no way out yet gets the two usual joins."""
        named = [(name, row) for row in self.forms if (name := row.setting(bench))]
        for name, row in named:
            try:
                tracks.add_track(bench, holder, name, row.uses.one)
            except EditError as error:
                raise EditError(str(error), row.called.name) from None
        for status in ("complete", "denied") if named and not bench.part(holder).outcomes else ():
            tracks.add_join(bench, holder, status, {"ends": status})


@editing(TrackSpec)
class TrackForm(PartForm):
    label = name_field()
    child_disabled = as_declared(
        say("It is skipped in this process. Its settings are kept."), label=say("Disabled here")
    )
    when = as_declared(say("Otherwise it is skipped. While a tested field is blank, it starts."))
    uses = as_declared(say("The track runs that process’s latest published version."), placeholder=_OWN_STATES)
    put_back = CheckboxesField(say("Put back as the piece has it"), choices=[], validate_choice=False)
    key = text_field(say("Key"), say("What files and the API call it. It begins the path of each of its states."))

    def shown(self, stored: dict[str, Any]) -> dict[str, Any]:
        return super().shown(stored) | {"key": self.place.own_key}

    def prepare(self, offers: Offers) -> None:
        super().prepare(offers)
        self.put_back.choices = [(str(place), self._context_words(place)) for place in self._contexts]

    @cached_property
    def _contexts(self) -> list[Place]:
        return contexts_in(self.design.spec, self.place.key)

    def _context_words(self, place: Place) -> str:
        context = part_at(self.design.spec, place)
        settings = list_of(
            (declared(PART_TYPES[place.kind])[name].label for name in given_in(context, place)), "commas"
        )
        return joined(": ", filter(None, (place_words(self.compiled, place), settings)))

    @property
    def is_of_a_piece(self) -> bool:
        return piece_track(self.design.spec, self.place.track) is not None

    @property
    def lacking(self) -> list[str]:
        parts = lacking(self.compiled, self.place.key) if self.part and self.part.uses else {}
        return [part.label or label_from_key(place.key) for place, part in parts.items()]

    def save_to(self, bench: Workbench) -> Place:
        for place in contexts_in(bench.spec, self.place.key):
            if str(place) in (self.put_back.data or ()):
                bench.put_back(place)
        if not self.is_kept("uses"):
            tracks.require_free_to_use(bench, self.place, self.uses.one)
        place = super().save_to(bench)
        return (
            tracks.change_track_key(bench, place, self.key.data) if self.key.data not in ("", place.own_key) else place
        )
