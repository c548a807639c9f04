"""From one try of the step to all the data for which it would have gone the same way."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from engine.definition.compiled import Activity, Option, Outcome, State
from engine.definition.conditions import Condition, fields_read
from engine.run.history.events import Edited, Entered, Event, Ran, Reminded, Stayed, Taken
from engine.run.moving.conditions import holds
from engine.run.moving.routing import Route, clock_could_take, routes
from engine.run.situation import Situation
from engine.scenarios.covering.parts import conditions_of
from engine.scenarios.explore.sets import ALL, Valuation
from engine.scenarios.explore.survey import Survey, requirement, targets_seated, targets_tested
from engine.scenarios.explore.timing import at_once
from engine.scenarios.explore.variables import Variables


class Happening(NamedTuple):
    """`reached` and `passed` are about a rule's number, and `changed` about a field that an activity changed."""

    what: Literal["reached", "passed", "changed"]
    about: int | str


class Departure(NamedTuple):
    """A visit ends. For each field that chose its route, `fields` has the data that its conditions answer alike."""

    state: str
    outcome: Outcome
    fields: Mapping[str, int]
    open_to_clock: tuple[Option, ...]  # of which it took the first
    due_together: tuple[tuple[Outcome, Route | None], ...] = ()  # that it could take, of which it took the first


