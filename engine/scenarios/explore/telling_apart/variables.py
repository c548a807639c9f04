"""All in which requests at one place can differ, as numbered variables, and the request that a valuation stands for."""

from collections.abc import Collection, Container, Iterable, Mapping
from typing import Any, NamedTuple

from engine.definition.compiled import State
from engine.definition.fields import FieldValue
from engine.run.line_progress import AFRESH, LineProgress
from engine.run.recorder import TITLE
from engine.run.request import NOBODY, Request
from engine.run.seats.people import People
from engine.scenarios.covering.parts import enabled_states
from engine.scenarios.explore.budget import Budget
from engine.scenarios.explore.forms.relation import Relation
from engine.scenarios.explore.sets import ALL, NONE, Sets, Valuation, bits, numbers_in
from engine.scenarios.explore.telling_apart.classes import Classes, Value
from engine.scenarios.explore.telling_apart.copies import NOTE
from engine.scenarios.explore.telling_apart.layout import Layout, Subject
from engine.scenarios.explore.telling_apart.survey import Survey
from engine.scenarios.explore.telling_apart.world import Fact, World
from engine.scenarios.explore.tracks.shape import OfTrack
from engine.scenarios.explore.tracks.whereabouts import Whereabouts, values_of_at

# The first values of a variable for `previous`. The states follow.
NOWHERE, FORGOTTEN = 0, 1
# The variable for it that states share, by its number and as a bit.
SHARED, PREVIOUS = 0, 1


class Change(NamedTuple):
    """An edit that must really change a variable. Unless `to_other_class`, another value of the same class will do."""

    variable: int
    to_other_class: bool


