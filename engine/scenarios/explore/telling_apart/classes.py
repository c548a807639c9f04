"""The values of each field that matters, in classes that nothing in the process tells apart."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, combinations, islice, permutations, product
from typing import Any

from engine.definition.conditions import Test, fields_read
from engine.definition.fields import Field, FieldValue
from engine.definition.fields.base import LIST_TESTS
from engine.definition.fields.multiple import MAX_SAMPLES
from engine.definition.reaching import reached_from
from engine.definition.targets import InField
from engine.messages import say
from engine.scenarios.covering.parts import enabled_states
from engine.scenarios.explore.budget import Budget
from engine.scenarios.explore.telling_apart.copies import Copy
from engine.scenarios.explore.telling_apart.survey import Survey
from engine.scenarios.explore.telling_apart.world import World

Value = FieldValue | None
_BY_NAME = ("eq", "ne", *LIST_TESTS)
_MAX_COPIED_VALUES = 500
_MAX_LINES = 400
_MISFIT = object()


class Classes:
    """Each has one value, or two so that a field can change within it. A blank is the last, if it can be blank."""

    def __init__(self, survey: Survey, world: World, budget: Budget) -> None:
        self._survey, self._world, self._budget = survey, world, budget
        self.blind_spots: dict[str, str] = {}
        self._named: dict[str, dict[Any, None]] = {key: {} for key in survey.fields}
        self._naming_tests: dict[str, dict[Any, list[int]]] = {key: {} for key in survey.fields}
        self._other_tests: dict[str, list[Test]] = {key: [] for key in survey.fields}
        self._copied_by: dict[str, list[Copy]] = {key: [] for key in survey.fields}
        self._parts: set[tuple[str, str]] = set()
        for number, test in enumerate(survey.tests):
            if isinstance(test.subject, str):
                self._add_test(survey.fields[test.subject], number, test)
        for field in survey.fields.values():
            if not field.at_start and field.default and field.default.source == "constant":
                self._name(field, _read(field, field.default.value))
            for _, operand in field.computed.values if field.computed else ():
                self._name(field, operand.value if operand.source == "constant" else None)
        self._follow_copies()
        self.values: dict[str, list[list[Value]]] = {}
        self.givable: dict[str, list[int]] = {}  # the classes that a person may type in
        self._exact = self._copied_into_watched()
        self._by_likeness: dict[str, dict[Hashable, int]] = {}
        for field in survey.fields.values():
            self._sort(field)
        self._add_copied_values()
        for key, field in survey.fields.items():
            self.givable[key] += [] if field.required else [len(self.values[key])]
            self.values[key] += [] if field.required and field.at_start and self.values[key] else [[None]]
        self._by_value = {key: {v: n for n, each in enumerate(self.values[key]) for v in each} for key in self.values}

    def class_of(self, key: str, value: Any) -> int | None:
        if value in self._by_value[key]:
            return self._by_value[key][value]
        return self._by_likeness[key].get(self._likeness(self._survey.fields[key], value))

    def number_of(self, key: str, value: Value) -> int:
        """For what an activity has set."""
        number = self.class_of(key, value)
        if number is None or (key in self._exact and value not in self._by_value[key]):
            self._leave_out(copy for copy in self._survey.copies.values() if copy.field.key == key)
        return number or 0

    def is_in(self, key: str, value: Value, number: int) -> bool:
        field, known = self._survey.fields[key], self.values[key][number]
        return value in known or (
            key not in self._exact and self._likeness(field, value) == self._likeness(field, known[0])
        )

    def wholly_above(self, key: str, other: str) -> Iterator[tuple[int, list[int]]]:
        """Each class of a field, with those of another that lie below it. Both are cut at the same values."""
        cuts = sorted({test.operand for test in self._other_tests[key]})

        def ranks(of: str) -> dict[int, int]:
            firsts = {number: values[0] for number, values in enumerate(self.values[of]) if values[0] is not None}
            return {n: bisect_left(cuts, value) + bisect_right(cuts, value) for n, value in firsts.items()}

        others = ranks(other)
        return ((number, [n for n in others if others[n] < rank]) for number, rank in ranks(key).items())

    def _name(self, field: Field, value: Any) -> None:
        if value not in (None, _MISFIT) and not field.holds_rows:
            self._named[field.key] |= dict.fromkeys(value if field.holds_several else [value])

    def _add_test(self, field: Field, number: int, test: Test) -> None:
        self._named[field.key] |= dict.fromkeys(test.operands)
        # Such tests can be thousands, and see only whether they name the value.
        if test.name in _BY_NAME and not field.holds_several:
            for operand in test.operands:
                self._naming_tests[field.key].setdefault(field.comparable(operand), []).append(number)
        elif test.name != "empty":
            self._other_tests[field.key].append(test)

    def _samples(self, field: Field) -> list[FieldValue]:
        self._budget.spend(4 * len(self._named[field.key]) + len(field.choices))
        named = self._world.givable(field.key) if field.names_people else list(self._named[field.key])
        if field.key in self._survey.lines.fields:
            return self._lines(field, named)
        if field.holds_several and 2 ** len(named) > MAX_SAMPLES:
            gap = say("The search cannot try every mix of values in %(field)s.", field=field.label)
            self.blind_spots[f"field:{field.key}"] = gap
        if not field.names_people:
            return field.samples(named)
        if not field.holds_several:
            return list(named)
        mixes = chain.from_iterable(combinations(named, size + 1) for size in range((field.min or 1) - 1, len(named)))
        return [value for mix in islice(mixes, MAX_SAMPLES) if (value := _read(field, mix)) is not _MISFIT]

    def _lines(self, field: Field, named: list[str]) -> list[FieldValue]:
        """In every order. A requester who names only themselves has nobody in line."""
        alone = [name for name in self._world.requesters if name not in named]
        if not field.holds_several:
            return [*named, *alone]
        least = int(field.min or 1)
        sizes = range(least, max(least, self._survey.lines.length) + 1)
        orders = list(islice(chain.from_iterable(permutations(named, size) for size in sizes), _MAX_LINES + 1))
        if len(orders) > _MAX_LINES:
            gap = say("The search cannot try every mix of values in %(field)s.", field=field.label)
            self.blind_spots[f"field:{field.key}"] = gap
        orders += ((name, *others) for name in alone for others in islice(permutations(named, least - 1), _MAX_LINES))
        return [value for order in orders if (value := _read(field, order)) is not _MISFIT]

    def _follow_copies(self) -> None:
        """Whatever is told apart in a field is told apart in those that are copied into it."""
        copies = self._survey.copies.values()
        gated = {key for rule in self._survey.rules if rule.only_after for key in fields_read(rule.when)}
        for copy in copies:
            if not copy.placeholders:
                self._name(copy.field, _read(copy.field, copy.literals[0]))
            if gap := self._survey.ties.cannot_follow(copy, self._survey.tests, gated):
                self.blind_spots[f"field:{copy.field.key}"] = gap
            for source in copy.sources:
                self._copied_by[source.key].append(copy)
            if self._is_unforeseeable(copy):
                self._leave_out([copy])
        for _ in {copy.field.key for copy in copies if copy.sources}:
            before = sum(map(len, self._named.values()))
            for copy in copies:
                for source in () if _is_made_of_values(copy) else copy.sources:
                    texts = self._telling_texts(copy, source)
                    self._parts.update((source.key, text) for text in texts if not copy.is_whole)
                    self._named[source.key] |= {source.convert(text): None for text in texts if source.fits(text)}
            if before == sum(map(len, self._named.values())):
                break

    def _telling_texts(self, copy: Copy, source: Field) -> list[str]:
        field = copy.field
        values = [*self._named[field.key], *(bound for bound in (field.min, field.max) if bound is not None)]
        if field.names_people or not (field.can_be_any_text or type(field) is type(source)):
            values += self._samples(field)
        texts = list(map(field.as_text, values))
        return texts if copy.is_whole else [part for text in texts for part in copy.parts_of(text)]

    def _is_unforeseeable(self, copy: Copy) -> bool:
        """Names and addresses differ from site to site. Numbers and dates can be pieced together in endless ways."""
        field, sources = copy.field, copy.placeholders
        is_tested = bool(self._naming_tests[field.key] or self._other_tests[field.key])
        if field.names_people or (field.can_be_any_text and not is_tested):
            return False
        if any(
            s in ("actor", "requester", "url", "reference") if isinstance(s, str) else s.names_people for s in sources
        ):
            return True
        return not (copy.is_whole or field.can_be_any_text or field.choices or all(s.choices for s in copy.sources))

    def _leave_out(self, copies: Iterable[Copy]) -> None:
        left_out = [copy for copy in copies if copy.placeholders]
        for activity, copy in self._survey.copies.items():
            if copy in left_out:
                named = {"activity": activity.label, "field": copy.field.label}
                gap = say("The search cannot try every value that %(activity)s can copy into %(field)s.", **named)
                self.blind_spots[f"activity:{activity.key}"] = gap

    def _copied_into_watched(self) -> set[str]:
        """A rule asks whether a field really changes. So an activity's values there, and their sources, stand alone.

        So do those of a field that a group is kept per, since any other value may have other members, and those
        whose change voids signatures.
        """
        copies = self._survey.copies.values()
        keys = {copy.field.key for copy in copies} & self._survey.watched_by_rules
        keys |= {key for target in self._survey.targets for key in target.per} & self._survey.fields.keys()
        keys |= self._survey.lines.signed.keys()
        return set(
            reached_from(keys, lambda key: (it.key for copy in self._survey.copies_into(key) for it in copy.sources))
        )

    def _likeness(self, field: Field, value: Any, copied_from: tuple[str, ...] = ()) -> Hashable:
        if field.names_people or value is None or value is _MISFIT:
            return (value,)
        key = field.key
        self._budget.spend(1 + len(self._other_tests[key]) // 4)
        likeness: list[Hashable] = [field.passes(value, test.name, test.operand) for test in self._other_tests[key]]
        for copy in self._copied_by[key] if key not in copied_from else ():
            text = copy.as_text(field, value)
            if copy.is_whole:
                likeness.append(self._likeness(copy.field, _read(copy.field, text), (*copied_from, key)))
            else:
                likeness.append(text if (key, text) in self._parts or field.choices else None)
        return tuple(self._naming_tests[key].get(field.comparable(value), ())), *likeness

    def _sort(self, field: Field) -> None:
        alike: dict[Hashable, list[Value]] = {}
        for sample in self._samples(field):
            alike.setdefault(self._likeness(field, sample), []).append(sample)
        classes, self._by_likeness[field.key] = list[list[Value]](), {}
        for likeness, values in alike.items():
            self._by_likeness[field.key][likeness] = len(classes)
            classes += ([value] for value in values[:2]) if field.key in self._exact else [values[:2]]
        self.values[field.key], self.givable[field.key] = classes, list(range(len(classes)))
        if field.names_people:
            others = map(field.convert, self._world.may_name(InField(field.key)))
            classes += ([value] for value in others if (value,) not in alike)

    def _add_copied_values(self) -> None:
        copies = [c for c in self._survey.copies.values() if c.field.key in self._exact and not c.field.names_people]
        for _ in self._exact:
            before = sum(map(len, self.values.values()))
            for copy in copies:
                known = self.values[copy.field.key]
                for parts in islice(
                    product(*(self._texts(copy, each) for each in copy.placeholders)), _MAX_COPIED_VALUES
                ):
                    self._budget.spend(1 + len(known) // 8)
                    value = _read(copy.field, copy.text(parts))
                    known += [] if value in (None, _MISFIT) or [value] in known else [[value]]
            if before == sum(map(len, self.values.values())):
                break

    def _texts(self, copy: Copy, placeholder: Field | str) -> Iterator[str]:
        yield ""
        if isinstance(placeholder, Field):
            yield from (copy.as_text(placeholder, values[0]) for values in self.values[placeholder.key])
        elif placeholder == "state":
            yield from (state.label for state in enabled_states(self._survey.process))
        elif placeholder == "outcome":
            yield from dict.fromkeys(outcome.label for outcome in self._survey.outcomes)
        elif placeholder == "qualifier":
            yield from dict.fromkeys(each.label for o in self._survey.outcomes for each in o.qualifiers.values())
        else:
            yield from self._world.rank


def _is_made_of_values(copy: Copy) -> bool:
    return any(each.holds_rows or each.holds_several for each in (copy.field, *copy.sources))


def _read(field: Field, given: object) -> Any:
    with suppress(ValueError):
        return field.read(given)
    return _MISFIT
