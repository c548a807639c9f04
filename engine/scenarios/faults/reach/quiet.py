"""Faults that change a run in a way which few checks can see: in a timer, or in a message."""

from collections.abc import Container

from engine.definition.compiled import Outcome, Process, State
from engine.definition.time.durations import Duration
from engine.run.history.events import Ran
from engine.scenarios.faults.fault import Fault
from engine.scenarios.faults.reach.anywhere import Reach
from engine.scenarios.faults.suite import Check, Spot, Suite

_MESSAGES = ("email", "note", "webhook")


class _InATimer(Reach):
    """It shows once time passes during the visit, or to a check that asks when something is due."""

    def in_sight(self) -> Container[Spot]:
        state, found = self._fault.place.key, set[Spot]()
        asking = {"stuck", "due", "tracks_due"} if self._fault.setting == "due_in" else {"stuck"}
        for spot in self.spots():
            if (is_a_wait := spot.step and spot.step.wait is not None) or spot.expects(asking):
                earlier = spot.parent
                while earlier and earlier not in found and state in earlier.running:
                    found.add(earlier)
                    earlier = earlier.parent
                later = [spot] if spot not in found else []
                for each in later if is_a_wait else ():
                    later += each.children.values()
                found.update(later)
        return found

    def may_fail(self, spot: Spot, check: Check) -> bool:
        return False


class _InAMessage(Reach):
    """It shows only to a check of what the same step ran or sent."""

    def in_sight(self) -> Container[Spot]:
        asking = {"sent"} if self._fault.setting == "to" else {"sent", "ran"}
        return {s for s in self.spots() if s.expects(asking) and any(isinstance(e, Ran) for e in s.run.latest)}

    def may_fail(self, spot: Spot, check: Check) -> bool:
        return False


def in_a_timer(suite: Suite, fault: Fault, faulty: Process) -> Reach | None:
    place = fault.place
    if place.section != "state":
        return None
    both = suite.process.states[place.key], faulty.states[place.key]
    if place.outcome is None:
        takes_time = fault.setting in ("due_in", "reminders") and all(map(_takes_time, both))
    else:
        takes_time = all(_is_taken_later(state, state.outcomes[place.outcome], fault.setting) for state in both)
    return _InATimer(suite, fault, faulty) if takes_time else None


def _is_taken_later(state: State, outcome: Outcome, setting: str) -> bool:
    """As far as this setting goes. People take an outcome at any time, and an ending can be preset."""
    if outcome.after is None or (setting != "after" and (outcome.actions or outcome.ends)):
        return False
    return _takes_time(state) if outcome.after == "due" else not outcome.is_instant


def _takes_time(state: State) -> bool:
    """Whether nothing that goes by its due date, and no reminder, can come as the visit begins."""

    def is_within(before: Duration | None, due: Duration | None) -> bool:
        return bool(before and due and before.unit == due.unit and before.amount < due.amount)

    ahead = (each.after.amount if each.after else is_within(each.before_due, state.due_in) for each in state.reminders)
    return not state.due_date and (state.due_in is None or state.due_in.amount > 0) and all(ahead)


def in_a_message(suite: Suite, fault: Fault, faulty: Process) -> Reach | None:
    process, key = suite.process, fault.place.key
    if fault.setting == "on_enter":
        changed = set(process.states[key].on_enter).symmetric_difference(faulty.states[key].on_enter)
    else:
        changed = {process.activities[key]} if fault.setting == "to" else set()
    return _InAMessage(suite, fault, faulty) if changed and all(each.type in _MESSAGES for each in changed) else None
