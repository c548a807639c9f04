"""What holds of any fault: it can do nothing where no test passes its place."""

from collections.abc import Container, Iterable, Iterator

from engine.definition.compiled import Outcome, Process, State
from engine.definition.paths import key_of, track_of
from engine.definition.spec.places import Place
from engine.run.history.events import Ran
from engine.scenarios.covering.parts import enabled_states
from engine.scenarios.faults.fault import Fault
from engine.scenarios.faults.suite import Check, Spot, Suite

# The expectations that can differ though the request is the same.
WHO = frozenset({"allowed", "editable", "stuck", "waiting_for", "offered", "choices", "hidden"})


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
            return suite.passing(place.key)
        if place.section in ("action", "everywhere"):
            return suite.passing(*{state.key for state, _ in outcomes_at(self._process, place)})
        if place.section == "activity" and self._fault.setting != "value":
            return (s for s in suite.spots if any(isinstance(e, Ran) and e.activity == place.key for e in s.run.latest))
        return suite.spots

    def in_sight(self) -> Container[Spot] | None:
        """All the spots that must be played for the tests' checks to see a difference, if that is known."""
        return None

    def may_change(self, spot: Spot) -> bool:
        """Whether the step to this spot may go otherwise."""
        return True

    def may_fail(self, spot: Spot, check: Check) -> bool:
        """Though the run is the same."""
        return len(check) > 1 or not check[0].expect or not check[0].expect.model_fields_set.isdisjoint(WHO)
