"""An input for a value of one of a request's fields. Its look and its reading follow the field's type."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from wtforms import Field as FormField
from wtforms.form import BaseForm

from engine.definition.fields import ANY_TEXT, Field
from studio.inputs.base import trimmed
from studio.inputs.picker import NEW, Offer, with_chosen_first
from studio.inputs.table import TypedTable, as_input, typed_rows
from studio.inputs.widgets import Widget, widget_for

MAX_CHECKBOXES = 12


class Read(NamedTuple):
    """What could not be read is blank. Its problem is under a cell's row and column, or else under None."""

    value: Any
    problems: Mapping[Any, str]


class ValueInput(FormField):
    """`field` and `many` may be set after the form is filled, since in a condition they depend on other inputs."""

    kind = "value"

    def __init__(self, label: str = "", *, field: Field = ANY_TEXT, **more: Any) -> None:
        super().__init__(label, **more)
        self.field = field
        self.many = False
        self.offers: list[Offer] = []  # of people, or of targets
        self.url = ""
        self.is_free = False  # whether a picker takes a name that is not on offer
        self.is_lenient = False  # whether it is a search's filter: one line, in which a number may be wrong
        self.marked_required = False
        self.needed_for: list[str] = []  # the outcomes that require it, in words
        self.uploads = False  # whether a file field takes files, or only their names
        self.is_cell = False
        self.types_computed = False  # whether a table takes its computed cells too, as what a test expects does
        self.new_row: Mapping[str, object] = {}  # a table's defaults
        self._typed: list[str] | None = None

    def process_data(self, value: Any) -> None:
        self.data = value

    def process_formdata(self, valuelist: list[Any]) -> None:
        self._typed = [text for value in valuelist if isinstance(value, str) and (text := trimmed(value))]

    def add_files(self, references: Iterable[str | None]) -> None:
        """One for each file that was sent, in order. It is None for one that could not be kept."""
        if not self.field.holds_rows:
            self._typed = [*self.texts, *filter(None, references)]
            return
        with suppress(ValueError):
            rows = typed_rows(self.texts)
            for texts, reference in zip(list(self.table.take_chosen(rows)), references, strict=False):
                texts += [reference] if reference else []
            self._typed = as_input(rows)

    @property
    def texts(self) -> list[str]:
        """What the input shows."""
        return self.texts_for(self.data) if self._typed is None else self._typed

    def texts_for(self, value: object) -> list[str]:
        """Of a value that is stored, or given in a file."""
        if self.field.holds_rows:
            return self.table.for_typing(value, is_stored=self.uploads)
        several = value if isinstance(value, list | tuple) else [value]
        return [self._for_typing(each) for each in several if each is not None]

    def _for_typing(self, stored: object) -> str:
        text = str(stored).lower() if isinstance(stored, bool) else str(stored)
        with suppress(ValueError):  # What does not fit the field is shown as it is.
            return self.type_widget.for_typing(text)
        return text

    def values(self) -> list[Any]:
        """As a file would say them. Raises ValueError for a number that could be misread."""
        if not self.field.holds_rows:
            return self._from_typing(self.texts)
        rows, problems = self.table.read(typed_rows(self.texts))
        for problem in problems.values():
            raise ValueError(problem)
        return [rows] if rows else []

    def _from_typing(self, texts: list[str]) -> list[str]:
        texts = [text.removeprefix(NEW) for text in texts] if self.control == "picker" else texts
        try:
            return list(map(self.type_widget.from_typing, texts))
        except ValueError:
            # What a file would take for a number is not the wrong value that was meant.
            if self.is_lenient and not any(map(self.field.fits, texts)):
                return texts
            raise

    def value(self) -> Any:
        return self._one_or_all(self.values())

    def value_of(self, texts: list[str]) -> Any:
        """For a cell, which is read once for each row."""
        return self._one_or_all(self._from_typing(list(filter(None, map(trimmed, texts)))))

    def _one_or_all(self, values: list[Any]) -> Any:
        return (values if self.takes_several else values[0]) if values else None

    def read(self) -> Read:
        """As far as it can be."""
        try:
            if self.field.holds_rows:
                rows, problems = self.table.read(typed_rows(self.texts))
                return Read(rows or None, problems)
            return Read(self.value(), {})
        except ValueError as error:
            return Read(None, {None: str(error)})

    @property
    def table(self) -> TypedTable:
        columns = self.field.columns.items()
        cells = {key: self._cell(column) for key, column in columns if self.types_computed or not column.computed}
        return TypedTable(self.field, cells)

    def _cell(self, column: Field) -> "ValueInput":
        cell: ValueInput = ValueInput(column.label, field=column, _form=BaseForm(()), name="cell", _meta=self.meta)
        cell.data, cell.uploads, cell.is_lenient, cell.is_cell = None, self.uploads, self.is_lenient, True
        if column.names_people:
            cell.offers, cell.url = self.offers, self.url
        cell.render_kw = self.render_kw if column.holds_files else {}
        return cell

    @property
    def takes_several(self) -> bool:
        return (
            self.many or self.field.holds_files or (self.field.holds_several and (self.is_cell or not self.is_lenient))
        )

    def pre_validate(self, form: Any) -> None:
        try:
            self.values()
        except ValueError as error:
            self.errors = [*self.errors, str(error)]

    widget_for = staticmethod(widget_for)

    @property
    def type_widget(self) -> Widget:
        return widget_for(self.field)

    @property
    def is_searched(self) -> bool:
        """A menu whose offers are fetched from `url` as someone types."""
        return bool(self.url) and self.type_widget.control == "menu"

    @property
    def control(self) -> str:
        control = self.type_widget.control
        if (
            self.uploads
            and self.field.holds_several
            and not self.is_cell
            and 0 < len(self.field.choices) <= MAX_CHECKBOXES
        ):
            return "checkboxes"
        if self.many or self.is_searched or (self.takes_several and (control != "files" or not self.uploads)):
            return "picker"
        return "line" if control == "lines" and self.is_lenient else control

    def shown(self) -> list[tuple[Offer, bool]]:
        offers = self.type_widget.offers() if self.type_widget.control == "menu" and not self.url else self.offers
        shown = with_chosen_first(offers, self.texts)
        order = {offer.value: number for number, offer in enumerate(offers)}
        return sorted(shown, key=lambda entry: order.get(entry[0].value, -1)) if self.control != "picker" else shown
