"""What tables and multiple fields share: `min` and `max` say how many they hold."""

from typing import Any

from engine.definition.fields.ordered import RangedField
from engine.messages import say


class CountedField(RangedField):
    bound_noun = say("a whole number")

    def read_bound(self, text: str) -> int:
        if not (text := text.strip()).isdecimal() or len(text) > 9:
            raise ValueError
        return int(text)

    def check(self, value: Any) -> None:
        if self.min is not None and len(value) < self.min:
            raise ValueError(self.too_few(self.min))
        if self.max is not None and len(value) > self.max:
            raise ValueError(self.too_many(self.max))

    def too_few(self, least: int) -> str:
        return say("Choose at least %(count)s.", count=least)

    def too_many(self, most: int) -> str:
        return say("Choose at most %(count)s.", count=most)
