"""Which person fields are surely filled, and which deciders surely exist, on every way into each state."""

from collections.abc import Iterable

from engine.definition.compiled import Activity, Outcome, Process, State
from engine.definition.conditions import Condition, Test, Tracks, sound_tests, targets_of
from engine.definition.fields import Field
from engine.definition.form.ties import changers_of, with_all
from engine.definition.keys import PLACEHOLDERS, fold
from engine.definition.spec.process import CLOSING_KINDS
from engine.definition.targets import Decider, InField, Target
from engine.run.moving.conditions import statuses_pass
from engine.run.moving.wording import quoted_in
from engine.scenarios.covering.parts import editable_in

Present = frozenset[Target]


def surely_present(process: Process) -> dict[str, Present]:
    """States that no arrow leads to are left out."""
    return _Flow(process).present


class _Flow:
    def __init__(self, process: Process) -> None:
        self._process, self._required = process, _fields(key for key, field in process.fields.items() if field.required)
        self.present = {key: _after(state.on_enter, self._required, True) for key, state in process.starts.items()}
        self._on_closing: dict[str, Present] = {}  # by `TRACK.status`
        self._senders: dict[str, set[str]] = {}
        self._lastingly_required = _required_while_shown_by_what_stays(process)
        self._todo = list(self.present)
        while self._todo:
            state = process.states[self._todo.pop()]
            for start in (track.start for track in state.tracks if track.start and not track.disabled):
                present = self.present[state.key] | self._shown_by(process.tracks[start.track].when)
                self._narrow(self.present, start.key, _after(start.on_enter, present, True), start.key)
            if state.status_on_arrival != "open":
                self._close(state, state.status_on_arrival, self.present[state.key])
            for outcome in state.while_open.values():
                self._leave(state, outcome)

    def _shown_by(self, when: Condition) -> Present:
        """The fields that are required while they are shown, and that stay shown wherever this has held."""
        return _fields(
            field.key
            for field in (self._lastingly_required if when else ())
            if all(any(all(test in clause for test in shown) for shown in field.shown_when) for clause in when)
        )

    def _narrow(self, known: dict[str, Present], key: str, arriving: Present, then: str) -> None:
        if key not in known or not known[key] <= arriving:
            known[key] = known.get(key, arriving) & arriving
            self._todo.append(then)

    def _close(self, state: State, status: str, present: Present) -> None:
        if state.track:
            self._narrow(self._on_closing, f"{state.track}.{status}", present, self._process.tracks[state.track].holder)

    def _leave(self, state: State, outcome: Outcome) -> None:
        process, by_people = self._process, outcome.after is None
        if (joined := self._joined(state, outcome.when)) is None:
            return
        leaving = when_deciding(process, state, outcome, self.present[state.key] | joined) - _fields(outcome.edit)
        leaving |= self._required
        if by_people:
            leaving |= _fields(key for key in outcome.needs_fields if not process.fields[key].shown_when)
        if state.key in process.remembers_deciders_of:
            leaving = leaving | {Decider(state.key)} if by_people else leaving - {Decider(state.key)}
        if outcome.ends:
            self._close(state, outcome.ends, _after(outcome.then, leaving, by_people))
        for option in (option for option in outcome.options if option.leads_to == "enabled"):
            if (joined := self._joined(state, option.when)) is None:
                continue
            for key in [option.state] if option.state else list(self._senders.get(state.key, ())):
                following, senders = process.states[key], self._senders.setdefault(key, set())
                activities = (*outcome.then, *option.then, *following.on_enter)
                vouched = _vouched(option.when) | self._shown_by(option.when)
                arriving = _after(activities, leaving | joined | vouched, by_people)
                self._narrow(self.present, key, arriving, key)
                if option.state and following.uses_previous and state.key not in senders:
                    senders.add(state.key)
                    self._todo.append(key)

    def _joined(self, holder: State, when: Condition) -> Present | None:
        """What the tracks that must have ended for this to hold leave behind. None while one cannot have so ended."""
        found: Present = frozenset()
        for track in holder.tracks if len(when) == 1 else ():
            possible = {"open", *CLOSING_KINDS, *["skipped"] * bool(track.when)} if not track.disabled else {"skipped"}
            for test in sound_tests(when):
                if isinstance(test.subject, Tracks) and track.key in test.subject.paths and test.name != "any":
                    possible = {status for status in possible if statuses_pass(test, [status])}
            if possible.issubset(CLOSING_KINDS):
                ends = [
                    self._on_closing[key] for each in possible if (key := f"{track.key}.{each}") in self._on_closing
                ]
                if not ends:
                    return None
                found |= frozenset.intersection(*ends)
        return found


def when_deciding(process: Process, state: State, outcome: Outcome, on_arrival: Present) -> Present:
    """What is left once the visit's own edits are allowed for, with what the outcome's condition makes sure of."""
    present = on_arrival - _fields(key for key in state.edit if not process.fields[key].required)
    for other in state.while_open.values() if present else ():
        if other.stays:
            cleared = (key for key in other.edit if not process.fields[key].required and key not in other.needs_fields)
            present &= _after(other.then, present - _fields(cleared), True)
    return present | _vouched(outcome.when)


def _required_while_shown_by_what_stays(process: Process) -> list[Field]:
    fields = process.fields
    if not (found := [field for field in fields.values() if field.shown_when and field.required_when == ()]):
        return []
    changing = {each.field.key for each in process.activities.values() if each.field}
    changing.update(*map(editable_in, process.states.values()))
    return [
        field for field in found if changing.isdisjoint(with_all(fields, changers_of(field) & {*fields}, changers_of))
    ]


def _fields(keys: Iterable[str]) -> Present:
    return frozenset(InField(key) for key in keys)


def _after(activities: Iterable[Activity], present: Present, by_people: bool) -> Present:
    for activity in activities:
        if activity.type == "set_field" and activity.field:
            field = _fields([activity.field.key])
            if _gives_a_value(activity.value, present, by_people):
                present = present if activity.field.shown_when else present | field
            elif not (activity.value and activity.field.names_people):  # With nobody to copy, a person stays.
                present -= field
    return present


def _gives_a_value(text: str | None, present: Present, by_people: bool) -> bool:
    known = {*PLACEHOLDERS, *(fold(target.key) for target in present if target.field)}
    return text is not None and all(by_people if name == "actor" else name in known for name in quoted_in(text))


def _vouched(condition: Condition) -> Present:
    """Who must be there for a condition to be true."""
    clauses = [frozenset(t for test in sound_tests((clause,)) for t in _needed(test)) for clause in condition]
    return frozenset.intersection(*clauses) if clauses else frozenset()


def _needed(test: Test) -> Iterable[Target]:
    if test.name == "empty" and test.operand:
        return ()
    if isinstance(test.subject, str):
        return _fields([test.subject])
    return (target for target in targets_of(test) if target.field or test.name == "empty")
