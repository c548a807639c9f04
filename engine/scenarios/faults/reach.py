"""Which steps of the tests a fault can reach. Leaving one out that it can would hide a failure, so doubt counts."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest

from engine.definition.compiled import Option, Outcome, Process, State
from engine.definition.keys import fold
from engine.definition.paths import key_of, track_of
from engine.definition.spec.places import Place, part_at
from engine.definition.spec.scenario import Step
from engine.run.history.events import Edited, Email, Ran, Taken
from engine.run.moving.conditions import holds
from engine.scenarios.covering.parts import enabled_states
from engine.scenarios.faults.fault import Fault
from engine.scenarios.faults.suite import Check, Spot, Suite

_MANY_OPTIONS = 6
# For a setting of an outcome or an action, the expectations that can differ though the request is the same.
_WHO = frozenset({"allowed", "editable", "stuck", "waiting_for", "offered", "choices", "hidden"})
_READ_BY = {
    **dict.fromkeys(("require", "then", "ends"), frozenset({"stuck"})),
    "edit": frozenset({"editable", "stuck"}),
    "next": frozenset({"choices", "stuck"}),
    "also_by": _WHO - {"waiting_for", "offered", "choices"},
    **dict.fromkeys(("by", "needs", "count", "not_by", "when", "child_disabled"), _WHO),
}
_NOT_FOR_THE_CLOCK = ("require", "edit", "also_by", "by", "needs", "count", "not_by")
_READ_FROM_THE_FORM = frozenset({"hidden", "stuck", "editable", "data"})


def outcomes_at(process: Process, place: Place) -> Iterator[tuple[State, str]]:
    """Each state and outcome's key that a fault here bears on. The outcome may be disabled."""
    if place.section == "state":
        state = process.states[place.key]
        yield from ((state, key) for key in (state.while_open if place.outcome is None else [place.outcome]))
    elif place.section == "everywhere":
        states = (state for state in enabled_states(process) if state.track == track_of(place.key))
        yield from ((state, key_of(place.key)) for state in states if key_of(place.key) not in state.outcomes)
    elif place.section == "action":
        for state in enabled_states(process):
            yield from ((state, key) for key, each in state.while_open.items() if _needs(each, place.key))


def _needs(outcome: Outcome, action: str) -> bool:
    return any(each.key == action for each in outcome.actions)


class Reach:
    """Anything, wherever a test passes the fault's place. The others know better."""

    def __init__(self, suite: Suite, fault: Fault, faulty: Process) -> None:
        self._suite, self._process, self._fault, self._faulty = suite, suite.process, fault, faulty

    def spots(self) -> Iterable[Spot]:
        place, suite = self._fault.place, self._suite
        # A line is also asked elsewhere whether its signatures outlast an edit.
        if place.section == "state" and self._fault.setting != "line":
            return suite.passing.get(place.key, ())
        if place.section == "track":
            return suite.passing.get(self._process.tracks[place.key].holder, ())
        if place.section in ("action", "everywhere"):
            states = {state.key for state, _ in outcomes_at(self._process, place)}
            return filter({spot for key in states for spot in suite.passing.get(key, ())}.__contains__, suite.spots)
        if place.section == "activity" and self._fault.setting != "value":
            return (s for s in suite.spots if any(isinstance(e, Ran) and e.activity == place.key for e in s.run.latest))
        return suite.spots

    def may_change(self, spot: Spot) -> bool:
        """Whether the step to this spot may go otherwise."""
        return True

    def may_fail(self, spot: Spot, check: Check) -> bool:
        """Though the run is the same."""
        return len(check) > 1 or not check[0].expect or not check[0].expect.model_fields_set.isdisjoint(_WHO)


