"""What the engine makes of a form as it is typed, in the words and the shape that the page needs."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from engine.definition.compiled import Process
from engine.definition.fields import Field
from engine.definition.fields.table import MAX_ROWS
from engine.definition.form.form import sources_of
from engine.definition.form.operands import Part
from engine.messages import say
from engine.run.form.live import LiveField
from studio.inputs.value import ValueInput
from studio.inputs.widgets import widget_for

State = dict[str, Any]


def has_something_to_tell(process: Process, fields: Iterable[Field]) -> bool:
    """Whether these fields' form is worth asking about before it is sent."""
    return any(
        process.form.followers or field.holds_rows or (field.min, field.max, field.decimals) != (None, None, None)
        for field in fields
    )


def calculated_from(process: Process, keys: Collection[str]) -> set[str]:
    """The computed fields that these can change, however indirectly."""
    reached = set(map(Part, keys))
    for part in process.form.order:
        if not reached.isdisjoint(process.form.reads[part]):
            reached.add(part)
    return {part.field for part in reached if process.fields[part.field].computed}


def has_nothing_to_go_on(process: Process, key: str, is_blank: Callable[[str], bool]) -> bool:
    """A sum over no rows is 0, which would look like a result."""
    if key not in process.fields or not process.fields[key].computed:
        return False
    typed = [each for each in sources_of(process.form, key) if not process.fields[each].computed]
    return bool(typed) and all(map(is_blank, typed))


class LiveState:
    """A state says only what differs from a field that is shown, optional, sound and not computed."""

    def __init__(
        self,
        process: Process,
        inputs: Iterable[ValueInput],
        work_out: Callable[[dict[str, Any]], Mapping[str, LiveField]],
        display: Callable[[str], str],
    ) -> None:
        self._process, self._display = process, display
        self._read = {each.field.key: each.read() for each in inputs}
        self.fields = work_out({key: read.value for key, read in self._read.items()})

    def is_shown(self, key: str) -> bool:
        return key in self.fields and self.fields[key].shown

    def _is_blank(self, key: str) -> bool:
        return key in self.fields and self.fields[key].value is None

    def _words(self, field: Field, live: LiveField, is_cell: bool) -> str:
        widget = widget_for(field)
        return (
            ""
            if live.value is None
            else (widget.in_a_cell if is_cell else widget.for_reading)(live.value, self._display)
        )

    def answer(self, keys: Collection[str]) -> State:
        """For the fields that the form draws. Problems with any other are told too, since they would refuse it."""
        others = (live.problem for key, live in self.fields.items() if key not in keys and live.shown)
        return {
            "fields": {key: self._state(key) for key in keys if key in self.fields},
            "others": [problem.message for problem in others if problem],
        }

    def _state(self, key: str) -> State:
        field, live, read = self._process.fields[key], self.fields[key], self._read.get(key)
        if not live.shown:
            return {"hidden": True}
        problems = read.problems if read else {}
        misread = problems.get(None)
        state = self._of(field, live, misread and say("%(field)s: %(problem)s", field=field.label, problem=misread))
        if live.value == 0 and has_nothing_to_go_on(self._process, key, self._is_blank):
            state.pop("value", None)
        if field.holds_rows and read and not misread:
            given = read.value or ()
            # The engine has not read a table that is past the limit.
            rows = live.rows if sum(any(row.values()) for row in given) <= MAX_ROWS else {}
            state["rows"] = [self._row(field, number, rows.get(number, {}), problems) for number in range(len(given))]
            people = (each for each in field.columns.values() if each.names_people)
            held = (each.people_in(row[each.key].value) for each in people for row in rows.values())
            state["names"] = {name: self._display(name) for names in held for name in names}
        return state

    def _row(self, table: Field, number: int, cells: Mapping[str, LiveField], problems: Mapping[Any, str]) -> State:
        states = (
            (key, self._of(column, cells.get(key), problems.get((number, key)), is_cell=True))
            for key, column in table.columns.items()
        )
        return {key: state for key, state in states if state}

    def _of(self, field: Field, live: LiveField | None, misread: str | None, is_cell: bool = False) -> State:
        refusal = live.problem if live and not misread else None
        state = {
            "required": live and live.required,
            "value": live and field.computed and self._words(field, live, is_cell),
            "problem": misread or (refusal and refusal.message),
            "missing": refusal and refusal.code == "missing_value",
        }
        return {name: value for name, value in state.items() if value}
