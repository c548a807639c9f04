"""Playing the tests on a faulty process, but only where they pass the fault."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest

from engine.definition.compiled import Outcome, Process, State
from engine.definition.keys import fold
from engine.definition.paths import key_of, track_of
from engine.definition.spec.places import Place, part_at
from engine.definition.spec.scenario import Step
from engine.run.history.events import Edited, Email, Entered, Ran
from engine.run.moving.conditions import holds
from engine.scenarios.covering.parts import enabled_states
from engine.scenarios.faults.fault import Fault
from engine.scenarios.faults.suite import Spot, Suite, passes
from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.playing.runner import try_step

_MANY_OPTIONS = 6
_OF_THE_PAST = {"state", "status", "outcome", "qualifier", "path", "due", "data", "ran", "sent", "stakeholders"}
_READ_FROM_THE_FORM = {"data", "hidden", "stuck", "editable", "title"}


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


def is_noticed(suite: Suite, fault: Fault, faulty: Process) -> bool:
    for spot, run in replayed(suite, fault, faulty):
        if run is None or not all(passes(run, check) for check in spot.all_checks()):
            return True
    return False


def replayed(suite: Suite, fault: Fault, faulty: Process) -> Iterator[tuple[Spot, DryRun | None]]:
    """The faulty run at each spot where it can differ, or None where its step fails.

    One that has gone its own way is followed until it is the same again.
    """
    seen = set[Spot]()
    for first in _where_it_may_hold(_passing(suite, fault), suite.process, fault, faulty):
        todo = [] if first in seen else [(first, under(faulty, (first.parent or first).run))]
        while todo:
            spot, run = todo.pop()
            seen.add(spot)
            if spot.step and try_step(run, spot.step, 0):
                yield spot, None
                continue
            yield spot, run
            if not is_same(run, spot.run):
                todo += ((child, run.fork()) for child in reversed(spot.children.values()))


def under(process: Process, run: DryRun) -> DryRun:
    twin = run.fork()
    twin.process = process
    return twin


def is_same(one: DryRun, other: DryRun) -> bool:
    if one.request != other.request or one.latest != other.latest:
        return False
    return one.history == other.history or _path(one) == _path(other)


def _path(run: DryRun) -> list[str]:
    return [event.state for event in run.history if isinstance(event, Entered)]


def _passing(suite: Suite, fault: Fault) -> Iterable[Spot]:
    place, process = fault.place, suite.process
    # A line is also asked elsewhere whether its signatures outlast an edit.
    if place.outcome is not None and _is_only_chosen(process.states[place.key].outcomes[place.outcome]):
        return (spot for spot in suite.passing.get(place.key, ()) if _may_meet(spot, place))
    if place.section == "state" and fault.setting != "line":
        return suite.passing.get(place.key, ())
    if place.section == "track":
        return suite.passing.get(process.tracks[place.key].holder, ())
    if place.section == "action":
        spots = {spot for state, _ in outcomes_at(process, place) for spot in suite.passing.get(state.key, ())}
        return filter(spots.__contains__, suite.spots)
    if place.section == "activity":
        return (spot for spot in suite.spots if _ran(spot, place.key) or fault.setting == "value")
    if place.section == "field":
        asking = (s for s in enabled_states(process) if any(each.needs_fields for each in s.while_open.values()))
        spots = {spot for state in asking for spot in suite.passing.get(state.key, ())}
        return (spot for spot in suite.spots if spot in spots or _reads_the_form(spot))
    return suite.spots


def _where_it_may_hold(spots: Iterable[Spot], process: Process, fault: Fault, faulty: Process) -> Iterable[Spot]:
    """Of many options, a faulty one is nothing to a request for which its condition is false either way."""
    place = fault.place
    if fault.setting != "next" or place.outcome is None or len(fault.value) < _MANY_OPTIONS:
        return spots
    written = part_at(process.spec, place).next
    at = next(at for at, pair in enumerate(zip_longest(written, fault.value)) if pair[0] is not pair[1])
    old, new = (each.states[place.key].outcomes[place.outcome].options for each in (process, faulty))
    changed = [options[at] for options, other in ((old, new), (new, old)) if len(options) >= len(other)]
    if not all(each.state and all(isinstance(t.subject, str) for c in each.when for t in c) for each in changed):
        return spots

    def may_hold(spot: Spot) -> bool:
        run, situation = spot.run, spot.run.situation
        if any(holds(situation, each.when, situation.request.data) is not False for each in changed):
            return True
        checked = (step for check in spot.all_checks() for step in check)
        is_tried = any(step.data or step.start or (step.expect and step.expect.stuck is not None) for step in checked)
        return is_tried or any(isinstance(event, Edited) for event in run.latest)

    return filter(may_hold, spots)


def _is_only_chosen(outcome: Outcome) -> bool:
    """It bears on no run but by being chosen, or being on offer."""
    return outcome.after is None and not (outcome.ends or outcome.disabled)


def _may_meet(spot: Spot, place: Place) -> bool:
    step, run = spot.step, spot.run
    if not (step and step.decide) or step.data or run.people.absences or any(isinstance(e, Email) for e in run.latest):
        return True
    if fold(key_of(step.decide)) == fold(place.own_key):
        return True
    is_there = run.request is None or run.request.state == place.key or bool(run.request.levels)
    expectations = (check[-1].expect if len(check) == 1 else None for check in spot.all_checks())
    return is_there and any(not each or not each.model_fields_set <= _OF_THE_PAST for each in expectations)


def _ran(spot: Spot, activity: str) -> bool:
    return any(isinstance(event, Ran) and event.activity == activity for event in spot.run.latest)


def _reads_the_form(spot: Spot) -> bool:
    def does(step: Step) -> bool:
        if step.expect:
            return not _READ_FROM_THE_FORM.isdisjoint(step.expect.model_fields_set)
        return step.start is not None or step.edit is not None or bool(step.data)

    steps = filter(None, (spot.step, *(step for check in spot.all_checks() for step in check)))
    return any(map(does, steps)) or any(isinstance(event, Edited | Ran) for event in spot.run.latest)
