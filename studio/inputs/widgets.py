"""How each type of field is typed and read on a page."""

import json
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from typing import Any, ClassVar, Literal
from urllib.parse import quote

from babel.dates import format_date

from engine.definition.fields import FIELD_TYPES, Field, value_as_text
from engine.definition.fields.link import LinkField
from engine.definition.fields.number import NumberField
from engine.messages import say
from engine.run.form.giving import without_computed
from studio.inputs.locale import number_for_reading, number_for_typing, number_from_typing, readers_locale
from studio.inputs.picker import Offer


class Widget:
    """A line of text. `control` picks what macros/forms.html draws."""

    control: ClassVar[Literal["line", "lines", "menu", "picker", "files"]] = "line"
    is_long: ClassVar[bool] = False  # whether a value wants the whole width of a list
    is_localised: ClassVar[bool] = False  # whether it is typed in the reader's own way

    def __init__(self, field: Field) -> None:
        self.field = field

    def texts_of(self, value: Any) -> list[object]:
        """What a stored or given value puts in the input."""
        return list(value) if isinstance(value, list | tuple) else [value]

    def for_typing(self, text: str) -> str:
        """From what a file would say. Raises ValueError if that does not fit."""
        return text

    def from_typing(self, text: str) -> str:
        """As a file would say it. Raises ValueError if it could be misread."""
        return text

    def attributes(self, text: str) -> dict[str, str]:
        """Of a line that holds this text."""
        return {}

    def offers(self) -> list[Offer]:
        """Of a menu."""
        return []

    def for_reading(self, value: Any, display: Callable[[str], str]) -> str:
        return self.field.value_words(value, display)

    def link(self, value: Any) -> str | None:
        return None


class LongTextWidget(Widget):
    control = "lines"
    is_long = True


class NumberWidget(Widget):
    field: NumberField
    is_localised = True

    def for_typing(self, text: str) -> str:
        return number_for_typing(value_as_text(self.field.convert(text)))

    def from_typing(self, text: str) -> str:
        return number_from_typing(text)

    def attributes(self, text: str) -> dict[str, str]:
        """A phone's keys for decimals have no minus."""
        return {"inputmode": "decimal"} if self.field.min is not None and self.field.min >= 0 else {}

    def for_reading(self, value: Decimal, display: Callable[[str], str]) -> str:
        return self.field.with_unit(number_for_reading(self.field.padded(value)))


class DateWidget(Widget):
    def for_typing(self, text: str) -> str:
        return value_as_text(self.field.convert(text))

    def attributes(self, text: str) -> dict[str, str]:
        """A browser's date input blanks whatever else it is given."""
        return {"type": "date"} if not text or (text[4:5] == "-" and self.field.fits(text)) else {}

    def for_reading(self, value: date, display: Callable[[str], str]) -> str:
        return format_date(value, "long", readers_locale())


class BooleanWidget(Widget):
    control = "menu"

    def for_typing(self, text: str) -> str:
        return "true" if self.field.convert(text) else "false"

    def offers(self) -> list[Offer]:
        return [Offer("true", value_as_text(True)), Offer("false", value_as_text(False))]


class ChoiceWidget(Widget):
    control = "menu"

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
    """Its rows are typed as a file says them."""

    control = "lines"
    is_long = True

    def texts_of(self, value: Any) -> list[object]:
        return [json.dumps(without_computed(self.field, value), default=str, ensure_ascii=False)]

    def from_typing(self, text: str) -> Any:
        try:
            return json.loads(text, parse_float=str, parse_int=str, parse_constant=str)
        except (ValueError, RecursionError):
            raise ValueError(say("This takes a list of rows, each with a value for its columns.")) from None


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
