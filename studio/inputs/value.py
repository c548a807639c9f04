"""An input for a value of one of a request's fields. Its look and its reading follow the field's type."""

from contextlib import suppress
from typing import Any

from wtforms import Field as FormField

from engine.definition.fields import ANY_TEXT, Field
from studio.inputs.base import trimmed
from studio.inputs.picker import NEW, Offer, with_chosen_first
from studio.inputs.widgets import Widget, widget_for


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
        self.uploads = False  # whether a file field takes files, or only their names
        self._typed: list[str] | None = None

    def process_data(self, value: Any) -> None:
        self.data = value

    def process_formdata(self, valuelist: list[Any]) -> None:
        self._typed = [text for value in valuelist if isinstance(value, str) and (text := trimmed(value))]

    def add_text(self, text: str) -> None:
        self._typed = [*self.texts, text]

    @property
    def texts(self) -> list[str]:
        """What the input shows."""
        if self._typed is not None or self.data is None:
            return self._typed or []
        return list(map(self._for_typing, self.type_widget.texts_of(self.data)))

    def _for_typing(self, stored: object) -> str:
        text = str(stored).lower() if isinstance(stored, bool) else str(stored)
        with suppress(ValueError):  # What does not fit the field is shown as it is.
            return self.type_widget.for_typing(text)
        return text

    def values(self) -> list[str]:
        """As a file would say them. Raises ValueError for a number that could be misread."""
        texts = [text.removeprefix(NEW) for text in self.texts] if self.control == "picker" else self.texts
        try:
            return list(map(self.type_widget.from_typing, texts))
        except ValueError:
            # What a file would take for a number is not the wrong value that was meant.
            if self.is_lenient and not any(map(self.field.fits, texts)):
                return texts
            raise

    def value(self) -> str | list[str] | None:
        values = self.values()
        return (values if self.takes_several else values[0]) if values else None

    @property
    def takes_several(self) -> bool:
        return self.many or self.field.holds_files or (self.field.holds_several and not self.is_lenient)

    def pre_validate(self, form: Any) -> None:
        try:
            self.values()
        except ValueError as error:
            self.errors = [*self.errors, str(error)]

    @property
    def type_widget(self) -> Widget:
        return widget_for(self.field)

    @property
    def control(self) -> str:
        control = self.type_widget.control
        if self.many or (self.takes_several and (control != "files" or not self.uploads)):
            return "picker"
        return "line" if control == "lines" and self.is_lenient else control

    def shown(self) -> list[tuple[Offer, bool]]:
        offers = self.type_widget.offers() if self.type_widget.control == "menu" else self.offers
        shown = with_chosen_first(offers, self.texts)
        order = {offer.value: number for number, offer in enumerate(offers)}
        return sorted(shown, key=lambda entry: order.get(entry[0].value, -1)) if self.control == "menu" else shown
