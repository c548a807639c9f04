"""Starting and deciding. Each form is built for one process, request and person."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, Self

from flask import request
from werkzeug.datastructures import FileStorage
from wtforms import SelectField, StringField, TextAreaField

from engine.definition.compiled import Process
from engine.definition.fields import Field
from engine.definition.time.durations import read_duration
from engine.definition.words.parts import path_words
from engine.messages import list_of, say
from engine.run.commands import Decide, Edit, Start
from engine.run.refusal import Refusal
from engine.run.standing.choices import Choice
from engine.run.view.request_view import RequestView
from studio.inputs.base import Form, trimmed
from studio.inputs.duration import DurationField
from studio.inputs.picker import Offer
from studio.inputs.value import ValueInput


class Surroundings(NamedTuple):
    """What differs between a dry run and a real request."""

    keep_file: Callable[[FileStorage], str]  # gives the text that the field holds for it
    people: list[Offer]
    people_url: str = ""
    file_limits: Callable[[], dict[str, Any]] = dict  # attributes for a file's input


def menu(label: str, *validators: Any, **more: Any) -> SelectField:
    """The step or the operation judges what is chosen, and says more than that it is not on offer."""
    return SelectField(label, validators, validate_choice=False, default="", **more)


def _value_inputs(fields: Iterable[Field]) -> dict[str, Any]:
    return {f"data-{field.key}": ValueInput(field.label, field=field, description=field.help) for field in fields}


class RefusableForm(Form):
    def refuse(self, refusal: Refusal, outcome: str = "") -> None:
        names = (f"data-{refusal.about}", f"{refusal.about}-{outcome}", refusal.about)
        self.add_error(refusal.message, next((name for name in names if name in self._fields), None))
        self._status = 409 if refusal.code == "stale" else 422


class _RequestForm(RefusableForm):
    def __init__(self, surroundings: Surroundings, **more: Any) -> None:
        super().__init__(**more)
        self._surroundings = surroundings
        self.inputs = [field for field in self if isinstance(field, ValueInput)]
        for each in self.inputs:
            each.uploads, each.marked_required = True, each.field.required
            if each.field.names_people:
                each.offers, each.url = surroundings.people, surroundings.people_url
            elif each.field.holds_files:
                each.render_kw = surroundings.file_limits()

    def validate(self, extra_validators: Any = None) -> bool:
        """Uploads are kept whatever else is wrong, so that they stay in the form when it comes back."""
        super().validate(extra_validators)
        for each in (each for each in self.inputs if each.field.holds_files):
            for upload in (upload for upload in request.files.getlist(each.name) if upload.filename):
                with self.showing_errors(about=each.name):
                    each.add_text(self._surroundings.keep_file(upload))
        return not self.errors

    def given(self) -> dict[str, Any]:
        return {each.field.key: each.value() for each in self.inputs}


class StartForm(_RequestForm):
    title = StringField(say("Title"), filters=[trimmed], description=say("What people will see in their inbox."))
    state = menu(say("Start in"))
    asks_for_title = True

    @classmethod
    def of(cls, process: Process, surroundings: Surroundings, **more: Any) -> Self:
        inputs = _value_inputs(field for field in process.fields.values() if field.at_start)
        form: Self = type(cls.__name__, (cls,), inputs)(surroundings, **more)
        form.title.render_kw = {"placeholder": process.label}
        form.asks_for_title = not process.spec.title.strip()
        form.state.choices = {"": ""} | {key: state.label for key, state in process.starts.items()}
        return form

    def command(self, person: str) -> Start:
        data = {key: value for key, value in self.given().items() if value is not None}
        return Start(person, self.title.data or "", data, self.state.data or None)


class DecisionForm(_RequestForm):
    """The button that was pressed is `outcome`. With none, the data is saved alone."""

    note = TextAreaField(say("Note"), filters=[trimmed], render_kw={"rows": 2})
    due = DurationField(say("Next step is due in"))

    @classmethod
    def of(cls, view: RequestView, surroundings: Surroundings, **more: Any) -> Self:
        offered = view.choices()
        editable = view.editable_alone().union(*(choice.editable for choice in offered if choice.available))
        fields = _value_inputs(field for field in view.process.fields.values() if field.key in editable)
        for outcome in (choice.outcome for choice in offered if choice.available):
            if outcome.options:
                fields[f"next-{outcome.key}"] = menu(say("Where %(outcome)s leads", outcome=outcome.label))
            if outcome.qualifiers:
                blank = say("Choose why…") if outcome.needs_qualifier else say("Choose why (optional)")
                qualifiers = {"": blank} | {key: each.label for key, each in outcome.qualifiers.items()}
                label = say("Why %(outcome)s", outcome=outcome.label)
                fields[f"qualifier-{outcome.key}"] = menu(label, choices=qualifiers)
        current = {f"data-{key}": value for key, value in view.request.data.items()}
        form: Self = type(cls.__name__, (cls,), fields)(view, offered, surroundings, data=current, **more)
        return form

    def __init__(self, view: RequestView, choices: list[Choice], surroundings: Surroundings, **more: Any) -> None:
        super().__init__(surroundings, **more)
        self.view, self.choices, self.can_save_alone = view, choices, bool(view.editable_alone())
        self.with_due_date = [each.outcome.label for each in choices if view.takes_a_due_date(each)]
        self.due.description = say(
            "It applies if you choose %(outcomes)s, and the next step has no deadline of its own.",
            outcomes=list_of(self.with_due_date, "or"),
        )
        self._offer_routes()

    def _offer_routes(self) -> None:
        """By the data as typed, since a change can open or close a way."""
        try:
            typed = self.given()
        except ValueError:
            typed = {}
        for choice in self.choices:
            if field := self._fields.get(f"next-{choice.outcome.key}"):
                usable = self.view.routes(choice.outcome, typed)
                ways = {route.option.path: path_words(self.view.process, route.destination) for route in usable}
                field.choices = {"": say("Choose where next…"), **ways} if len(ways) > 1 else {}
                field.data = field.data if field.choices else ""

    def extras(self, choice: Choice) -> list[Any]:
        """The inputs that belong to one outcome."""
        fields = (self._fields.get(f"{name}-{choice.outcome.key}") for name in ("next", "qualifier"))
        return [field for field in fields if field and field.choices]

    @property
    def seats(self) -> set[str]:
        """Those in which this person's choices would count."""
        return {choice.seat for choice in self.choices if choice.seat}

    @property
    def can_act(self) -> bool:
        return self.can_save_alone or any(choice.available for choice in self.choices)

    def _changes(self) -> dict[str, Any]:
        """Only what differs, since some of these fields are open with one outcome and not with another."""
        fields, before = self.view.process.fields, self.view.request.data

        def differs(key: str, given: Any) -> bool:
            try:
                return fields[key].convert(given) != before.get(key)
            except ValueError:
                return True

        return {key: given for key, given in self.given().items() if differs(key, given)}

    def command(self, revision: int | None = None) -> Decide | Edit:
        outcome = request.form.get("outcome")
        if not outcome:
            return Edit(self.view.reader, self._changes(), revision)
        way, qualifier = (self._fields.get(f"{name}-{outcome}") for name in ("next", "qualifier"))
        return Decide(
            self.view.reader,
            outcome,
            next=(way and way.data) or None,
            qualifier=(qualifier and qualifier.data) or None,
            note=self.note.data or "",
            data=self._changes(),
            due=read_duration(self.due.data) if self.due.data else None,
            revision=revision,
        )
