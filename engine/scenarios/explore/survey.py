"""What a process's future can depend on. Whatever is not listed here is left out of the search."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from engine.definition.compiled import Action, Activity, Outcome, Process, State
from engine.definition.conditions import Condition, Test, compile_condition, fields_read
from engine.definition.keys import fold
from engine.definition.spec.references import PLACEHOLDER
from engine.definition.targets import Decider, Stakeholders, Target, read_target
from engine.messages import say
from engine.scenarios.covering.parts import conditions_of, enabled_states, sound_tests, targets_of

STAKEHOLDERS = Stakeholders()


class Rule(NamedTuple):
    """A rule with no `only_after` says never."""

    number: int
    reach: str
    only_after: str | None
    when: Condition


def seats_of(outcome: Outcome) -> tuple[Action, ...]:
    return (*outcome.actions, outcome.also_by) if outcome.also_by else outcome.actions


def targets_seated(outcome: Outcome) -> Iterator[Target]:
    return (target for action in seats_of(outcome) for target in (*action.by, *action.not_by))


def targets_tested(conditions: Iterable[Condition]) -> Iterator[Target]:
    return (target for condition in conditions for test in sound_tests(condition) for target in targets_of(test))


def requirement(outcome: Outcome) -> Condition:
    """The fields that an outcome requires, as a condition."""
    return (tuple(Test(key, "empty", False) for key in outcome.needs_fields),) if outcome.needs_fields else ()


class Survey:
    def __init__(self, process: Process) -> None:
        self.process = process
        self.outcomes = list(dict.fromkeys(o for state in enabled_states(process) for o in state.while_open.values()))
        self.rules = list(_rules(process))
        conditions = [*(c for o in self.outcomes for c in conditions_of(o)), *(rule.when for rule in self.rules)]
        required = (requirement(outcome) for outcome in self.outcomes if outcome.needs_fields)
        self.tests = list(dict.fromkeys(test for each in (*conditions, *required) for test in sound_tests(each)))
        self.tested = dict.fromkeys(targets_tested(conditions))
        self.targets = {**self.tested, **dict.fromkeys(t for o in self.outcomes for t in targets_seated(o))}
        activities = list(_activities_run(process, self.outcomes))
        self.stakeholder_changes = [
            a for a in activities if a.type.endswith("_stakeholders") and STAKEHOLDERS in self.targets
        ]
        gathered = dict.fromkeys(target for activity in self.stakeholder_changes for target in activity.to)
        self.targets |= gathered
        keys = [test.subject for test in self.tests if isinstance(test.subject, str)]
        keys += (target.field for target in self.targets if target.field)
        self.fields = {key: process.fields[key] for key in keys if key in process.fields}
        self.editable = set[str]().union(*(s.edit for s in enabled_states(process)), *(o.edit for o in self.outcomes))
        self.setters = [a for a in activities if a.type == "set_field" and a.field and a.field.key in self.fields]
        self.watched_by_rules = {key for rule in self.rules for key in fields_read(rule.when)}
        self.deciders_needed = self._deciders_needed([*gathered, *targets_tested(rule.when for rule in self.rules)])
        self.blind_spots = dict(self._blind_spots())

    def _deciders_needed(self, anywhere: list[Target]) -> dict[str, set[str]]:
        """For each state whose deciders matter, the states from which they may yet be asked about."""
        asked = {target.key: set[str]() for target in self.targets if target.state}
        states = list(enabled_states(self.process)) if asked else []
        leading_to: dict[str | None, set[str]] = {None: set()}
        for state in states:
            for outcome in state.while_open.values():
                for target in (*targets_seated(outcome), *targets_tested(conditions_of(outcome))):
                    if target.state:
                        asked[target.key].add(state.key)
                for option in outcome.options:
                    leading_to.setdefault(option.state, set()).add(state.key)
        for key, needed in asked.items():
            if Decider(key) in anywhere:
                needed.update(state.key for state in states)
            todo = list(needed)
            while todo:
                earlier = (leading_to.get(todo.pop(), set()) | leading_to[None]) - needed - {key}
                needed |= earlier
                todo += earlier
        return asked

    def remembers_who_takes(self, state: State, outcome: Outcome) -> bool:
        if not outcome.stays and state.key in self.deciders_needed:
            return True
        return any(map(stores_the_actor, self.setters)) and any(
            activity in self.setters and stores_the_actor(activity) for activity in self._activities_of(outcome)
        )

    def _activities_of(self, outcome: Outcome) -> Iterator[Activity]:
        yield from outcome.then
        for option in outcome.options:
            yield from option.then
            states = self.process.states
            for state in [states.get(option.state)] if option.state else states.values():
                if state:
                    yield from state.on_enter
                    yield from ending.then if (ending := state.ending(option.preset)) else ()

    def _blind_spots(self) -> Iterator[tuple[str, str]]:
        for activity in self.setters:
            assert activity.field
            foreseen = ("actor", "requester") if activity.field.names_people else ("state", "outcome")
            if any(fold(name) not in foreseen for name in PLACEHOLDER.findall(activity.value or "")):
                named = {"activity": activity.label, "field": activity.field.label}
                gap = say("The search cannot try every value that %(activity)s can copy into %(field)s.", **named)
                yield f"activity:{activity.key}", gap
        for state in enabled_states(self.process):
            for reminder in state.reminders:
                if reminder.every and any(a in self.setters or a in self.stakeholder_changes for a in reminder.run):
                    gap = say(
                        "The search cannot follow what the repeats of a reminder in %(state)s change.",
                        state=state.label,
                    )
                    yield state.key, gap


def _activities_run(process: Process, outcomes: list[Outcome]) -> Iterator[Activity]:
    """One that nothing runs changes nothing, and leaves no gap in a proof."""
    lists = [*(o.then for o in outcomes), *(option.then for o in outcomes for option in o.options)]
    for state in enabled_states(process) if process.activities else ():
        lists += [state.on_enter, *(reminder.run for reminder in state.reminders)]
    run = set[Activity]().union(*lists)
    return (activity for activity in process.activities.values() if activity in run)


def stores_the_actor(activity: Activity) -> bool:
    return fold(activity.value or "") == "{actor}"


def _rules(process: Process) -> Iterator[Rule]:
    """Those that name what does not exist are left to the quick checks."""

    def spelled(path: str) -> str | None:
        key, _, outcome = path.partition(".")
        state = process.states.find(key)
        if state is None or not outcome:
            return state.key if state else None
        known = state.outcomes.spelling(outcome) or process.everywhere.spelling(outcome)
        return known and f"{state.key}.{known}"

    for number, spec in enumerate(process.spec.rules, 1):
        reach, only_after = spelled(spec.reach or spec.never or ""), spelled(spec.only_after or "")
        when = compile_condition(spec.when, process.fields, lambda text: read_target(text).respelled(process))
        if reach and (only_after or spec.never) and not any(test.fault for clause in when for test in clause):
            yield Rule(number, reach, only_after, when)
