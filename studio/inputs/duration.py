"""A duration, as a number beside a unit."""

from typing import Any

from wtforms import Field

from engine.definition.keys import fold
from engine.definition.time.durations import UNITS, read_duration
from engine.messages import say


class DurationField(Field):
    """`data` is the duration as a file says it, or None."""

    kind = "duration"
    data: str | None

    def __init__(self, label: str = "", *, may_be_due: bool = False, **more: Any) -> None:
        super().__init__(label, **more)
        self.units = UNITS | ({"due": say("when due")} if may_be_due else {})
        self.amount, self.unit = "", "d"

    def process_data(self, value: Any) -> None:
        self.data = None if value is None else str(value)
        if self.data == "due":
            self.unit = "due"
        elif self.data:
            amount, self.unit = read_duration(self.data)
            self.amount = f"{amount.normalize():f}"

    def process_formdata(self, valuelist: list[Any]) -> None:
        self.amount, self.unit = (*valuelist, "", "")[:2]
        self.data = None
        if self.unit == "due" and "due" in self.units:
            self.data = "due"
        elif self.amount.strip():
            try:
                self.data = str(read_duration(f"{fold(self.amount).strip().replace(',', '.')}{self.unit}"))
            except ValueError:
                raise ValueError(say("Type a number such as 3 or 1.5, for a span of up to ten years.")) from None
