"""What numbers and dates share: a range, and tests of order."""

from typing import TYPE_CHECKING, Any, ClassVar

from engine.definition.fields.base import LIST_TESTS, Field, Problems
from engine.definition.keys import fold
from engine.messages import say

if TYPE_CHECKING:
    from engine.definition.spec.process import ColumnSpec


class RangedField(Field):
    bound_noun: ClassVar[str]
    settings: ClassVar[tuple[str, ...]] = ("min", "max")

    def problems(self, spec: "ColumnSpec", place: str) -> Problems:
        yield from super().problems(spec, place)
        named, fix = {"place": place, "noun": self.bound_noun}, say("Give %(noun)s.", noun=self.bound_noun)
        if (text := self._written(spec.min)) and self.min is None:
            yield say("%(place)s has “%(text)s” as its lowest value, which is not %(noun)s.", text=text, **named), fix
        if (text := self._written(spec.max)) and self.max is None:
            yield say("%(place)s has “%(text)s” as its highest value, which is not %(noun)s.", text=text, **named), fix
        if self.min is not None and self.max is not None and self.min > self.max:
            problem = say("%(place)s has a lowest value above its highest, so nothing fits.", place=place)
            yield problem, say("Correct the range.")

    def _written(self, bound: object) -> str:
        """Empty unless it is meant as a fixed bound."""
        is_fixed = isinstance(bound, str) and not (self.is_ordered and fold(bound.strip()) in self.words_for_now)
        return str(bound)[:40] if is_fixed else ""


class OrderedField(RangedField):
    tests = ("eq", "ne", "lt", "le", "gt", "ge", *LIST_TESTS, "empty")
    is_ordered = True

    @property
    def bounds(self) -> list[Any]:
        return [bound for bound in (self.min, self.max) if bound is not None]

    def check(self, value: Any) -> None:
        if self.min is not None and value < self.min:
            raise ValueError(say("It must be at least %(limit)s.", limit=self.in_words(self.min)))
        if self.max is not None and value > self.max:
            raise ValueError(say("It must be at most %(limit)s.", limit=self.in_words(self.max)))

    def given_words(self, text: str) -> str:
        return text
