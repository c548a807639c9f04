"""What comes of giving some values: the data that results, and each refusal that they earn, in order."""

from collections.abc import Container, Iterable, Iterator
from typing import Any

from engine.definition.fields import Field, FieldValue
from engine.definition.fields.table import TableField
from engine.definition.spec.scenario import RefusalCode
from engine.definition.spec.settings import did_you_mean
from engine.messages import say, sentences
from engine.run.commands import Changes
from engine.run.form.ranges import out_of_range
from engine.run.form.reading import default_of, read_table, read_value
from engine.run.form.working_out import Misfit, is_cell_required, is_required, is_shown, worked_out
from engine.run.refusal import Refusal
from engine.run.request import Data, with_values
from engine.run.situation import Situation


class Filling:
    """Refusals are handed back, not raised, because `not_allowed` outranks them and depends on the changed data."""

    def __init__(self, situation: Situation, given: Changes, editable: Container[str]) -> None:
        self._situation, self._fields = situation, situation.process.fields
        self._is_start = not situation.request.state
        self._values: dict[str, FieldValue | None] = {}
        self._read_only: list[Refusal] = []
        self._invalid: list[Refusal] = []
        self._overflows: list[Misfit] = []
        self._is_readable = True
        self.places: dict[str, list[int]] = {}  # for each table that was given, where each of its rows stood
        self._is_taken_as_given = False
        if situation.recorder and (typed := situation.recorder.typed) is not None:
            self._take_as_given(given, typed, editable)
            return
        for key, raw in given.items():
            self._read(key, raw, editable)
        data = with_values(situation.request.data, self._values)
        if self._is_start:
            unmentioned = (each for each in self._fields.values() if each.default and each.key not in self._values)
            data = with_values(data, {each.key: default_of(situation, each, data) for each in unmentioned})
        self.data: Data = worked_out(situation, data, self._overflows)

    def _take_as_given(self, given: Any, typed: Iterable[str], editable: Container[str]) -> None:
        """A search has worked it all out by classes, so its values need not add up."""
        self._is_taken_as_given, self.data = True, with_values(self._situation.request.data, given)
        self._read_only += (_is_not_editable(self._fields[key]) for key in typed if key not in editable)

    def _read(self, key: str, raw: object, editable: Container[str]) -> None:
        field = self._fields.find(key)
        if field is None:
            hint = did_you_mean(key, self._fields) or say("Leave it out.")
            message = sentences(say("There is no field “%(key)s”.", key=key[:40]), hint)
            self._invalid.append(Refusal("invalid_value", message, key))
        elif field.computed:
            self._read_only.append(_is_computed(Misfit(field, "")))
        elif field.key not in editable:
            self._read_only.append(_is_not_editable(field))
        else:
            try:
                table = field.as_table
                self._values[field.key] = (
                    self._read_rows(table, raw) if table else read_value(self._situation, field, raw)
                )
            except ValueError as error:
                self._values[field.key] = self._situation.request.data.get(field.key)
                self._cannot_read(Misfit(field, str(error)))

    def _read_rows(self, field: TableField, raw: object) -> Any:
        table = read_table(self._situation, field, raw, with_values(self._situation.request.data, self._values))
        self.places[field.key] = table.places
        self._read_only += map(_is_computed, table.computed)
        for misfit in table.unreadable:
            self._cannot_read(misfit)
        return table.value

    def _cannot_read(self, misfit: Misfit) -> None:
        self._is_readable = False
        self._invalid.append(_refusal("invalid_value", misfit))

    @property
    def refusal(self) -> Refusal | None:
        return next(self.faults(), None)

    def faults(self) -> Iterator[Refusal]:
        """Each `read_only` and `invalid_value`."""
        situation, data = self._situation, self.data
        yield from self._read_only
        for key, value in self._values.items() if self._is_readable else ():
            if value is not None and not is_shown(situation, field := self._fields[key], data):
                message = say("%(field)s does not apply to this request. Leave it out.", field=field.label)
                yield Refusal("read_only", message, key)
        yield from self._invalid
        for field in self._touched():
            for misfit in out_of_range(situation, field, data):
                yield _refusal("invalid_value", self._as_given(misfit))
        if self._overflows:
            earlier: list[Misfit] = []
            worked_out(situation, situation.request.data, earlier)
            old = set() if self._is_start else {(each.field.key, each.row) for each in earlier}
            new = (each for each in self._overflows if (each.field.key, each.row) not in old)
            yield from (_refusal("invalid_value", self._as_given(each)) for each in new)

    def blanks(self) -> Iterator[Refusal]:
        """Each `missing_value`: what is required and blank, unless it was both already."""
        situation, data, before = self._situation, self.data, self._situation.request.data
        for field in self._touched():
            if field.key not in data:
                if is_required(situation, field, data) and self._is_answerable_for(field):
                    yield _is_missing(Misfit(field, ""))
            elif field.columns and data[field.key] != before.get(field.key):
                rows: Any = data[field.key]
                for number, row in enumerate(rows):
                    for key, column in field.columns.items():
                        if key not in row and is_cell_required(situation, field, column, row):
                            yield _is_missing(self._as_given(Misfit(field, "", number, column)))

    def require_filled(self) -> None:
        for refusal in self.blanks():
            raise refusal

    def _is_answerable_for(self, blank: Field) -> bool:
        before = self._situation.request.data
        if self._is_start:
            return blank.at_start
        return blank.key in before or not is_required(self._situation, blank, before)

    def _touched(self) -> Iterable[Field]:
        if self._is_taken_as_given:
            return ()
        if self._is_start:
            return self._fields.values()
        return map(self._fields.__getitem__, dict.fromkeys((*self._values, *self._situation.process.form.followers)))

    def _as_given(self, misfit: Misfit) -> Misfit:
        places = self.places.get(misfit.field.key)
        return misfit._replace(row=places[misfit.row]) if places and misfit.row is not None else misfit


def require_values(situation: Situation, data: Data, keys: Iterable[str]) -> None:
    """For an outcome's `require`, which asks for nothing that is computed or not shown."""
    for field in map(situation.process.fields.__getitem__, keys):
        if situation.recorder:
            situation.recorder.read_whether_blank(field.key, data)
        if field.key not in data and not field.computed and is_shown(situation, field, data):
            raise _is_missing(Misfit(field, ""))


def place_words(misfit: Misfit) -> str:
    if misfit.row is None:
        return misfit.field.label
    named = {"table": misfit.field.label, "row": misfit.row + 1}
    if misfit.column is None:
        return say("Row %(row)s of %(table)s", **named)
    return say("%(column)s in row %(row)s of %(table)s", column=misfit.column.label, **named)


def _refusal(code: RefusalCode, misfit: Misfit, message: str = "") -> Refusal:
    message = message or say("%(field)s: %(problem)s", field=place_words(misfit), problem=misfit.problem)
    cell = (misfit.row, misfit.column.key) if misfit.row is not None and misfit.column else None
    return Refusal(code, message, misfit.field.key, cell)


def _is_missing(misfit: Misfit) -> Refusal:
    return _refusal("missing_value", misfit, say("%(field)s is required. Fill it in.", field=place_words(misfit)))


def _is_not_editable(field: Field) -> Refusal:
    return Refusal("read_only", say("You cannot set %(field)s here. Leave it out.", field=field.label), field.key)


def _is_computed(misfit: Misfit) -> Refusal:
    return _refusal("read_only", misfit, say("%(field)s is calculated. Leave it out.", field=place_words(misfit)))
