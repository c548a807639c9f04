"""How a form is filled from a part's settings, and gives them back."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, ClassVar, cast

import wtforms
from flask import url_for
from pydantic import ValidationError
from wtforms import Field, FormField, HiddenField, StringField, TextAreaField
from wtforms.validators import InputRequired, Length

from engine.definition.design import Design
from engine.definition.faults import faults
from engine.definition.keys import fold, label_from_key
from engine.definition.places import Place, part_at
from engine.definition.scenario import Step
from engine.definition.settings import MAX_LABEL_LENGTH, MAX_TEXT_LENGTH, check_text
from engine.definition.workbench import PART_TYPES, EditError, Workbench, fingerprint, settings_at
from studio.parts.offers import SHOWN_AT_ONCE, TARGET_SOURCES, Offers
from studio.widgets.base import Form, trimmed
from studio.widgets.picker import NEW, Offer, Picker
from studio.widgets.rows import Rows
from studio.widgets.value import ValueInput


def listed(value: Any) -> list[Any]:
    """A file may give one item where a list is expected."""
    return [] if value is None else list(value) if isinstance(value, list | tuple) else [value]


def capitalised(values: Iterable[str]) -> dict[str, str]:
    return {value: value.capitalize() for value in values}


def storable(longest: int) -> Any:
    def validate(_form: Any, field: Field) -> None:
        try:
            check_text(field.data or "", longest)
        except ValueError as error:
            raise wtforms.ValidationError(f"{error}.") from None

    return validate


def name_field(label: str = "Name", placeholder: str = "", description: str = "") -> Any:
    checks = [InputRequired("Type a name."), Length(min=1, message="Type a name."), storable(MAX_LABEL_LENGTH)]
    hints = {"placeholder": placeholder, "autocomplete": "off"}
    return StringField(label, checks, filters=[trimmed], description=description, render_kw=hints)


def text_field(label: str, description: str = "", rows: int = 0, longest: int = MAX_TEXT_LENGTH, **hints: Any) -> Any:
    kind, size = (TextAreaField, {"rows": rows}) if rows else (StringField, {"autocomplete": "off"})
    return kind(label, [storable(longest)], filters=[trimmed], description=description, render_kw=size | hints)


def chosen_name(value: str, about: str) -> str:
    try:
        return check_text(value.removeprefix(NEW).strip(), MAX_LABEL_LENGTH)
    except ValueError as error:
        raise EditError(f"{error}.", about) from None


class Reference(Picker):
    """Picks among the process's own parts. A typed name becomes a new one, where it `creates`."""

    def __init__(self, label: str = "", source: str = "", **more: Any) -> None:
        super().__init__(label, **more)
        self.source = source
        self.at_once = SHOWN_AT_ONCE  # the rest are fetched as someone types
        self.suggested_kind: str | None = None  # for a next state that it creates

    def fill(self, offers: Offers) -> None:
        known = offers.of(self.source)
        if any(value.startswith(NEW) for value in self.data):
            # A name can be typed in full before its match has been fetched.
            named = {fold(NEW + offer.label): offer.value for offer in reversed(known.values())}
            self.data = [value if fold(value) in known else named.get(fold(value), value) for value in self.data]
        self.data = [known[fold(value)].value if fold(value) in known else value for value in self.data]
        chosen = (known.get(fold(value)) or self._stray(value) for value in self.data)
        self.offers = [*islice(known.values(), self.at_once), *chosen]
        if len(known) > self.at_once or self.source in TARGET_SOURCES:
            self.url = url_for("workspace.offers", key=offers.design.key, source=self.source)

    def _stray(self, value: str) -> Offer:
        if value.startswith((NEW, "user:")):
            return Offer(value, value.partition(":")[2])
        return Offer(value, f"{value} (missing)")

    def setting(self, bench: Workbench) -> list[str] | str | None:
        values = [self._created(bench, chosen_name(v, self.name)) if v.startswith(NEW) else v for v in self.data]
        return values if self.many else values[0] if values else None

    def _created(self, bench: Workbench, name: str) -> str:
        match self.creates:
            case "state" if self.source == "destinations":
                return bench.destination_named(name, self.suggested_kind)
            case "state":
                return bench.state_named(name)
            case "qualifier":
                return bench.item_named("qualifier", name)
            case "group":
                return f"{'group:' if self.source in TARGET_SOURCES else ''}{bench.group_named(name)}"
        return name


def targets_field(label: str, description: str = "", source: str = "targets", placeholder: str = "") -> Any:
    return Reference(label, source, many=True, creates="group", description=description, placeholder=placeholder)