class Variables:
    """Those for `previous` come first: one for each state in `remembering`, and one that the other states share."""

    relation: Relation  # which a search sets, if any are `tied`

    def __init__(
        self, survey: Survey, world: World, remembered: Iterable[Fact], remembering: Container[str], budget: Budget
    ) -> None:
        self.survey, self._world = survey, world
        self.classes = classes = Classes(survey, world, budget)
        self.states = [state.key for state in enabled_states(survey.process)]
        returning = [state for state in enabled_states(survey.process) if state.uses_previous and not state.track]
        own = [state.key for state in returning if state.key in remembering or _is_sent_back_by_the_clock(state)]
        self.previous = {state.key: own.index(state.key) + 1 if state.key in own else SHARED for state in returning}
        facts = [*world.facts, *remembered]
        subjects: list[Subject] = [*(key for key in survey.fields if key != NOTE.key), *facts]
        layout, first = Layout(survey, world, facts), 1 + len(own)
        self.number: dict[Subject, int] = {}
        sizes, tied = list[int](), set(survey.ties.keys)
        for subject in layout.in_order(subjects) if subjects or survey.tracks.all else ():
            self.number[subject] = first + len(sizes)
            sizes += [self._size_of(subject)] * (1 + (subject in tied))
            if isinstance(subject, OfTrack) and subject.what in survey.process.states:
                self.previous[subject.what] = self.number[subject]
        self._subjects = {n: subject for subject, n in self.number.items() if not isinstance(subject, OfTrack)}
        self.tied = self.numbers(tied)
        self.sets = Sets([len(self.states) + 2] * first + sizes, budget)
        self.facts: dict[object, dict[str | None, int]] = {}  # by target and person
        for fact in facts:
            self.facts.setdefault(fact.target, {})[fact.person] = self.number[fact]
        self._fields = {n: key for n, key in self._subjects.items() if isinstance(key, str)}
        self._givable = {n: self.sets.where(n, bits(classes.givable[key])) for n, key in self._fields.items()}
        self._always_givable = bits(number for number, givable in self._givable.items() if givable == ALL)
        self._first_data = self._constants() | {key: classes.values[key][0][0] for key in self._fields.values()}
        self._needed = layout.needed_from(self.numbers) if self.number else {}
        self._edited: dict[tuple[int, int, Change | None, bool], int] = {}
        self._own_previous = (1 << first) - 2
        turns = (fact for fact in facts if fact.target.is_of_a_level)
        self.of_lines = self.numbers([*turns, *survey.lines.fields, *survey.lines.signed])
        self.whereabouts = Whereabouts(self)

    def _size_of(self, subject: Subject) -> int:
        if isinstance(subject, OfTrack):
            sizes = {"at": values_of_at(self.survey.tracks.states[subject.track]), "detail": 0}
            return sizes.get(subject.what, len(self.states) + 2)
        return 2 if isinstance(subject, Fact) else len(self.classes.values[subject])

    def _constants(self) -> dict[str, Value]:
        """For the required fields that do not matter."""
        fields = (f for f in self.survey.process.fields.values() if f.required and f.at_start)
        plain = (f for f in fields if not (f.key in self.number or f.default or f.holds_rows))
        people = self._world.field_people
        samples: dict[str, Any] = {
            f.key: [f.convert(people[f.key][: f.min or 1] if f.holds_several else people[f.key][0])]
            if f.names_people
            else f.samples()
            for f in plain
        }
        return {key: values[0] for key, values in samples.items() if values}

    def numbers(self, subjects: Iterable[Subject]) -> int:
        return bits(self.number[subject] for subject in subjects if subject in self.number)

    def editable(self, keys: Collection[str]) -> int:
        """What typing in these fields can change. A tied one that is typed in has the next bit too."""
        own = self.numbers(self.survey.with_counts(keys))
        return own | (own & self.tied) << 1 | self.numbers(self.survey.ties.changed_with(keys))

    def with_ties(self, variables: int) -> int:
        """Tied variables are kept all together, or not at all."""
        return variables | self.tied | self.tied << 1 if variables & self.tied else variables

    def needed_in(self, state: str) -> int:
        previous = self._own_previous | (PREVIOUS if self.previous.get(state) == SHARED else 0)
        return self._needed.get(state, 0) | previous | self.tied | self.of_lines

    def fill_in(self, request: Request, valuation: Valuation, tracks: Collection[str] = ()) -> People:
        """With these tracks whole. Gives the site's people."""
        if request.state and self.survey.tracks.within(request.state):
            self.whereabouts.fill_in(request, valuation, tracks)
        values, of_site = dict(self._first_data), list[Fact]()
        for number, value in valuation.items():
            subject = self._subjects.get(number) if value else None
            if isinstance(subject, str):
                values[subject] = self.classes.values[subject][value][0]
            elif subject and subject.target.has_members:
                of_site.append(subject)
            elif subject and subject.target.state:
                deciders = request.deciders.get(subject.target.key, NOBODY) | {str(subject.person)}
                request.deciders = {**request.deciders, subject.target.key: deciders}
            elif subject and not subject.target.is_of_a_level:
                request.stakeholders |= {str(subject.person)}
        for key in self.survey.lines.of.keys() & request.deciders.keys():
            progress = LineProgress(request.lines.get(key, AFRESH).passed, request.deciders[key])
            request.lines = {**request.lines, key: progress}
        request.title = str(values.pop(TITLE, ""))
        for count in self.survey.counts.values():
            del values[count]
        request.data = {key: value for key, value in values.items() if value is not None}
        for state in (request.state, *(level.state for level in request.levels.values())):
            if state in self.previous and (value := valuation.get(self.previous[state], 0)) > FORGOTTEN:
                request.sent_from = {**request.sent_from, state: self.states[value - 2]}
        return self._world.site_where(frozenset(of_site))

    def as_previous(self, state: str) -> int:
        return self.states.index(state) + 2

    def changes(
        self, data: Mapping[str, FieldValue], before: Valuation, after: Valuation, forced: int = 0
    ) -> dict[str, Value]:
        """What to type to get from one valuation to the other. The `forced` variables get another value if they can."""
        differing = bits(n for n in (*before, *after) if before.get(n, 0) != after.get(n, 0)) | forced
        keys = {self._fields[number]: after.get(number, 0) for number in numbers_in(differing)}
        return {
            key: min(self.classes.values[key][number], key=lambda value: value == data.get(key))
            for key, number in keys.items()
            if key not in self.survey.counts.values()
        }

    def at_start(self) -> int:
        sets = self.sets
        parts = [self.first_held(key) for number, key in self._fields.items() if not self.tied >> number & 1]
        parts += [self.relation.at_start()] if self.tied else []
        unset = [n for n, fact in self._subjects.items() if isinstance(fact, Fact) and not fact.target.has_members]
        return sets.all_of([*parts, sets.only({}, bits([*unset, *self.previous.values()]))])

    def first_held(self, key: str) -> int:
        """What a field that is shown can start with. One that is not asked for has its default, if that fits."""
        field, number = self.survey.fields[key], self.number[key]
        if field.at_start or not field.default:
            return self._givable[number] if field.at_start else self.blank(key)
        if field.holds_rows or field.default.source not in ("constant", "requester"):
            return ALL if field.default.source == "field" else self.sets.without(ALL, self.blank(key))
        defaults = self._world.requesters if field.default.source == "requester" else [field.default.value]
        try:
            values = [field.among_users(field.convert(each), self._world.people.spelling) for each in defaults]
        except (ValueError, TypeError):
            return self.blank(key)
        return self.sets.where(number, bits(self.classes.class_of(key, value) or 0 for value in values))

    def blank(self, key: str) -> int:
        values = self.classes.values[key]
        return self.sets.where(self.number[key], 1 << len(values) - 1) if values[-1] == [None] else NONE

    def with_no_empty_group(self) -> int:
        return self.sets.only({}, self.numbers(fact for fact in self._world.facts if fact.person is None))

    def edited(self, data: int, editable: int, forced: Change | None = None, *, back: bool = False) -> int:
        """What editing can make of a set, or with `back`, what can be edited into it."""
        if not editable or data == NONE:
            return data
        if (key := (data, editable, forced, back)) not in self._edited:
            self._edited[key] = self._after_edits(*key)
        return self._edited[key]

    def _after_edits(self, data: int, editable: int, forced: Change | None, back: bool) -> int:
        sets = self.sets
        if editable & self.tied:
            own = forced if forced and self.tied >> forced.variable & 1 else None
            data = self.relation.edited(data, editable & self.with_ties(self.tied), own, back)
            forced = None if own else forced
        editable &= ~self.with_ties(self.tied)
        if forced:
            data, editable = self._really_changed(data, forced, back), editable & ~(1 << forced.variable)
        data = sets.ignoring(data, editable & self._always_givable)
        for number in numbers_in(editable & ~self._always_givable & sets.variables_of(data)):
            givable, only = self._givable[number], 1 << number
            typed = (
                sets.ignoring(sets.intersection(data, givable), only)
                if back
                else sets.intersection(sets.ignoring(data, only), givable)
            )
            data = sets.union(data, typed)
        return data

    def _really_changed(self, data: int, change: Change, back: bool) -> int:
        sets, number, found = self.sets, change.variable, NONE
        key = self._fields[number]
        givable = bits(self.classes.givable[key])
        for old, values in enumerate(self.classes.values[key]):
            new = givable & ~(1 << old) if change.to_other_class or len(values) == 1 else givable
            first, second = sets.where(number, 1 << old), sets.where(number, new)
            if back:
                first, second = second, first
            changed = sets.intersection(sets.ignoring(sets.intersection(data, first), 1 << number), second)
            found = sets.union(found, changed)
        return found

    def one_edited(
        self, valuation: Valuation, editable: int, into: int, forced: Change | None, back: bool
    ) -> Valuation:
        """A member of a set that the valuation can be edited into, or out of. It differs as little as it can."""
        sets = self.sets
        if not forced and sets.contains(into, valuation):
            return valuation
        itself = sets.only(valuation, sets.variables_of(into) | self.tied | (1 << forced.variable if forced else 0))
        return sets.pick(sets.intersection(into, self.edited(itself, editable, forced, back=back)), valuation)


def _is_sent_back_by_the_clock(state: State) -> bool:
    """Nobody is there to ask when the search has forgotten where to."""
    return any(not option.state for o in state.while_open.values() if o.after is not None for option in o.options)
