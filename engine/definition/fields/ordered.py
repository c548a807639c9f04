"""What numbers and dates share: a range, and tests of order."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

from engine.definition.fields.base import LIST_TESTS, Field, FieldValue, Problems
from engine.messages import say

if TYPE_CHECKING:
    from engine.definition.spec.process import FieldSpec


class OrderedField(Field):
    value_noun: ClassVar[str]
    settings = ("min", "max")
    tests = ("eq", "ne", "lt", "le", "gt", "ge", *LIST_TESTS, "empty")

    def with_settings(self, spec: "FieldSpec") -> Self:
        bounds: dict[str, Any] = {}
        for name in self.settings:
            with suppress(ValueError):  # `problems` tells of it.
                bounds[name] = self.convert(getattr(spec, name))
        return replace(self, **bounds)

    def problems(self, spec: "FieldSpec", place: str) -> Problems:
        named, fix = {"place": place, "noun": self.value_noun}, say("Give %(noun)s.", noun=self.value_noun)
        if (text := (spec.min or "")[:40]) and self.min is None:
            yield say("%(place)s has “%(text)s” as its lowest value, which is not %(noun)s.", text=text, **named), fix
        if (text := (spec.max or "")[:40]) and self.max is None:
            yield say("%(place)s has “%(text)s” as its highest value, which is not %(noun)s.", text=text, **named), fix
        if self.min is not None and self.max is not None and self.min > self.max:
            problem = say("%(place)s has a lowest value above its highest, so nothing fits.", place=place)
            yield problem, say("Correct the range.")

    @property
    def bounds(self) -> list[Any]:
        return [bound for bound in (self.min, self.max) if bound is not None]

    def read(self, given: object) -> FieldValue | None:
        if (value := self.convert(given)) is not None:
            if self.min is not None and value < self.min:
                raise ValueError(say("It must be at least %(limit)s.", limit=self.as_text(self.min)))
            if self.max is not None and value > self.max:
                raise ValueError(say("It must be at most %(limit)s.", limit=self.as_text(self.max)))
        return value

    def given_words(self, text: str) -> str:
        return text
