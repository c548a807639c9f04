"""What the forms that start and decide a request share: its fields, which follow what is typed."""

from collections.abc import Callable, Iterable, Mapping
from itertools import groupby
from typing import Any, NamedTuple

from flask import request
from werkzeug.datastructures import FileStorage
from wtforms import SelectField

from engine.definition.compiled import Process
from engine.definition.fields import Field
from engine.messages import sentences
from engine.run.commands import Changes
from engine.run.form.live import LiveField
from engine.run.form.start_view import StartView
from engine.run.refusal import Refusal
from engine.run.seats.people import People
from studio.deciding.live import LiveState, calculated_from, has_something_to_tell
from studio.inputs.base import Form
from studio.inputs.picker import Offer
from studio.inputs.value import ValueInput


class Surroundings(NamedTuple):
    """What differs between a dry run and a real request."""

    keep_file: Callable[[FileStorage], str]  # gives the text that the field holds for it
    people: list[Offer]
    people_url: str = ""
    file_limits: Callable[[], dict[str, Any]] = dict  # attributes for a file's input
    live_url: str = ""  # takes the form as it is typed, and gives its `live_answer`


def menu(label: str, *validators: Any, **more: Any) -> SelectField:
    """The step or the operation judges what is chosen, and says more than that it is not on offer."""
    return SelectField(label, validators, validate_choice=False, default="", **more)


def value_inputs(fields: Iterable[Field]) -> dict[str, Any]:
    return {f"data-{field.key}": ValueInput(field.label, field=field) for field in fields}


class RefusableForm(Form):
    def refuse(self, refusal: Refusal, outcome: str = "") -> None:
        names = (f"data-{refusal.about}", f"{refusal.about}-{outcome}", refusal.about)
        self.add_error(refusal.message, next((name for name in names if name in self._fields), None))
        self._status = 409 if refusal.code == "stale" else 422


class RequestForm(RefusableForm):
    def __init__(self, process: Process, people: People, surroundings: Surroundings, **more: Any) -> None:
        super().__init__(**more)
        self._process, self._people, self._surroundings = process, people, surroundings
        self.inputs = [field for field in self if isinstance(field, ValueInput)]
        self.live_url = surroundings.live_url
        self.is_live = has_something_to_tell(process, (each.field for each in self.inputs))
        self._live: LiveState | None = None
        for each in self.inputs:
            parts = (each.field, *each.field.columns.values())
            each.uploads, each.marked_required = True, each.field.required
            each.description = sentences(each.field.help, each.type_widget.hint())
            if any(part.names_people for part in parts):
                each.offers, each.url = surroundings.people, surroundings.people_url
            if any(part.holds_files for part in parts):
                each.render_kw = surroundings.file_limits()

    def _offer_defaults(self, view: StartView) -> None:
        """For new rows."""
        for each in self.inputs:
            each.new_row = view.defaults(each.field.columns.values())

    def _work_out(self, typed: Changes) -> Mapping[str, LiveField]:
        raise NotImplementedError

    @property
    def live(self) -> LiveState:
        self._live = self._live or LiveState(self._process, self.inputs, self._work_out, self._people.display)
        return self._live

    def input_of(self, key: str) -> ValueInput | None:
        found: ValueInput | None = self._fields.get(f"data-{key}")
        return found

    def _drawn(self) -> list[Field]:
        """The inputs' fields and what is calculated from them, in the process's order."""
        keys = {each.field.key for each in self.inputs}
        if self.is_live:
            keys |= calculated_from(self._process, keys) & self.live.fields.keys()
        return [field for key, field in self._process.fields.items() if key in keys]

    def sections(self) -> list[tuple[str, list[Field]]]:
        return [(name, list(fields)) for name, fields in groupby(self._drawn(), lambda field: field.section)]

    @property
    def shown_keys(self) -> set[str]:
        return {key for key, field in self.live.fields.items() if field.shown}

    def live_answer(self) -> dict[str, Any]:
        """What the page needs to follow what is typed."""
        for each in self.inputs:
            each.marked_required = self.live.fields[each.field.key].required
        return self.live.answer([field.key for field in self._drawn()])

    def _asked(self) -> list[ValueInput]:
        """A field that has gone keeps what was typed, for if it comes back. That is neither judged nor given."""
        return [each for each in self.inputs if not each.field.shown_when or self.live.is_shown(each.field.key)]

    def validate(self, extra_validators: Any = None) -> bool:
        """Uploads are kept whatever else is wrong, so that they stay in the form when it comes back."""
        super().validate(extra_validators)
        for each in (each for each in self.inputs if each.field.holds_files or each.field.holds_rows):
            each.add_files([self._keep(each, upload) for upload in request.files.getlist(each.name) if upload.filename])
        self._live = None
        for each in set(self.inputs).difference(self._asked()):
            each.errors = []
        return not self.errors

    def _keep(self, field: ValueInput, upload: FileStorage) -> str | None:
        with self.showing_errors(about=field.name):
            return self._surroundings.keep_file(upload)
        return None

    def given(self) -> dict[str, Any]:
        """In fields that have gone too."""
        return {each.field.key: each.read().value for each in self.inputs}
