"""A fault in outcomes that bear on a run only by being chosen or on offer."""

from collections.abc import Iterable
from itertools import zip_longest

from engine.definition.compiled import Option, Outcome, Process, State
from engine.definition.keys import fold
from engine.definition.paths import key_of, track_of
from engine.definition.spec.places import part_at
from engine.definition.spec.scenario import ADMIN, Step
from engine.definition.targets import Waiting
from engine.run.history.events import Edited, Email, Parked, Taken
from engine.run.moving.conditions import holds
from engine.run.seats.eligibility import Pool, pools_of, seats_open_to
from engine.run.situation import Situation
from engine.scenarios.faults.fault import OF_SEATS, Fault
from engine.scenarios.faults.reach.anywhere import WHO, Reach, outcomes_at
from engine.scenarios.faults.suite import Check, Spot, Suite

_MANY_OPTIONS = 6
# For a setting of an outcome or an action, the expectations that can differ though the request is the same.
_READ_BY = {
    **dict.fromkeys(("require", "then", "ends"), frozenset({"stuck"})),
    "edit": frozenset({"editable", "stuck"}),
    "next": frozenset({"choices", "stuck"}),
    "also_by": WHO - {"waiting_for", "offered", "choices"},
    **dict.fromkeys(("by", "needs", "count", "not_by", "when", "child_disabled"), WHO),
}
_ONCE_TAKEN = ("then", "ends")
_NOT_FOR_THE_CLOCK = ("require", "edit", *OF_SEATS, *_ONCE_TAKEN)


def in_outcomes(suite: Suite, fault: Fault, faulty: Process) -> Reach | None:
    if fault.setting not in _READ_BY:
        return None
    found = list(outcomes_at(suite.process, fault.place))
    if not all(_is_only_chosen(fault, state, faulty.states[state.key], key) for state, key in found):
        return None
    return _InOutcomes(suite, fault, faulty, {(state.key, fold(key)) for state, key in found})


def _is_only_chosen(fault: Fault, state: State, faulty: State, key: str) -> bool:
    old, new = state.while_open.get(key), faulty.while_open.get(key)
    if old is None or state.status_on_arrival != faulty.status_on_arrival:
        return False
    is_as_live = new is not None and (key in state.once_closed) == (key in faulty.once_closed)
    return (is_as_live or fault.setting == "child_disabled") and (
        old.after is None or fault.setting in _NOT_FOR_THE_CLOCK
    )


class _InOutcomes(Reach):
    def __init__(self, suite: Suite, fault: Fault, faulty: Process, outcomes: set[tuple[str, str]]) -> None:
        super().__init__(suite, fault, faulty)
        self._outcomes, self._read_by = outcomes, _READ_BY[fault.setting]
        self._options = self._changed_among_many()

    def spots(self) -> Iterable[Spot]:
        def is_met(spot: Spot) -> bool:
            checked = (step for check in spot.all_checks() for step in check)
            return self._may_hold(spot) or any(each.expect is None or each.expect.stuck is not None for each in checked)

        return filter(is_met, super().spots()) if self._options else super().spots()

    def may_change(self, spot: Spot) -> bool:
        run, step, setting = spot.run, spot.step, self._fault.setting
        if setting == "require" or (setting == "edit" and self._fault.place.kind == "outcome"):
            return False  # Less is required, or more may be changed, so what was accepted still is.
        if run.people.absences:
            return True
        if step and spot.parent and self._is_in(spot.parent, step) and not self._is_decided_alike(spot.parent, step):
            return self._may_hold(spot)
        for event in run.latest:
            if type(event) is Taken:
                if (event.preset or setting in _ONCE_TAKEN) and (event.state, fold(event.outcome)) in self._outcomes:
                    return True
            elif type(event) is Email:
                if "waiting_for" in self._read_by and Waiting() in self._process.activities[event.activity].to:
                    return True
            elif type(event) is Parked:
                return True
        return False

    def may_fail(self, spot: Spot, check: Check) -> bool:
        step = check[0]
        if len(check) > 1 or step.refused == "automatic_loop" or spot.run.people.absences:
            return True
        if not step.expect:
            return self._is_in(spot, step)
        names = step.expect.model_fields_set
        if "stuck" in names:
            return True
        is_at_hand = not names.isdisjoint(self._read_by) and any(key in spot.running for key, _ in self._outcomes)
        return is_at_hand and self._may_hold(spot)

    def _is_in(self, before: Spot, step: Step) -> bool:
        setting = self._fault.setting
        if (step.edit is not None or step.data) and "editable" in self._read_by:
            # Who may change a state's fields depends on what is offered to them.
            states = self._process.states
            if setting == "edit" or step.edit is not None or any(states[key].edit for key in before.running):
                return True
        return setting != "edit" and self._decided(before, step) is not None

    def _decided(self, before: Spot, step: Step) -> State | None:
        """The state, if the step is for one of these outcomes."""
        if step.decide:
            track, key = fold(track_of(step.decide)), fold(key_of(step.decide))
            for path in before.running:
                if (path, key) in self._outcomes and fold((state := self._process.states[path]).track) == track:
                    return state
        return None

    def _is_decided_alike(self, before: Spot, step: Step) -> bool:
        """Whether one vote settles it either way, and is still the actor's to give."""
        state = self._decided(before, step) if self._fault.setting in OF_SEATS and not step.data else None
        if state is None:
            return False
        run, key = before.run, state.while_open.respell(key_of(step.decide or ""))
        old, new = state.while_open[key], self._faulty.states[state.key].while_open[key]
        situation = Situation(self._faulty, run.situation.request.at(state.track), run.people, run.now)
        if situation.request.visit.votes or not (_takes_one_vote(old) and _takes_one_vote(new)):
            return False
        if new.also_by and not old.also_by:
            return True
        pools = pools_of(situation, new) + ([Pool(situation, new.also_by)] if new.also_by else [])
        return bool(seats_open_to(situation, run.person(step.actor or ADMIN), pools))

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


def _takes_one_vote(outcome: Outcome) -> bool:
    return len(outcome.actions) == 1 and outcome.actions[0].count == 1