class SettingsForm(wtforms.Form):
    """A whole form, or one of its rows."""

    # Fields that count only while another field has one of some values.
    SHOWN_WHEN: ClassVar[dict[str, tuple[str, tuple[str, ...]]]] = {}

    def prepare(self, offers: Offers) -> None:
        """Once filled, and again after a row is added."""
        for name, (by, values) in self.SHOWN_WHEN.items():
            vars(self[name]).update(shown_when=(self[by].name, values), is_shown=self.is_shown(name))
        for field in self:
            if isinstance(field, Reference):
                field.fill(offers)
        for form in self.inner_forms():
            form.prepare(offers)

    def is_shown(self, name: str) -> bool:
        by, values = self.SHOWN_WHEN.get(name, ("", ()))
        return not by or self[by].data in values

    def validate(self, extra_validators: Any = None) -> bool:
        """What is hidden is not saved, so it cannot be wrong."""
        super().validate(extra_validators)
        for name in self.SHOWN_WHEN:
            if not self.is_shown(name):
                self[name].errors = []
        return not self.errors

    def inner_forms(self) -> Iterator["SettingsForm"]:
        for field in self:
            entries = field.entries if isinstance(field, Rows) else [field] if isinstance(field, FormField) else []
            yield from (entry.form for entry in entries)

    def all_fields(self) -> Iterator[Field]:
        yield from self
        for form in self.inner_forms():
            yield from form.all_fields()

    def settings_of(self, names: Iterable[str], bench: Workbench) -> dict[str, Any]:
        """Blank ones and those that are hidden are left out."""
        fields = (self[name] for name in names if name in self._fields and self.is_shown(name))
        values = ((field.short_name, setting_of(field, bench)) for field in fields)
        return {name: value for name, value in values if value not in (None, "", [], {})}

    def setting(self, bench: Workbench) -> Any:
        return self.settings_of(self._fields, bench)

    def input_at(self, path: Sequence[str | int], bench: Workbench) -> str | None:
        """The name of the input that gave the setting at this path, or of one in the same row."""
        field = self._fields.get(str(path[0])) if path else None
        if isinstance(field, FormField):
            return cast(SettingsForm, field.form).input_at(path[1:], bench)
        if not isinstance(field, Rows):
            return None if field is None or field.type == "HiddenField" else str(field.name)
        rows = [entry.form for entry in field.entries if entry.form.setting(bench)]
        if len(path) < 2 or not isinstance(path[1], int) or path[1] >= len(rows):
            return None
        first = next(each for each in rows[path[1]] if each.short_name not in ("row", "join"))
        return str(rows[path[1]].input_at(path[2:], bench) or first.name)


def setting_of(field: Any, bench: Workbench) -> Any:
    if hasattr(field, "setting"):
        return field.setting(bench)
    if isinstance(field, Rows):
        return [setting for entry in field.entries if (setting := entry.form.setting(bench))]
    return field.value() if isinstance(field, ValueInput) else field.data


class Row(SettingsForm):
    # Sent even when all else in the row is blank, so that the row is not lost.
    row = HiddenField(default="1")

    def setting(self, bench: Workbench) -> Any:
        return self.settings_of((name for name in self._fields if name != "row"), bench)


class PartForm(SettingsForm, Form):
    seen = HiddenField()

    def __init__(self, offers: Offers, place: Place, **more: Any) -> None:
        self.offers, self.place = offers, place
        self.design: Design = offers.design
        self.compiled = offers.process
        self.part = part_at(self.design.spec, place)
        stored = settings_at(self.design.spec, place) or {}
        super().__init__(data={**self.shown(stored), "seen": fingerprint(self.design, place)}, **more)
        self.prepare(offers)

    def shown(self, stored: dict[str, Any]) -> dict[str, Any]:
        """What fills the fields."""
        return {**stored, "label": stored.get("label") or label_from_key(self.place.own_key)}

    def obey(self, command: str, argument: str) -> None:
        """Change the form without saving it."""
        for field in list(self.all_fields()):
            if command == "add" and isinstance(field, Rows) and field.name == argument:
                field.append_entry()
        self.prepare(self.offers)

    def part_settings(self, bench: Workbench, place: Place) -> dict[str, Any]:
        settings = self.settings_of(PART_TYPES[place.kind].setting_names(), bench)
        if settings.get("label") == label_from_key(place.own_key) and not getattr(self.part, "label", ""):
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

    description = text_field("Description", "Shown to the people who work on a request here.", rows=2)
    key = text_field("Key", "What files and the API call it. It is fixed once it is published or used elsewhere too.")

    def shown(self, stored: dict[str, Any]) -> dict[str, Any]:
        level, key = self.place.level, self.place.own_key
        if not key:
            return stored
        label = stored.get("label") or self.design.library.label(level, key)
        description = self.design.library.item(level, key).description_under(stored.get("description"))
        return {**stored, "label": label, "description": description, "key": key}

    def part_settings(self, bench: Workbench, place: Place) -> dict[str, Any]:
        typed = {"label": self.typed_name, "description": self.description.data}
        if place != self.place:
            # The name found or made the library's item, and a blank description is not meant to replace its own.
            typed = {"description": self.description.data} if self.description.data else {}
        settings = self.settings_of(set(PART_TYPES[place.kind].setting_names()) - {"label", "description"}, bench)
        return settings | bench.reword(place, typed)

    def save_to(self, bench: Workbench) -> Place:
        place = super().save_to(bench)
        return bench.change_key(place, self.key.data) if self.key.data not in ("", self.place.own_key) else place
