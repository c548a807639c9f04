"""The questions that the step asks, each as the set of valuations for which the answer is yes."""

from collections.abc import Iterable, Sequence
from copy import copy

from engine.definition.compiled import Action, Option, State, Targets
from engine.definition.conditions import Condition, Test, Tracks
from engine.definition.fields.base import LIST_TESTS
from engine.definition.paths import TOP
from engine.definition.targets import Target, Turn
from engine.run.moving.conditions import answer_of
from engine.run.request import Request
from engine.run.situation import Situation
from engine.scenarios.explore.budget import Budget
from engine.scenarios.explore.lines.turns import Turns
from engine.scenarios.explore.sets import ALL, NONE, bits
from engine.scenarios.explore.telling_apart.survey import Survey
from engine.scenarios.explore.telling_apart.timing import NOW
from engine.scenarios.explore.telling_apart.variables import Variables
from engine.scenarios.explore.telling_apart.world import World


class Answers:
    """For the requests of one requester, in one level. A recording holds each answer of the step against these."""

    def __init__(self, survey: Survey, world: World, variables: Variables, requester: str, budget: Budget) -> None:
        self._variables, self._sets, self._budget = variables, variables.sets, budget
        self.plain = Situation(survey.process, Request(requester, "", ""), world.people, NOW)
        self._of_levels: dict[str | None, Answers] = {TOP if survey.lines.of else None: self}
        self._read_by_the_clock: dict[State, int] = {}
        self._begin(TOP)

    def at(self, level: str) -> "Answers":
        """Only `turn` differs, so the levels that have no line share theirs."""
        lined = self._variables.survey.lines.levels
        key = level if lined and (not level or level in lined) else None
        if key not in self._of_levels:
            self._of_levels[key] = twin = copy(self)
            twin._begin(level)
        return self._of_levels[key]

    def _begin(self, level: str) -> None:
        self._turn, self.turns = Turn(level), Turns(self._variables, self.plain, self._budget, level)
        # Conditions are slow to hash, so they go by identity, and are kept so that it stays theirs.
        self._conditions: dict[int, tuple[object, dict[bool | None, int]]] = {}
        self._unknown: dict[int, tuple[object, int]] = {}
        # Kept by `moves`, for seats that are open to the same people in every request.
        self.first_voters: dict[tuple[Action, ...], str | None] = {}
        self._varying: dict[Action, bool] = {}
        self._people: dict[Targets, dict[str, int]] = {}

    def to(self, condition: Condition) -> dict[bool | None, int]:
        """Where it is true, where it is false and where it is unknown."""
        if id(condition) not in self._conditions:
            sets, clauses = self._sets, [list(map(self._to_test, clause)) for clause in condition or ((),)]
            true = sets.any_of(sets.all_of(passes for passes, _ in clause) for clause in clauses)
            false = sets.all_of(sets.any_of(fails for _, fails in clause) for clause in clauses)
            unknown = sets.without(sets.without(ALL, true), false)
            self._conditions[id(condition)] = condition, {True: true, False: false, None: unknown}
        return self._conditions[id(condition)][1]

    def read_by_the_clock(self, state: State) -> int:
        """The variables on which it depends whether a timed outcome is taken there."""
        if state not in self._read_by_the_clock:
            variables, timed = self._variables, [each for each in state.while_open.values() if each.after is not None]
            read = variables.of_lines if timed and state.line else 0
            read |= variables.numbers(variables.survey.with_counts([state.due_date.field])) if state.due_date else 0
            for when in (when for outcome in timed for when in outcome.conditions):
                answers = self.at(state.track).to(when)
                read |= self._sets.variables_of(answers[True]) | self._sets.variables_of(answers[False])
            self._read_by_the_clock[state] = read
        return self._read_by_the_clock[state]

    def any_unknown(self, options: Sequence[Option]) -> int:
        if id(options) not in self._unknown:
            self._unknown[id(options)] = options, self._sets.any_of(self.to(option.when)[None] for option in options)
        return self._unknown[id(options)][1]

    def _to_test(self, test: Test) -> tuple[int, int]:
        """Where it passes, and where it fails."""
        if test.fault:
            return NONE, NONE
        if isinstance(test.subject, Target):
            return self._to_test_of_people(test, test.subject)
        if isinstance(test.subject, Tracks):
            passes = self._variables.whereabouts.passing(test, test.subject)
            return passes, self._sets.without(ALL, passes)
        key, found = test.subject, {True: 0, False: 0, None: 0}
        classes = self._variables.classes.values[key]
        self._budget.spend(1 + len(classes) // 2)
        if test.name in LIST_TESTS:
            test = test._replace(operand=frozenset(test.operand))
        for number, values in enumerate(classes):
            found[answer_of(self.plain, test, {} if values[0] is None else {key: values[0]})] |= 1 << number
        variable = self._variables.number[key]
        return self._sets.where(variable, found[True]), self._sets.where(variable, found[False])

    def _to_test_of_people(self, test: Test, subject: Target) -> tuple[int, int]:
        sets, known, people = self._sets, ALL, self.people((subject,))
        if test.name == "empty":
            yes, is_asked = sets.any_of(people.values()), not test.operand
        else:
            others = self.people(test.operand)
            yes = sets.any_of(sets.intersection(there, others.get(name, NONE)) for name, there in people.items())
            blankable = (target for target in (subject, *test.operand) if target.is_unknown_when_empty)
            known = sets.all_of(sets.any_of(self.people((target,)).values()) for target in blankable)
            known = sets.all_of([known, *map(self._with_values_for, (subject, *test.operand))])
            is_asked = test.name == "in"
        yes, no = sets.intersection(known, yes), sets.without(known, yes)
        return (yes, no) if is_asked else (no, yes)

    def varies(self, action: Action) -> bool:
        """Whether it can be open to other people in one request than in another."""
        if action not in self._varying:
            named = (*self.people(action.by).values(), *self.people(action.not_by).values())
            self._varying[action] = any(there != ALL for there in named)
        return self._varying[action]

    def people(self, targets: Targets) -> dict[str, int]:
        """Everyone whom these targets can name, and where they do."""
        if targets not in self._people:
            parts: dict[str, list[int]] = {}
            for target in targets:
                for name, there in self._named_by(target):
                    parts.setdefault(name, []).append(there)
            self._budget.spend(len(parts))
            self._people[targets] = {name: self._sets.any_of(each) for name, each in parts.items()}
        return self._people[targets]

    def _with_values_for(self, target: Target) -> int:
        """A group that has `per` names nobody while one of those fields is blank. Here its members are for all."""
        blank = (self._variables.blank(key) if key in self._variables.number else ALL for key in target.per)
        return self._sets.without(ALL, self._sets.any_of(blank))

    def _named_by(self, target: Target) -> Iterable[tuple[str, int]]:
        sets, variables = self._sets, self._variables
        if target.field in variables.number:
            for number, values in enumerate(variables.classes.values[target.key]):
                there = sets.where(variables.number[target.key], 1 << number)
                yield from ((name, there) for name in self.plain.named(target, {target.key: values[0]}))  # type: ignore[dict-item]
            return
        facts = variables.facts.get(self._turn if target.is_of_a_level else target, {})
        is_staffed = sets.where(facts[None], bits([0])) if None in facts else ALL
        is_staffed = sets.intersection(is_staffed, self._with_values_for(target))
        named = self.plain.people.members(target.key) if target.group else self.plain.named(target, {})
        yield from ((name, is_staffed) for name in sorted(named))
        for person, number in facts.items():
            if person:
                yield person, sets.intersection(sets.where(number, bits([1])), is_staffed)
