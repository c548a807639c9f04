"""Which fields a search must follow together, and what it must tell apart in them."""

from collections.abc import Container, Iterable, Iterator
from datetime import date
from functools import cached_property

from engine.definition.compiled import Process
from engine.definition.conditions import Test, fields_read, sound_tests
from engine.definition.fields import Field
from engine.definition.fields.date import TODAY
from engine.definition.form.ties import bounds_of, changers_of, operands_of, ties_of, with_all
from engine.definition.keys import fold
from engine.definition.reaching import reached_from
from engine.messages import say
from engine.scenarios.covering.parts import editable_in, enabled_states
from engine.scenarios.explore.telling_apart.copies import Copy


class Ties:
    """`keys` are the tied fields among those that matter, each after all that can change it."""

    def __init__(self, process: Process) -> None:
        self._process, self._fields = process, process.fields
        self.keys: list[str] = []
        # Whether there is more to filling in a form than a value for each field.
        self.has_a_form = bool(process.form.followers) or any(
            field.default or field.holds_rows or field.holds_several for field in self._fields.values()
        )
        self._neighbours: dict[str, set[str]] = {key: set() for key in process.form.followers}
        self._followers: dict[str, set[str]] = {}
        for field in self._fields.values() if self.has_a_form else ():
            for other in ties_of(field) & self._fields.keys():
                self._neighbours[field.key].add(other)
                self._neighbours.setdefault(other, set()).add(field.key)
            for other in changers_of(field):
                self._followers.setdefault(other, set()).add(field.key)
            if field.holds_rows:
                self._neighbours.setdefault(field.key, set())

    def follow(self, keys: Iterable[str]) -> list[str]:
        """Take in these fields, and give all that are tied to them."""
        found = reached_from(filter(self._neighbours.__contains__, keys), lambda key: sorted(self._neighbours[key]))
        order = {part.field: place for place, part in enumerate(self._process.form.order) if not part.column}
        self.keys = sorted(found, key=lambda key: order.get(key, -1))
        return self.keys

    def changed_with(self, keys: Iterable[str]) -> list[str]:
        """These fields, and those that a change of them can work out again or blank."""
        return list(reached_from(keys, lambda key: sorted(self._followers.get(key, ()))))

    def calculated_from(self, key: str) -> list[str]:
        return with_all(self._fields, [key], operands_of)[1:]

    def made_required_by(self, keys: Iterable[str]) -> Iterator[Field]:
        changed = set(self.changed_with(keys))
        for field in map(self._fields.__getitem__, self._process.form.followers):
            if field.required_when is not None and changed & fields_read(field.required_when + field.shown_when):
                yield field

    def made_required_by_edits(self) -> Iterator[str]:
        states = enabled_states(self._process) if self._process.form.followers else ()
        edited = {key for state in states for key in editable_in(state)}
        return (field.key for field in self.made_required_by(edited))

    @cached_property
    def inexact(self) -> list[str]:
        """Those whose classes an edit may not be able to give them."""
        fields = [self._fields[key] for key in self.keys]
        bounds = {key for field in fields for key in bounds_of(field)}
        return [f.key for f in fields if f.computed or f.min_from or f.max_from or f.key in bounds]

    def tests(self, others: list[Test]) -> Iterator[Test]:
        """Those of the form. A field and its bound are cut at the same values, so their classes can be compared."""
        fields, own = [self._fields[key] for key in self.keys], list[Test]()
        for field in fields:
            own += sound_tests(field.shown_when + (field.required_when or ()))
            if (calculation := field.computed) and calculation.values and not calculation.fault:
                own += (Test(calculation.operands[0].value, "eq", choice) for choice, _ in calculation.values)
        yield from (own := [test for test in own if test.subject in self._fields])
        bounded = (field for field in fields if field.is_ordered and bounds_of(field))
        ranged = {key: self._fields[key] for field in bounded for key in (field.key, *bounds_of(field))}
        for kind in dict.fromkeys(field.holds for field in ranged.values()):
            alike = {key: field for key, field in ranged.items() if field.holds is kind}
            cuts = {operand for test in (*others, *own) if test.subject in alike for operand in test.operands}
            cuts.update(bound for field in alike.values() for bound in (field.min, field.max) if bound is not None)
            yield from (Test(key, name, cut) for key in alike for cut in sorted(cuts) for name in ("le", "ge"))

    def cannot_follow(self, copy: Copy, tests: list[Test], watched: Container[str]) -> str:
        """Why not, if the search cannot tell what comes of this `set_field`."""
        field, fields = copy.field, self._fields
        is_today = field.holds is date and fold(copy.literals[0].strip()) == TODAY
        is_compared = any(test.subject == field.key and test.operands for test in tests)
        followers = (fields[key] for key in self.changed_with([field.key])[1:])
        # A result can then be out of its own range, and can change within its class, where a rule would not see it.
        computed = [f for f in followers if f.computed and (f.key in watched or f.min is not None or f.max is not None)]
        if computed:
            named = {"field": field.label, "computed": computed[0].label}
            return say("The search cannot work out %(computed)s after an activity has set %(field)s.", **named)
        is_whole_value = any(each.holds_rows or each.holds_several for each in (field, *copy.sources))
        is_cleared = not (copy.placeholders or any(copy.literals))
        is_bounded = not is_cleared and (bounds_of(field) or ((field.min_from or field.max_from) and not is_today))
        reads_itself = not fields_read(field.required_when or ()).isdisjoint(self.changed_with([field.key]))
        if is_bounded or reads_itself or (is_today and is_compared) or (is_whole_value and copy.placeholders):
            return say("The search cannot tell what an activity leaves in %(field)s.", field=field.label)
        return ""
