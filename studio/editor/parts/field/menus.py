"""What a field's settings may name: the other fields, and in a table the other columns."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import Any

from wtforms import SelectField

from engine.definition.conditions import fields_read
from engine.definition.fields import ANY_TEXT, Field
from engine.definition.form.operands import Operand, Part, Scope
from engine.definition.keys import KeyMap, fold
from engine.definition.spec.calculation import STARTED
from engine.definition.words.fields import operand_words
from engine.messages import joined, say, sentence_case
from studio.editor.forms.conditions import Condition, ConditionRow
from studio.editor.forms.offers import Offers
from studio.editor.forms.reference import Reference

Fits = Callable[[Field], bool]


class SelectMenu(SelectField):
    """Its options depend on other inputs. What is chosen stays on it, whether it still fits or not."""

    def __init__(self, label: str = "", **more: Any) -> None:
        super().__init__(label, choices={}, default="", validate_choice=False, **more)

    def offer(self, options: Mapping[str, str], drops_unfit: bool = False) -> None:
        chosen = self.data or ""
        self.data = KeyMap(options).spelling(chosen) or ("" if drops_unfit else chosen)
        is_unfit = self.data and self.data not in options
        self.choices = {**options, **({chosen: say("%(key)s (cannot be used here)", key=chosen)} if is_unfit else {})}
        self.has_options = len(self.choices) > 1


class _FieldTest(ConditionRow):
    subject = Reference(say("Field"), "fields", placeholder=say("Field…"))


class FieldCondition(Condition):
    """It tests fields, or a row's columns, and never people."""

    ROW = _FieldTest


class ConditionOffers(Offers):
    """For a condition on these fields or columns. No address could find them again, so each picker gets them all."""

    def __init__(self, offers: Offers, fields: Mapping[str, Field]) -> None:
        super().__init__(offers.design)
        self.process = replace(self.process, fields=KeyMap(fields))

    def at_once(self, source: str) -> int:
        return len(self.of(source))


class FieldOffers(Offers):
    """For the settings of `own`, as its form has it now. With a `table`, that is one of its columns."""

    def __init__(self, offers: Offers, own: Field = ANY_TEXT, table: Field | None = None) -> None:
        super().__init__(offers.design)
        self.own, self.table = own, table
        self.scope = Scope(self.process.fields, table)

    @cached_property
    def _own_part(self) -> Part:
        return Part(self.table.key, self.own.key) if self.table else Part(self.own.key)

    @cached_property
    def _circular(self) -> set[Part]:
        """Itself, and all that is worked out from it."""
        reads = {}
        for key, field in self.process.fields.items():
            tested = map(Part, fields_read(field.shown_when))
            reads[Part(key)] = {*tested, *(field.computed.reads if field.computed else ())}
            for name, column in field.columns.items():
                reads[Part(key, name)] = {Part(key), *(column.computed.reads if column.computed else ())}
        found = {self._own_part}
        while more := {part for part, read in reads.items() if part not in found and read & found}:
            found |= more
        return found

    def others(self, worked_out_from: bool = False) -> dict[str, Field]:
        """By the name that means them here. What it is to be `worked_out_from` must make no circle."""
        barred = self._circular if worked_out_from else {self._own_part}
        named = {**(self.table.columns if self.table else {}), **self.process.fields}
        operands = {key: self.scope.named(key) for key in named}
        return {
            operand.value: holder
            for operand in operands.values()
            if self.scope.part(operand) not in barred and (holder := self.scope.holder(operand))
        }

    def labels(self, fits: Fits, worked_out_from: bool = False) -> dict[str, str]:
        return {key: field.label for key, field in self.others(worked_out_from).items() if fits(field)}

    def operands(self, holds: set[type]) -> dict[str, str]:
        found = self.labels(lambda field: field.holds in holds, worked_out_from=True)
        if date in holds and (started := self.scope.operand(STARTED)).source == STARTED:
            found[STARTED] = self.words(started)
        return found

    def columns(self, holds: type) -> Iterator[tuple[str, str]]:
        """Of every table, as `TABLE.COLUMN`."""
        for table in self.process.fields.values():
            table = self.table if self.table and fold(self.table.key) == fold(table.key) else table
            for key, column in table.columns.items():
                if column.holds is holds and Part(table.key, key) not in self._circular:
                    yield f"{table.key}.{key}", joined(" › ", (table.label, column.label))

    def table_named(self, key: str) -> Field | None:
        found = self.table if self.table and fold(self.table.key) == fold(key) else self.process.fields.find(key)
        return found if found and found.holds_rows else None

    def words(self, operand: Operand) -> str:
        return sentence_case(operand_words(self.process, operand))