class _InOutcomes(Reach):
    """Some outcomes, which bear on a run only by being chosen or on offer."""

    def __init__(self, suite: Suite, fault: Fault, faulty: Process, keys: Iterable[str]) -> None:
        super().__init__(suite, fault, faulty)
        self._keys, self._read_by = set(map(fold, keys)), _READ_BY[fault.setting]
        self._options = self._changed_among_many()

    def spots(self) -> Iterable[Spot]:
        def is_met(spot: Spot) -> bool:
            checked = (step for check in spot.all_checks() for step in check)
            return self._may_hold(spot) or any(each.expect is None or each.expect.stuck is not None for each in checked)

        return filter(is_met, super().spots()) if self._options else super().spots()

    def _is_in(self, step: Step) -> bool:
        if step.edit is not None or step.data:  # Who may change data depends on what is offered to them.
            return True
        return bool(step.decide) and self._fault.setting != "edit" and fold(key_of(step.decide or "")) in self._keys

    def may_change(self, spot: Spot) -> bool:
        run = spot.run
        if self._fault.setting == "require" or (self._fault.setting == "edit" and self._fault.place.kind == "outcome"):
            return False  # Less is required, or more may be changed, so what was accepted still is.
        if run.people.absences:
            return True
        if spot.step and self._is_in(spot.step):
            return self._may_hold(spot)
        asks_who_waits = "waiting_for" in self._read_by
        return any(
            (asks_who_waits and isinstance(event, Email))
            or (isinstance(event, Taken) and event.preset and fold(event.outcome) in self._keys)
            for event in run.latest
        )

    def may_fail(self, spot: Spot, check: Check) -> bool:
        step = check[0]
        if len(check) > 1 or step.start or spot.run.people.absences:
            return True
        if not step.expect:
            return self._is_in(step)
        names = step.expect.model_fields_set
        return "stuck" in names or (not names.isdisjoint(self._read_by) and self._may_hold(spot))

    def _changed_among_many(self) -> list[Option]:
        """The faulty option as it was and as it is, if its condition tests only fields."""
        fault, place = self._fault, self._fault.place
        if fault.setting != "next" or place.outcome is None or len(fault.value) < _MANY_OPTIONS:
            return []
        pairs = zip_longest(part_at(self._process.spec, place).next, fault.value)
        at = next(at for at, (one, other) in enumerate(pairs) if one is not other)
        old, new = (each.states[place.key].outcomes[place.outcome].options for each in (self._process, self._faulty))
        changed = [options[at] for options, other in ((old, new), (new, old)) if len(options) >= len(other)]
        tests = (test for option in changed for clause in option.when for test in clause)
        return changed if all(isinstance(test.subject, str) for test in tests) else []

    def _may_hold(self, spot: Spot) -> bool:
        """An option is nothing to a request for which its condition is false either way."""
        run = spot.run
        if not (self._options and run.request) or any(isinstance(event, Edited) for event in run.latest):
            return True
        return any(holds(run.situation, option.when, run.request.data) is not False for option in self._options)


class _InAField(Reach):
    def may_change(self, spot: Spot) -> bool:
        step = spot.step
        fault = self._fault
        # At the start, all the data is the actor's own. What a form accepted, it still does with a limit less.
        is_looser = fault.setting in ("required", "min", "max") and not fault.value
        is_untouched = is_looser or (step and step.start and fault.setting == "visible_to")
        sets_fields = (self._process.activities[e.activity].field for e in spot.run.latest if isinstance(e, Ran))
        return bool(step and not is_untouched and self._is_in(step)) or any(sets_fields)

    def may_fail(self, spot: Spot, check: Check) -> bool:
        step = check[0]
        if len(check) == 1 and step.expect:
            return not step.expect.model_fields_set.isdisjoint(_READ_FROM_THE_FORM)
        return len(check) > 1 or self._is_in(step)

    def _is_in(self, step: Step) -> bool:
        is_asked_for = step.decide and self._fault.setting == "shown_when"  # An outcome may require it.
        return bool(step.start is not None or step.edit is not None or step.data or is_asked_for)


def reach_of(suite: Suite, fault: Fault, faulty: Process) -> Reach:
    if fault.place.kind == "field":
        return _InAField(suite, fault, faulty)
    if fault.setting in _READ_BY and fault.place.kind in ("outcome", "action", "state"):
        found = list(outcomes_at(suite.process, fault.place))
        if all(_is_only_chosen(fault, state, faulty.states[state.key], key) for state, key in found):
            return _InOutcomes(suite, fault, faulty, (key for _, key in found))
    return Reach(suite, fault, faulty)


def _is_only_chosen(fault: Fault, state: State, faulty: State, key: str) -> bool:
    old, new = state.while_open.get(key), faulty.while_open.get(key)
    if old is None or state.status_on_arrival != faulty.status_on_arrival:
        return False
    is_as_live = new is not None and (key in state.once_closed) == (key in faulty.once_closed)
    return (is_as_live or fault.setting == "child_disabled") and (
        old.after is None or fault.setting in _NOT_FOR_THE_CLOCK
    )
