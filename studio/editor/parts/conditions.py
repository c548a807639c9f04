"""A condition as rows of field, test and value."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from wtforms import HiddenField, SelectField

from engine.definition.conditions import LIST_TESTS, TARGET_TESTS, tests_for
from engine.definition.editing.workbench import EditError, Workbench
from engine.definition.fields import Field, read_boolean
from engine.definition.spec.process import TESTS
from engine.definition.targets import as_target
from engine.definition.words.parts import DATE_TEST_WORDS, TARGET_TEST_WORDS, TEST_WORDS
from studio.editor.parts.offers import Offers
from studio.editor.parts.reference import Reference
from studio.editor.parts.settings import Row, listed
from studio.inputs.rows import Rows
from studio.inputs.value import ANY_TEXT, ValueInput

_EMPTY_TESTS = {"blank": "true", "filled": "false"}


class ConditionRow(Row):
    join = SelectField("And or or", choices={"and": "and", "or": "or"}, default="and", validate_choice=False)
    subject = Reference("Field", "subjects", placeholder="Field…")
    test = SelectField("Test", default="")
    operand = ValueInput("Value")
    people = Reference("People", "targets", many=True, creates="group")
    was_number = HiddenField()  # whether the value was drawn in the reader's way of writing numbers

    def prepare(self, offers: Offers) -> None:
        super().prepare(offers)
        subject = self.subject.one or ""
        self.is_about_people = as_target(subject) is not None
        field = offers.process.fields.get(subject)
        self._fitting = self._tests(field)
        self.test.data = chosen = self.test.data or next(iter(self._fitting))
        # The field may have changed under it, and any other test would send requests another way.
        unfit = {chosen: TEST_WORDS.get(chosen, "is blank")} if chosen in TESTS and chosen not in self._fitting else {}
        self.test.choices, self.test.description = self._fitting | unfit, "It does not fit the field." * bool(unfit)
        self._fit_operand(field or ANY_TEXT)

    def after_choosing(self, name: str) -> None:
        """A test that fitted the field before is not carried over to one that it does not fit."""
        if name == self.subject.name and self.test.data not in self._fitting:
            self.test.data = ""

    def _tests(self, field: Field | None) -> dict[str, str]:
        is_date = field is not None and field.type == "date"
        words = TEST_WORDS | (TARGET_TEST_WORDS if self.is_about_people else DATE_TEST_WORDS if is_date else {})
        empties = ("is nobody", "is somebody") if self.is_about_people else ("is blank", "is filled in")
        names = TARGET_TESTS if self.is_about_people else tests_for(field) if field else TESTS
        return {name: words[name] for name in names if name != "empty"} | dict(zip(_EMPTY_TESTS, empties, strict=True))

    def _fit_operand(self, field: Field) -> None:
        operand = self.operand
        if self.was_number.data and field.type != "number":
            operand.field = replace(field, type="number")
            with suppress(ValueError):
                operand.process_formdata(operand.values())
        self.was_number.data = "1" if field.type == "number" else ""
        # A file can only be tested for being blank, but a value from before it became one is still shown.
        operand.field = ANY_TEXT if field.type == "file" else field
        operand.many = self.test.data in LIST_TESTS or len(operand.texts) > 1
        operand.is_free = field.type == "person"

    @property
    def value_field(self) -> Any:
        if not self.subject.one or self.test.data in _EMPTY_TESTS:
            return None
        return self.people if self.is_about_people else self.operand

    def validate(self, extra_validators: Any = None) -> bool:
        field = self.value_field
        if super().validate(extra_validators) and field and not (field.data if self.is_about_people else field.texts):
            field.errors = ["Give a value to compare with."]
        if not self.subject.one:
            self.subject.errors = ["Choose a field, or remove this row."]
        return not self.errors


class Condition(Rows):
    def __init__(self, label: str = "", **more: Any) -> None:
        super().__init__(ConditionRow, label, adds="Condition", **more)

    def setting(self, bench: Workbench) -> list[dict[str, Any]]:
        clauses: list[dict[str, Any]] = []
        for row in (entry.form for entry in self.entries):
            if not clauses or row.join.data == "or":
                clauses.append({})
            tests = clauses[-1].setdefault(row.subject.one, {})
            if row.value_field is None:
                name, operand = "empty", _EMPTY_TESTS[row.test.data]
            else:
                name, operand = row.test.data, row.people.setting(bench) if row.is_about_people else row.operand.value()
            if name in tests:
                advice = "Keep one of the two, or use “is one of” or “is none of”."
                raise EditError(f"A row above tests this field in the same way. {advice}", row.test.name)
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
                    row["people" if as_target(subject) else "operand"] = listed(operand)
                yield row
                join = "and"


def _empty_test(operand: Any) -> str | None:
    with suppress(ValueError):
        return "blank" if read_boolean(operand) else "filled"
    return None