class Reading:
    """`guard` narrows to the valuations that agree with the one tried on all that the step read."""

    def __init__(self, survey: Survey, variables: Variables, valuation: Valuation) -> None:
        self._survey, self._variables, self._sets = survey, variables, variables.sets
        self._now = list(valuation)
        self.guard = ALL
        self.writes: dict[int, int] = {}
        self.happenings: list[Happening] = []
        self.departures: list[Departure] = []

    def _keep(self, part: int) -> None:
        """Stay on the side of this set that the valuation is on."""
        sets = self._sets
        side = sets.intersection if sets.contains(part, self._now) else sets.without
        self.guard = side(self.guard, sets.before_setting(part, self.writes))

    def pin(self, numbers: Iterable[int]) -> None:
        if values := {number: self._now[number] for number in numbers if number not in self.writes}:
            self.guard = self._sets.intersection(self.guard, self._sets.exactly(values))

    def _pin_all_of(self, condition: Condition) -> None:
        self.pin(
            [*self._variables.numbers(fields_read(condition)), *self._variables.naming(targets_tested([condition]))]
        )

    def condition(self, condition: Condition, *, unknown_matters: bool = True) -> None:
        if any(targets_tested([condition])):
            self._pin_all_of(condition)
        elif condition:
            true, false = self._variables.answers(condition)
            self._keep(true)
            if unknown_matters:
                self._keep(false)

    def _surely(self, condition: Condition, answer: bool | None) -> bool:
        if not condition or any(targets_tested([condition])):
            return False
        true, false = (self._sets.contains(part, self._now) for part in self._variables.answers(condition))
        return answer is (True if true else False if false else None)

    def options(self, outcome: Outcome) -> None:
        conditional = [option for option in outcome.options if option.when]
        # One unknown option settles it, whatever the others say.
        unknown = [option for option in conditional if self._surely(option.when, None)]
        for option in unknown[:1] or conditional:
            self.condition(option.when)

    def seats(self, outcome: Outcome) -> None:
        """Whether it is offered, and to whom."""
        if outcome.when:
            self.condition(outcome.when, unknown_matters=False)
        self.pin(self._variables.naming(targets_seated(outcome)))

    def decision(self, outcome: Outcome) -> None:
        self.seats(outcome)
        if outcome.needs_fields:
            self.condition(requirement(outcome))
        self.options(outcome)

    def timers(self, due: Iterable[Outcome], *, unknown_matters: bool = False) -> None:
        for outcome in due:
            self.condition(outcome.when, unknown_matters=unknown_matters)
            if not (self._surely(outcome.when, False) or self._surely(outcome.when, None)):
                self.options(outcome)

    def all_that_is_automatic(self) -> None:
        """For a step that circled, and so left no events to go by."""
        settable = {activity.field.key for activity in self._survey.setters if activity.field}
        for outcome in self._survey.outcomes:
            for condition in conditions_of(outcome) if outcome.after is not None else ():
                if settable.isdisjoint(fields_read(condition)):
                    self.condition(condition)
                else:
                    self._pin_all_of(condition)
        self.pin(
            self._variables.naming(target for activity in self._survey.stakeholder_changes for target in activity.to)
        )

    def follow(self, events: list[Event], state: State | None, due: list[Outcome], after: Situation) -> None:
        """`due` are the timed outcomes of the visit in `state` whose time has come."""
        process = self._survey.process
        for position, event in enumerate(events):
            if isinstance(event, Entered):
                state = process.states[event.state]
                due = at_once(state)
                self._rules(state.key, after, passed=event.status != "open")
            elif isinstance(event, Taken):
                assert state is not None
                self._leave(state, event, due, after)
                self._rules(state.key, after, reached=False)
                self._rules(f"{state.key}.{event.outcome}", after)
            elif isinstance(event, Stayed):
                assert state is not None
                self._rules(f"{state.key}.{event.outcome}", after)
            elif isinstance(event, Reminded):
                self.timers(due)
            elif isinstance(event, Ran):
                self._activity(process.activities[event.activity], events[position + 1 : position + 2])
        self.timers(due)

    def _leave(self, state: State, event: Taken, due: list[Outcome], after: Situation) -> None:
        outcome = state.outcomes.get(event.outcome) or state.while_open[event.outcome]
        if event.preset:
            self.departures.append(Departure(state.key, outcome, {}, ()))
            return
        by_clock = event.actor is None
        passed_over = due[: due.index(outcome)] if by_clock and outcome in due else []
        if by_clock:
            self.timers(due if event.ends else [*passed_over, outcome])
        if not (by_clock and outcome.is_instant):
            # What the clock did not take on arrival has routed the request too, by keeping it here.
            passed_over += (other for other in due if other.is_instant and other is not outcome)
        fields, usable, together = self._choice([*passed_over, outcome], after), list[Route](), []
        if by_clock and len(outcome.options) > 1:
            there = self._in(state, after)
            usable = routes(there, outcome, there.request.data)[0]
        if by_clock and outcome in due[:-1]:
            live = state.while_open if state.status_on_arrival == "open" else state.once_closed
            rivals, there = [each for each in due[due.index(outcome) :] if each.key in live], self._in(state, after)
            self.timers(rivals)
            together = [(each, way[1]) for each in rivals if (way := clock_could_take(there, each))[0]]
        options = tuple(route.option for route in usable)
        self.departures.append(Departure(state.key, outcome, fields, options, tuple(together)))

    def _choice(self, outcomes: list[Outcome], after: Situation) -> dict[str, int]:
        fields: dict[str, int] = {}
        for outcome in outcomes:
            is_open = not (self._surely(outcome.when, False) or self._surely(outcome.when, None))
            for condition in conditions_of(outcome) if is_open else [outcome.when]:
                keys, alike = fields_read(condition), ALL
                if not keys.isdisjoint(self._survey.editable):
                    alike = self._answered_alike(condition, after, unknown_matters=condition is not outcome.when)
                fields |= {key: self._sets.intersection(fields.get(key, ALL), alike) for key in keys}
        return fields

    def _answered_alike(self, condition: Condition, after: Situation, *, unknown_matters: bool) -> int:
        self.condition(condition, unknown_matters=unknown_matters)
        sets, alike = self._sets, ALL
        true, false = self._variables.answers_among(condition, after)
        for part in (true, false) if unknown_matters else (true,):
            alike = (sets.intersection if sets.contains(part, self._now) else sets.without)(alike, part)
        return alike

    def _in(self, state: State, after: Situation) -> Situation:
        request = after.request.copy()
        request.state, request.data = state.key, self._variables.data(tuple(self._now))
        return Situation(after.process, request, after.people, after.now)

    def _rules(self, path: str, after: Situation, *, reached: bool = True, passed: bool = True) -> None:
        for rule in self._survey.rules:
            if reached and rule.reach == path:
                self.condition(rule.when)
                if holds(after, rule.when, self._variables.data(tuple(self._now))) is not False:
                    self.happenings.append(Happening("reached", rule.number))
            if passed and rule.only_after == path:
                self.happenings.append(Happening("passed", rule.number))

    def _activity(self, activity: Activity, following: list[Event]) -> None:
        if activity in self._survey.stakeholder_changes:
            self.pin(self._variables.naming(activity.to))
        elif activity.field and activity in self._survey.setters:
            key = activity.field.key
            number = self._variables.number[key]
            edit = next((event for event in following if isinstance(event, Edited) and event.actor is None), None)
            if edit is None:
                self.pin([number])
                return
            written = self._variables.class_of(number, edit.changes[key])
            if key in self._survey.watched_by_rules:
                self._keep(self._sets.where(number, [written]))
                self.happenings.append(Happening("changed", key))
            self._now[number] = self.writes[number] = written
