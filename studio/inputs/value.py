"""An input for a value of one of a request's fields. Its look and its reading follow the field's type."""

from contextlib import suppress
from typing import Any

from wtforms import Field as FormField

from engine.definition.fields import Field, value_as_text
from studio.inputs.base import trimmed
from studio.inputs.locale import number_for_typing, number_from_typing
from studio.inputs.picker import NEW, Offer, with_chosen_first

ANY_TEXT = Field("", "", "text")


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
        self.is_lenient = False  # whether a number may be wrong
        self.marked_required = False
        self.uploads = False  # whether a file field takes files, or only their names
        self._stored: list[object] = []
        self._typed: list[str] | None = None

    def process_data(self, value: Any) -> None:
        self.data = value
        self._stored = [] if value is None else list(value) if isinstance(value, list | tuple) else [value]

    def process_formdata(self, valuelist: list[Any]) -> None:
        self._typed = [text for value in valuelist if isinstance(value, str) and (text := trimmed(value))]

    def add_text(self, text: str) -> None:
        self._typed = [*self.texts, text]

    @property
    def texts(self) -> list[str]:
        """What the input shows."""
        return self._typed if self._typed is not None else [self._for_typing(value) for value in self._stored]

    def _for_typing(self, stored: object) -> str:
        text = str(stored).lower() if isinstance(stored, bool) else str(stored)
        with suppress(ValueError):  # What does not fit the field is shown as it is.
            value = self.field.convert(text)
            if self.field.type == "boolean":
                return "true" if value else "false"
            if self.field.type in ("number", "date", "choice"):
                return number_for_typing(value_as_text(value)) if self.field.type == "number" else value_as_text(value)
        return text

    def values(self) -> list[str]:
        """As a file would say them. Raises ValueError for a number that could be misread."""
        texts = [text.removeprefix(NEW) for text in self.texts] if self.is_picked else self.texts
        try:
            return list(map(number_from_typing, texts)) if self.field.type == "number" else texts
        except ValueError:
            # What a file would take for a number is not the wrong value that was meant.
            if self.is_lenient and not any(map(self._fits, texts)):
                return texts
            raise

    def _fits(self, text: str) -> bool:
        with suppress(ValueError):
            return self.field.convert(text) is not None
        return False

    @property
    def is_date(self) -> bool:
        """A browser's date input blanks whatever else it is given."""
        return self.field.type == "date" and all(text[4:5] == "-" and self._fits(text) for text in self.texts)

    def value(self) -> str | list[str] | None:
        values = self.values()
        return (values if self.many or self.field.type == "file" else values[0]) if values else None

    def pre_validate(self, form: Any) -> None:
        try:
            self.values()
        except ValueError as error:
            self.errors = [*self.errors, str(error)]

    @property
    def is_picked(self) -> bool:
        return self.many or self.field.type == "person" or (self.field.type == "file" and not self.uploads)

    def shown(self) -> list[tuple[Offer, bool]]:
        offers = {
            "boolean": [Offer("true", "Yes"), Offer("false", "No")],
            "choice": [Offer(choice, choice) for choice in self.field.choices],
        }.get(self.field.type, self.offers)
        shown = with_chosen_first(offers, self.texts)
        order = {offer.value: number for number, offer in enumerate(offers)}
        return shown if self.is_picked else sorted(shown, key=lambda entry: order.get(entry[0].value, -1))
