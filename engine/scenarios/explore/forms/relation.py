"""What a form lets tied fields hold at the start, and what an edit can make of them.

Each has a second variable, the next after its own, for what it held before the edit. That one is in no request's set.
In an `editable`, a field's own bit says that it may change, and the next bit that it may be typed in.
"""

from collections.abc import Iterator
from decimal import Decimal
from typing import TYPE_CHECKING

from engine.definition.fields import Field
from engine.definition.form.operands import Operand, Part
from engine.definition.form.ties import ties_of
from engine.scenarios.explore.sets import ALL, NONE, bits, numbers_in

if TYPE_CHECKING:
    from engine.scenarios.explore.searching.answers import Answers
    from engine.scenarios.explore.telling_apart.variables import Change, Variables


class Relation:
    def __init__(self, variables: "Variables", answers: "Answers") -> None:
        survey = variables.survey
        self._variables, self._sets, self._answers = variables, variables.sets, answers
        self._ties, self._results, self._classes = survey.ties, survey.results, variables.classes
        self._fields = {key: survey.fields[key] for key in survey.ties.keys}
        self._number = {key: variables.number[key] for key in self._fields}
        self._relations: dict[tuple[int, Change | None, str], int] = {}

    # What holds of any request.

    def _in(self, key: str, classes: "Iterator[int] | list[int] | range") -> int:
        return self._sets.where(self._number[key], bits(classes))

    def _not(self, data: int) -> int:
        return self._sets.without(ALL, data)

    def _blank(self, key: str) -> int:
        return self._variables.blank(key) if key in self._number else ALL

    def _either(self, case: int, then: int, otherwise: int) -> int:
        return self._sets.union(self._sets.intersection(case, then), self._sets.without(otherwise, case))

    def shown(self, field: Field) -> int:
        return self._answers.to(field.shown_when)[True]

    def lacking(self, field: Field) -> int:
        """Where it is required and blank."""
        if field.required_when is None:
            return NONE
        required = self._sets.without(self.shown(field), self._answers.to(field.required_when)[False])
        return self._sets.intersection(required, self._blank(field.key))

    def _holding(self, key: str, value: object) -> int:
        number = self._classes.class_of(key, value)
        return NONE if number is None else self._in(key, [number])

    def worked_out(self, field: Field) -> int:
        """Where a computed field that is shown has a class that it can have."""
        sets, calculation, blank = self._sets, field.computed, self._blank(field.key)
        assert calculation
        if self._results.is_always_blank(Part(field.key)):
            return blank
        if calculation.over or calculation.kind == "count":
            counted = calculation.over.field if calculation.over else calculation.operands[0].value
            zero = self._holding(field.key, Decimal(0))
            result = self._not(blank)
            if calculation.over:
                causes = self._results.blanks_among_cells(field, self._answers.plain)
                result = sets.any_of([result, *(self._blank(key) if key else ALL for key in causes)])
            gives_zero = calculation.kind in ("sum", "count")
            if calculation.where and not gives_zero:
                result = ALL
            elif calculation.kind == "count" and not calculation.where:
                classes = enumerate(self._classes.values[field.key])
                result = self._in(field.key, (number for number, values in classes if any(values)))
            return self._either(self._blank(counted), zero if gives_zero else blank, result)
        given = ALL if self._results.may_give_nothing(field) else self._not(blank)
        if calculation.kind == "lookup":
            given, chooser = blank, calculation.operands[0].value
            for choice, operand in calculation.values:
                given = self._either(self._holding(chooser, choice), self._picked(field, operand), given)
        lacks = sets.any_of(self._blank(each.value) for each in calculation.operands if each.source == "field")
        return self._either(lacks, blank, given)

    def _picked(self, field: Field, operand: Operand) -> int:
        blank = self._blank(field.key)
        if operand.source == "constant" and (field.decimals or 0) >= -operand.value.as_tuple().exponent:
            return self._holding(field.key, operand.value)
        return self._either(self._blank(operand.value) if operand.source == "field" else NONE, blank, self._not(blank))

    def _out_of_range(self, field: Field) -> Iterator[tuple[str, int]]:
        """For each field that bounds it, where their classes alone show that it is beyond that."""
        for bound, is_low in ((field.min_from, True), (field.max_from, False)):
            if bound and bound.source == "field":
                low, high = (bound.value, field.key) if is_low else (field.key, bound.value)
                above = self._classes.wholly_above(low, high)
                parts = (self._sets.intersection(self._in(low, [n]), self._in(high, below)) for n, below in above)
                yield bound.value, self._sets.any_of(parts)

    def at_start(self) -> int:
        parts = []
        for key, field in self._fields.items():
            held = self.worked_out(field) if field.computed else self._variables.first_held(key)
            parts.append(self._either(self.shown(field), held, self._blank(key)))
            parts += [self._not(self.lacking(field))] if field.at_start else []
            parts += (self._not(beyond) for _, beyond in self._out_of_range(field))
        return self._sets.all_of(parts)

    # What an edit can do.

    def _same(self, number: int) -> int:
        sets, size = self._sets, self._sets.size_of(number)
        return sets.any_of(sets.where(number, 1 << n, sets.where(number + 1, 1 << n)) for n in range(size))

    def _renamed(self, data: int, changing: int, *, to_earlier: bool) -> int:
        sets = self._sets
        for number in numbers_in(changing & sets.variables_of(data) >> (not to_earlier)):
            data = sets.ignoring(sets.intersection(data, self._same(number)), 1 << number + (not to_earlier))
        return data

    def edited(self, data: int, editable: int, forced: "Change | None", back: bool, lacking: str = "") -> int:
        """With `lacking`, by the edits that are refused because they leave that field required and blank."""
        sets, changing = self._sets, editable & self._variables.tied
        if (key := (editable, forced, lacking)) not in self._relations:
            self._relations[key] = self._relation(editable, changing, forced, lacking)
        if back:
            earlier = sets.ignoring(sets.intersection(data, self._relations[key]), changing)
            edited = self._renamed(earlier, changing, to_earlier=False)
        else:
            earlier = self._renamed(data, changing, to_earlier=True)
            edited = sets.ignoring(sets.intersection(earlier, self._relations[key]), changing << 1)
        return edited if forced or lacking else sets.union(edited, data)

    def _relation(self, editable: int, changing: int, forced: "Change | None", lacking: str) -> int:
        sets, fields = self._sets, self._fields
        keys = {key for key, number in self._number.items() if changing >> number & 1}
        typed = {key for key in keys if editable >> self._number[key] + 1 & 1}
        differs = {key: self._not(self._same(self._number[key])) if key in keys else NONE for key in fields}
        retyped = {key: sets.union(differs[key], self._roomy(key)) if key in typed else differs[key] for key in fields}

        def earlier(data: int) -> int:
            return self._renamed(data, changing, to_earlier=True)

        def recalculated(key: str) -> int:
            return sets.any_of(retyped[each] for each in self._ties.calculated_from(key))

        parts = []
        for key, field in fields.items():
            if key not in keys and keys.isdisjoint(ties_of(field)):
                continue
            shown, held = self.shown(field), self._not(differs[key])
            if field.computed:
                is_free = sets.union(recalculated(key), self._not(earlier(shown)))
                held = sets.intersection(self.worked_out(field), sets.union(held, is_free))
            elif key in typed:
                held = sets.union(held, self._in(key, self._classes.givable[key]))
            parts.append(self._either(shown, held, self._blank(key)))
            newly_lacking = sets.without(self.lacking(field), earlier(self.lacking(field)))
            if key == lacking:
                parts.append(newly_lacking)
            elif key in typed or not lacking:
                parts.append(self._not(newly_lacking))
            for bound, beyond in self._out_of_range(field):
                parts.append(self._not(sets.intersection(beyond, sets.union(differs[key], differs[bound]))))
        for key in (key for key in fields if forced and self._number[key] == forced.variable):
            within = sets.union(retyped[key], sets.intersection(self._roomy(key), recalculated(key)))
            parts.append(differs[key] if forced and forced.to_other_class else within)
        return sets.all_of(parts)

    def _roomy(self, key: str) -> int:
        """Where its value can change within its class."""
        if self._fields[key].holds_rows:
            return self._not(self._blank(key))
        return self._in(key, (number for number, values in enumerate(self._classes.values[key]) if len(values) > 1))

    def redrawn(self, data: int, variables: int) -> int:
        """With any other value that is no blank, wherever these variables have one."""
        sets = self._sets
        for key in (key for key, number in self._number.items() if variables >> number & 1):
            filled = sets.ignoring(sets.without(data, self._blank(key)), 1 << self._number[key])
            data = sets.union(data, sets.without(filled, self._blank(key)))
        return data
