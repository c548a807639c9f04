"""A condition as rows of field, test and value."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from wtforms import HiddenField, SelectField
from wtforms.utils import unset_value

from engine.definition.compiled import Process
from engine.definition.conditions import TRACK_TESTS, compile_condition
from engine.definition.editing.workbench import EditError, Workbench
from engine.definition.fields import ANY_TEXT, FIELD_TYPES, Field
from engine.definition.fields.base import LIST_TESTS
from engine.definition.fields.boolean import read_boolean
from engine.definition.keys import fold
from engine.definition.paths import key_of
from engine.definition.spec.places import Place
from engine.definition.spec.when import ALL_TRACKS, TESTS, TRACKS_TESTS, When, track_named
from engine.definition.targets import as_older_target, as_target, read_target, subject_target
from engine.definition.words.parts import condition_words
from engine.messages import say, say_in, sentences
from studio.editor.forms.offers import CHOICES, Offers
from studio.editor.forms.reference import Reference
from studio.editor.forms.settings import Row, listed, setting_of
from studio.inputs.picker import NEW
from studio.inputs.rows import Rows
from studio.inputs.value import ValueInput

_EMPTY_TESTS = {"blank": "true", "filled": "false"}
_PEOPLE_TESTS = {
    "in": say("is among"),
    "not_in": say("is not among"),
    "blank": say("is nobody"),
    "filled": say("is somebody"),
}
_TRACK_TESTS = {name: Field.test_labels[name] for name in TRACK_TESTS}
_TRACKS_TESTS = {"all": say("are all"), "any": say("include one that is")}
_BLANK_TESTS = {"blank": say("is blank"), "filled": say("is filled in")}
_JOINS = {"and": say_in("conditions", "and"), "or": say_in("conditions", "or")}
_NO_SUBJECT = "no_subject"


class ConditionRow(Row):
    join = SelectField(say("And or or"), choices=_JOINS, default="and", validate_choice=False)
    subject = Reference(say("Field"), "subjects", placeholder=say("Field…"))
    test = SelectField(say("Test"), default="")
    operand = ValueInput(say("Value"))
    people = Reference(say("People"), "targets", many=True, creates="group")
    statuses = Reference(say("Status"), "track_statuses", many=True)
    drawn_as = HiddenField()  # the field type, if the value was drawn in the reader's own way of writing it

    STEERING = ("subject", "test")

    def prepare(self, offers: Offers) -> None:
        self.is_about_people = subject_target(self.subject.one or "", offers.process.fields) is not None
        subject = self.subject.one or ""
        self.is_about_tracks = _names_tracks(subject) and not offers.process.fields.spelling(subject)
        if self.is_about_people and self.drawn_as.data == _NO_SUBJECT:
            # A name that was typed before the row had its picker.
            self.people.data += [NEW + text for text in self.operand.texts]
        super().prepare(offers)
        field = offers.process.fields.get(self.subject.one or "")
        self._fitting = self._tests(field)
        self.test.data = chosen = self.test.data or next(iter(self._fitting))
        # The field may have changed under it, and any other test would send requests another way.
        is_unfit = chosen in (*TESTS, *TRACKS_TESTS) and chosen not in self._fitting
        unfit = {chosen: {**Field.test_labels, **_TRACKS_TESTS}.get(chosen, _BLANK_TESTS["blank"])} if is_unfit else {}
        self.test.choices = self._fitting | unfit
        self.test.description = say("It does not fit the field.") if is_unfit else ""
        self.statuses.many = chosen not in ("eq", "ne") or len(self.statuses.data) > 1
        self._fit_operand(field or ANY_TEXT)
        source = f"{CHOICES}{self.subject.one}"
        is_searched = field and field.choices and len(field.choices) > offers.at_once(source)
        self.operand.url = offers.url(source) if is_searched else ""

    def after_choosing(self, name: str) -> None:
        """A test that fitted the field before is not carried over to one that it does not fit."""
        if name == self.subject.name and self.test.data not in self._fitting:
            self.test.data = ""

    def _tests(self, field: Field | None) -> dict[str, str]:
        if self.is_about_people:
            return dict(_PEOPLE_TESTS)
        if self.is_about_tracks:
            return dict(_TRACK_TESTS if track_named(self.subject.one or "") else _TRACKS_TESTS)
        labels = (field or Field).test_labels
        return {name: labels[name] for name in (field.tests if field else TESTS) if name != "empty"} | _BLANK_TESTS

    def _fit_operand(self, field: Field) -> None:
        operand = self.operand
        if (before := FIELD_TYPES.get(self.drawn_as.data or "")) and before is not type(field):
            operand.field = before()
            with suppress(ValueError):
                operand.process_formdata(operand.values())
        # Files can only be tested for being blank, but a value from before the field held any is still shown.
        operand.field = ANY_TEXT if field.holds_files else field
        self.drawn_as.data = field.type_name if operand.type_widget.is_localised else ""
        if not self.subject.one:
            self.drawn_as.data = _NO_SUBJECT
        operand.many = self.test.data in LIST_TESTS or len(operand.texts) > 1
        operand.is_free = field.names_people

    @property
    def value_field(self) -> Any:
        if self.test.data in _EMPTY_TESTS:
            return None
        return self.people if self.is_about_people else self.statuses if self.is_about_tracks else self.operand

    def validate(self, extra_validators: Any = None) -> bool:
        field = self.subject.one and self.value_field
        if super().validate(extra_validators) and field and not (field.texts if field is self.operand else field.data):
            field.errors = [say("Give a value to compare with.")]
        if not self.subject.one:
            self.subject.errors = [say("Choose a field, or remove this row.")]
        return not self.errors


class Condition(Rows):
    is_condition = True
    ROW: type[ConditionRow] = ConditionRow

    def __init__(self, label: str = "", **more: Any) -> None:
        super().__init__(self.ROW, label, adds=say("Add condition"), removes=say("Remove this condition"), **more)

    def process(self, formdata: Any, data: Any = unset_value, extra_filters: Any = None) -> None:
        super().process(formdata, list(condition_rows(data or None)), extra_filters)

    def setting(self, bench: Workbench) -> list[dict[str, Any]]:
        clauses: list[dict[str, Any]] = []
        for row in self.forms:
            if not clauses or row.join.data == "or":
                clauses.append({})
            tests = clauses[-1].setdefault(row.subject.one, {})
            if row.value_field is None:
                name, operand = "empty", _EMPTY_TESTS[row.test.data]
            else:
                name, operand = row.test.data, setting_of(row.value_field, bench)
            if name in tests:
                problem = say("A row above tests this field in the same way.")
                advice = say("Keep one of the two, or use “is one of” or “is none of”.")
                raise EditError(sentences(problem, advice), row.test.name)
            tests[name] = operand
        return clauses


def condition_rows(when: Any) -> Iterator[dict[str, Any]]:
    for number, clause in enumerate(listed(when)):
        join = "or" if number else "and"
        for subject, tests in clause.items():
            for name, operand in tests.items():
                row = {"join": join, "subject": subject, "test": name}
                if name == "empty" and (test := _empty_test(operand)):
                    row["test"] = test
                else:
                    # A newer word may be a field's key, which only the row can tell.
                    row |= {"people": listed(operand)} if as_target(subject) else {}
                    row |= {"statuses": listed(operand)} if _names_tracks(subject) else {}
                    row |= {} if as_older_target(subject) else {"operand": listed(operand)}
                yield row
                join = "and"


def as_sentence(process: Process, place: Place, when: When) -> str:
    holder = process.states.get(place.key) if place.outcome else None
    tracks = [key_of(track.key) for track in holder.tracks] if holder else []
    condition = compile_condition(when, process.fields, read_target, tracks, place.track)
    return say("If %(condition)s.", condition=condition_words(process, condition)) if condition else ""


def _names_tracks(subject: str) -> bool:
    return fold(subject) == ALL_TRACKS or track_named(subject) is not None


def _empty_test(operand: Any) -> str | None:
    with suppress(ValueError):
        return "blank" if read_boolean(operand) else "filled"
    return None
