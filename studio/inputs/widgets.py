"""How each type of field is typed and read on a page."""

from collections.abc import Callable
from datetime import date
from decimal import Decimal
from typing import Any, ClassVar, Literal
from urllib.parse import quote

from babel.dates import format_date

from engine.definition.fields import FIELD_TYPES, Field, value_as_text
from engine.definition.fields.counted import CountedField
from engine.definition.fields.link import LinkField
from engine.definition.fields.number import NumberField
from engine.definition.form.operands import Operand
from engine.messages import say, sentences
from studio.inputs.locale import number_for_reading, number_for_typing, number_from_typing, readers_locale
from studio.inputs.picker import Offer
from studio.inputs.sheets import bare_number, date_reader


def _range_words(least: str | None, most: str | None) -> str:
    if least and most:
        return say("From %(least)s to %(most)s.", least=least, most=most)
    return say("From %(least)s.", least=least) if least else say("Up to %(most)s.", most=most) if most else ""


class Widget:
    """A line of text. `control` picks what macros/forms.html draws."""

    control: ClassVar[Literal["line", "lines", "menu", "picker", "files", "table"]] = "line"
    size: ClassVar[Literal["short", "medium", "long"]] = "long"  # as a table's column
    is_figure: ClassVar[bool] = False  # whether a column of it is read by its right edge
    is_long: ClassVar[bool] = False  # whether a value wants the whole width of a list
    is_localised: ClassVar[bool] = False  # whether it is typed in the reader's own way

    def __init__(self, field: Field) -> None:
        self.field = field

    def for_typing(self, text: str) -> str:
        """From what a file would say. Raises ValueError if that does not fit."""
        return text

    def from_typing(self, text: str) -> str:
        """As a file would say it. Raises ValueError if it could be misread."""
        return text

    def sheet_reader(self, column: list[str]) -> Callable[[str], str]:
        """From a cell of this pasted column to what would be typed. It raises ValueError for one that does not fit."""
        return self.for_typing

    def hint(self) -> str:
        """The limits that are known before anything is typed."""
        field = self.field
        if not isinstance(field, CountedField):
            return ""
        least, most = field.min or 0, field.max
        return sentences(field.too_few(least) if least > 1 else "", field.too_many(most) if most else "")

    def attributes(self, text: str) -> dict[str, str]:
        """Of a line that holds this text."""
        return {}

    def offers(self) -> list[Offer]:
        """Of a menu."""
        return []

    def for_reading(self, value: Any, display: Callable[[str], str]) -> str:
        return self.field.value_words(value, display)

    def in_a_cell(self, value: Any, display: Callable[[str], str]) -> str:
        """Briefly, under a heading that has the unit."""
        return self.for_reading(value, display)

    def in_a_list(self, value: Any, display: Callable[[str], str]) -> str:
        """In a narrow column, whose heading has no unit."""
        return self.for_reading(value, display)

    def link(self, value: Any) -> str | None:
        return None


class LongTextWidget(Widget):
    control = "lines"
    is_long = True


class NumberWidget(Widget):
    field: NumberField
    size = "short"
    is_figure = is_localised = True

    def for_typing(self, text: str) -> str:
        return number_for_typing(value_as_text(self.field.convert(text)))

    def from_typing(self, text: str) -> str:
        return number_from_typing(bare_number(text, self.field.unit) if self.field.unit else text)

    def sheet_reader(self, column: list[str]) -> Callable[[str], str]:
        return lambda text: number_for_typing(number_from_typing(bare_number(text, self.field.unit)))

    def hint(self) -> str:
        """That an amount is not negative goes without saying."""
        least, most = (
            None if each is None else self.for_reading(each, str) for each in (self.field.min, self.field.max)
        )
        return _range_words(least if most or self.field.min else None, most)

    def attributes(self, text: str) -> dict[str, str]:
        """A phone's keys for decimals have no minus."""
        return {"inputmode": "decimal"} if self.field.min is not None and self.field.min >= 0 else {}

    def for_reading(self, value: Decimal, display: Callable[[str], str]) -> str:
        return self.field.with_unit(self.in_a_cell(value, display))

    def in_a_cell(self, value: Decimal, display: Callable[[str], str]) -> str:
        return number_for_reading(self.field.padded(value))


class DateWidget(Widget):
    size = "medium"

    def sheet_reader(self, column: list[str]) -> Callable[[str], str]:
        return date_reader(column)

    def hint(self) -> str:
        ends = (self.field.min, self.field.min_from), (self.field.max, self.field.max_from)
        today = say("today")
        least, most = (
            self.for_reading(day, str) if day else today if by == Operand("today") else None for day, by in ends
        )
        return _range_words(least, most)

    def for_typing(self, text: str) -> str:
        return value_as_text(self.field.convert(text))

    def attributes(self, text: str) -> dict[str, str]:
        """A browser's date input blanks whatever else it is given."""
        return {"type": "date"} if not text or (text[4:5] == "-" and self.field.fits(text)) else {}

    def for_reading(self, value: date, display: Callable[[str], str]) -> str:
        return format_date(value, "long", readers_locale())

    def in_a_list(self, value: date, display: Callable[[str], str]) -> str:
        return format_date(value, "medium", readers_locale())

    def in_a_cell(self, value: date, display: Callable[[str], str]) -> str:
        return self.in_a_list(value, display).replace(" ", "\N{NO-BREAK SPACE}")


class BooleanWidget(Widget):
    control = "menu"
    size = "short"

    def for_typing(self, text: str) -> str:
        return "true" if self.field.convert(text) else "false"

    def offers(self) -> list[Offer]:
        return [Offer("true", value_as_text(True)), Offer("false", value_as_text(False))]


class ChoiceWidget(Widget):
    control = "menu"
    size = "medium"

    def for_typing(self, text: str) -> str:
        return value_as_text(self.field.convert(text))

    def offers(self) -> list[Offer]:
        return [Offer(choice, choice) for choice in self.field.choices]


class PersonWidget(Widget):
    control = "picker"


class FileWidget(Widget):
    control = "files"
    is_long = True

    def for_reading(self, value: tuple[str, ...], display: Callable[[str], str]) -> str:
        return str(self.field.as_cell(value))


class LinkWidget(Widget):
    field: LinkField
    is_long = True

    def link(self, value: str) -> str | None:
        return self.field.address(value)


class EmailWidget(Widget):
    is_long = True

    def attributes(self, text: str) -> dict[str, str]:
        """Not `type=email`, with which a browser respells a domain, and refuses a placeholder."""
        return {"inputmode": "email", "autocapitalize": "none", "spellcheck": "false"}

    def link(self, value: str) -> str:
        return f"mailto:{quote(value, safe='@')}"


class TableWidget(Widget):
    """Each of its cells has the widget of its column."""

    control = "table"
    is_long = True


WIDGETS: dict[str, type[Widget]] = {
    "text": Widget,
    "long_text": LongTextWidget,
    "number": NumberWidget,
    "date": DateWidget,
    "boolean": BooleanWidget,
    "choice": ChoiceWidget,
    "person": PersonWidget,
    "file": FileWidget,
    "link": LinkWidget,
    "email": EmailWidget,
    "table": TableWidget,
}
if _lacking := FIELD_TYPES.keys() - WIDGETS.keys():
    raise TypeError(f"No widget for {_lacking}")  # not a message


def widget_for(field: Field) -> Widget:
    return WIDGETS[field.type_name](field)
