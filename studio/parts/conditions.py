"""A condition as rows of field, test and value."""

from collections.abc import Iterator
from typing import Any

from wtforms import SelectField

from engine.definition.conditions import LIST_TESTS, TARGET_TESTS, tests_for
from engine.definition.fields import read_boolean
from engine.definition.targets import as_target
from engine.definition.wording import DATE_TEST_WORDS, TARGET_TEST_WORDS, TEST_WORDS
from engine.definition.workbench import EditError, Workbench
from studio.parts.offers import Offers
from studio.parts.reference import Reference
from studio.parts.settings import Row, listed
from studio.widgets.rows import Rows
from studio.widgets.value import ANY_TEXT, ValueInput

_EMPTY_TESTS = {"blank": "true", "filled": "false"}


class ConditionRow(Row):
    join = SelectField("And or or", choices={"and": "and", "or": "or"}, default="and", validate_choice=False)
    subject = Reference("Field", "subjects", placeholder="Field…")
    test = SelectField("Test", validate_choice=False, default="")
    operand = ValueInput("Value")
    people = Reference("People", "targets", many=True, creates="group")

    def prepare(self, offers: Offers) -> None:
        super().prepare(offers)
        subject = self.subject.one or ""
        self.is_about_people = as_target(subject) is not None
        field = self.operand.field = offers.process.fields.get(subject, ANY_TEXT)
        words = TEST_WORDS | (
            TARGET_TEST_WORDS if self.is_about_people else DATE_TEST_WORDS if field.type == "date" else {}
        )
        empties = ("is nobody", "is somebody") if self.is_about_people else ("is blank", "is filled in")
        names = [name for name in (TARGET_TESTS if self.is_about_people else tests_for(field)) if name != "empty"]
        tests = {name: words[name] for name in names} | dict(zip(_EMPTY_TESTS, empties, strict=True))
        self.test.choices = tests
        if self.test.data not in tests:
            self.test.data = next(iter(tests))
        self.operand.many = self.test.data in LIST_TESTS
        self.operand.is_free = field.type == "person"

    @property
    def value_field(self) -> Any:
        if not self.subject.one or self.test.data in _EMPTY_TESTS:
            return None
        return self.people if self.is_about_people else self.operand

    def validate(self, extra_validators: Any = None) -> bool:
        field = self.value_field
        if super().validate(extra_validators) and field and not (field.data if self.is_about_people else field.texts):
            field.errors = ["Give a value to compare with."]
        return not self.errors


class Condition(Rows):
    def __init__(self, label: str = "", **more: Any) -> None:
        super().__init__(ConditionRow, label, adds="Condition", **more)

    def setting(self, bench: Workbench) -> list[dict[str, Any]]:
        clauses: list[dict[str, Any]] = []
        for row in (entry.form for entry in self.entries if entry.form.subject.one):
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
                if name == "empty":
                    row["test"] = "blank" if _is_true(operand) else "filled"
                else:
                    row["people" if as_target(subject) else "operand"] = listed(operand)
                yield row
                join = "and"


def _is_true(operand: Any) -> bool:
    try:
        return read_boolean(operand)
    except ValueError:
        return True
