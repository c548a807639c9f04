"""A choice or a person with `multiple`."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain, combinations, islice
from typing import Any, ClassVar

from engine.definition.fields.base import LIST_TESTS, Field, FieldValue
from engine.definition.fields.choice import ChoiceField
from engine.definition.fields.counted import CountedField
from engine.definition.fields.person import PersonField
from engine.definition.fields.values import Several
from engine.definition.keys import fold_for_search
from engine.messages import say, say_number

MAX_VALUES = 1_000
MAX_SAMPLES = 1_024


class MultipleField(CountedField):
    single: ClassVar[type[Field]]
    tests = (*LIST_TESTS, "empty")
    holds = Several
    holds_several = True
    is_single_choice = False
    may_spell_a_user = False
    json_schema = {"type": "array", "items": {"type": "string"}}
    stored_tag = "$several"
    test_labels = {**Field.test_labels, "in": say("has one of"), "not_in": say("has none of")}
    test_phrases = {
        **Field.test_phrases,
        "in": lambda **named: say("%(field)s has one of %(values)s", **named),
        "not_in": lambda **named: say("%(field)s has none of %(values)s", **named),
    }

    @cached_property
    def one(self) -> Field:
        return self.single(self.key, self.label, choices=self.choices)

    def parse(self, given: object) -> Any:
        items = given if isinstance(given, list | tuple) else [given]
        if len(items) > MAX_VALUES:
            raise ValueError(say("A field holds at most %(limit)s values.", limit=say_number(MAX_VALUES)))
        distinct: dict[object, Any] = {}
        for value in filter(None, map(self.one.convert, items)):
            distinct.setdefault(self.one.comparable(value), value)
        return Several(self.in_order(distinct.values())) or None

    def in_order(self, values: Iterable[str]) -> Iterable[str]:
        return values

    def read_operand(self, text: str) -> FieldValue | None:
        return self.one.read_operand(text)

    def among_users(self, value: Any, spelling: Callable[[str], str | None]) -> Any:
        return Several(self.one.among_users(each, spelling) for each in value)

    def carried_over(self, value: Any, holder: Field) -> FieldValue | None:
        return self.convert(value) if holder.holds_several else super().carried_over(value, holder)

    def comparable(self, value: Any) -> Any:
        return value and tuple(map(self.one.comparable, value))

    def passes(self, value: Any, test: str, operand: Any) -> bool:
        return set(self.comparable(value)).isdisjoint(map(self.one.comparable, operand)) == (test == "not_in")

    def people_in_order(self, value: Any) -> tuple[str, ...]:
        return value if self.names_people and value else ()

    def candidates(self, named: list[Any]) -> Any:
        """Each set of the named values, filled up with others to the least that it must hold."""
        others = [each for each in self.one.samples(named) if each not in named]
        sets = chain.from_iterable(combinations(named, size) for size in range(len(named) + 1))
        for chosen in islice(sets, MAX_SAMPLES):
            lacking = max((self.min or 1) - len(chosen), 0)
            yield from ([*chosen, *filling] for filling in (others[:lacking], others[1 : lacking + 1], others[:2]))

    def as_stored(self, value: Several) -> Any:
        return {self.stored_tag: list(value)}

    def from_stored(self, text: Any) -> Several:
        return Several(text)

    def as_text(self, value: Several) -> str:
        return ", ".join(value)

    def as_json(self, value: Several) -> list[str]:
        return list(value)

    def as_cell(self, value: Several) -> str:
        return self.as_text(value)

    def headings(self, value: Several) -> tuple[str, ...]:
        return tuple(" ".join(each.split()) for each in value)

    def search_texts(self, value: Several) -> Several:
        return value

    def search_terms(self, value: Several) -> Iterator[str]:
        return map(fold_for_search, value)

    def value_words(self, value: Any, display: Callable[[str], str]) -> str:
        return ", ".join(self.one.value_words(each, display) for each in value)


class MultipleChoiceField(MultipleField, ChoiceField):
    single = ChoiceField
    noun = say("a field with several choices")
    settings = ("choices", "multiple", "min", "max")

    def in_order(self, values: Iterable[str]) -> Iterable[str]:
        return sorted(values, key=self.choices.index)


class MultiplePersonField(MultipleField, PersonField):
    single = PersonField
    noun = say("a field with several people")
    settings = ("multiple", "min", "max")
