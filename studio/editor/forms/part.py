"""The form of one part: filled from its settings, and saved to the workbench."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, ClassVar

from pydantic import ValidationError
from wtforms import Field, FormField, HiddenField, StringField, TextAreaField

from engine.definition.design import Design
from engine.definition.editing.contexts import part_shown, spec_showing
from engine.definition.editing.workbench import PART_TYPES, EditError, Workbench, settings_at
from engine.definition.keys import label_from_key
from engine.definition.spec.faults import faults
from engine.definition.spec.places import Place, part_at
from engine.definition.spec.scenario import Step
from engine.definition.spec.settings import with_plain_line_ends
from engine.messages import say
from engine.operations.designs.shown import form_fingerprint
from studio.editor.forms.conditions import as_sentence
from studio.editor.forms.offers import Offers
from studio.editor.forms.settings import SettingsForm
from studio.inputs.base import Form
from studio.inputs.duration import DurationField
from studio.inputs.picker import Picker
from studio.inputs.rows import Rows
from studio.inputs.text import text_field
from studio.inputs.value import ValueInput


class KeepingForm(SettingsForm):
    """A setting whose inputs come back as they were drawn stays as it is stored, whatever they could not show of it."""

    # Further inputs on which a setting depends.
    GOES_WITH: ClassVar[dict[str, tuple[str, ...]]] = {}

    stored: dict[str, Any]
    drawn: Any  # the same form as the stored settings fill it, or no inputs if there are none

    def shown_for(self, name: str) -> tuple[str, ...]:
        """A stored setting that does not go with the stored choice is shown too, so that it can be cleared."""
        choice = self[self.SHOWN_WHEN[name][0]].object_data
        is_stored = self.stored.get(name, choice) != choice
        return (*super().shown_for(name), *[choice] * is_stored)

    @cached_property
    def _untouched(self) -> set[str]:
        return {field.short_name for field in self.drawn if entered(field) == entered(self[field.short_name])}

    def is_kept(self, name: str) -> bool:
        return self._untouched.issuperset([name, *self.SHOWN_WHEN.get(name, ())[:1], *self.GOES_WITH.get(name, ())])

    def is_read(self, name: str) -> bool:
        return super().is_read(name) and not self.is_kept(name)

    def settings_of(self, names: Iterable[str], bench: Workbench) -> dict[str, Any]:
        names = list(names)
        kept = {name: self.stored[name] for name in names if name in self.stored and self.is_kept(name)}
        return kept | super().settings_of(names, bench)


class PartForm(KeepingForm, Form):
    seen = HiddenField()

    def __init__(self, offers: Offers, place: Place, **more: Any) -> None:
        self.offers, self.place = offers.at(place), place
        self.design: Design = offers.design
        self.compiled = offers.process
        self.spec = spec_showing(self.design, place)
        self.part = part_at(self.spec, place)
        self.stored = settings_at(self.spec, place) or {}
        super().__init__(data={**self.shown(self.stored), "seen": form_fingerprint(self.design, place)}, **more)
        self.prepare(self.offers)

    def shown(self, stored: dict[str, Any]) -> dict[str, Any]:
        """What fills the fields."""
        return {**stored, "label": stored.get("label") or self._label_by_default(self.place)}

    def _label_by_default(self, place: Place) -> str:
        return label_from_key(place.own_key if place.section else self.design.key)

    @cached_property
    def drawn(self) -> Any:
        return () if self.part is None else type(self)(self.offers, self.place, formdata=None)

    def obey(self, command: str, argument: str) -> None:
        """Change the form without saving it."""
        for form in self.all_forms() if command == "refresh" else ():
            form.after_choosing(argument)
        self.prepare(self.offers)

    def read_back(self, design: Design, place: Place) -> dict[str, str]:
        """Each condition of the part as this design has it, in words, by the name of its input."""
        return {"when": as_sentence(design.process, place, part_shown(design, place).when)} if "when" in self else {}

    def blank_row(self, rows: Rows) -> Any:
        entry = rows.blank()
        entry.form.prepare(vars(rows)["offers"])
        return entry

    def part_settings(self, bench: Workbench, place: Place) -> dict[str, Any]:
        settings = self.settings_of(PART_TYPES[place.kind].setting_names(), bench)
        if settings.get("label") == self._label_by_default(place) and not getattr(self.part, "label", ""):
            del settings["label"]
        return settings

    def save_to(self, bench: Workbench) -> Place:
        place = self.place_on(bench)
        try:
            bench.put(place, self.part_settings(bench, place))
        except ValidationError as error:
            path, message = faults(error, PART_TYPES.get(place.kind, Step))[0]
            raise EditError(message, self.input_at(path, bench)) from None
        return place

    def place_on(self, bench: Workbench) -> Place:
        return bench.new_place(self.place, self.typed_name) if self.place.is_new else self.place

    @property
    def typed_name(self) -> str:
        return str(self["label"].data) if "label" in self._fields else ""


class LibraryPartForm(PartForm):
    """For a state or an outcome, whose label and description come from the library unless it has its own."""

    description = text_field(say("Description"), say("Shown to the people who work on a request here."), rows=2)
    key = text_field(
        say("Key"), say("What files and the API call it. It is fixed once it is published or used elsewhere too.")
    )

    def shown(self, stored: dict[str, Any]) -> dict[str, Any]:
        level, key = self.place.level, self.place.own_key
        if not key:
            return stored
        label = stored.get("label") or self.design.library.label(level, key)
        description = self.design.library.item(level, key).description_under(stored.get("description"))
        return {**stored, "label": label, "description": description, "key": key}

    def part_settings(self, bench: Workbench, place: Place) -> dict[str, Any]:
        typed = {"label": self.typed_name, "description": self.description.data}
        if place == self.place:
            typed = {name: text for name, text in typed.items() if not self.is_kept(name)}
            names = set(PART_TYPES[place.kind].setting_names()) - set(typed)
        else:
            # The name found or made the library's item, and a blank description is not meant to replace its own.
            typed = {"description": self.description.data} if self.description.data else {}
            names = set(PART_TYPES[place.kind].setting_names()) - {"label", "description"}
        return self.settings_of(names, bench) | bench.reword(place, typed)

    def save_to(self, bench: Workbench) -> Place:
        place = super().save_to(bench)
        return bench.change_key(place, self.key.data) if self.key.data not in ("", self.place.own_key) else place


def entered(field: Any) -> object:
    """What an input holds, in one shape whether it was just drawn or a browser has sent it back."""
    match field:
        case Rows():
            return list(map(all_entered, field.forms))
        case FormField():
            return all_entered(field.form)
        case ValueInput() | Picker():
            texts = field.data if isinstance(field, Picker) else field.texts
            return list(dict.fromkeys(filter(None, map(_text, texts))))
        case DurationField():
            return field.data or field.amount.strip() or None  # What cannot be read has been entered too.
        case TextAreaField():
            return _text(field.data)
        case StringField():
            return _text(field.data).replace("\n", "")  # A browser takes them out of a box of one line.
    return (set(field.data) if isinstance(field.data, list | tuple) else field.data) or None


def all_entered(fields: Iterable[Field]) -> list[object]:
    return [entered(field) for field in fields if field.type != "HiddenField"]


def _text(text: str | None) -> str:
    return with_plain_line_ends(text or "").strip()
