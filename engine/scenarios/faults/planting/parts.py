"""Faults in states, outcomes, tracks, actions and activities."""

from collections.abc import Iterator
from typing import Any

from engine.definition.compiled import Outcome, Process, State
from engine.definition.keys import PREVIOUS, fold
from engine.definition.paths import key_of, path_in
from engine.definition.spec.levels import all_states, levels
from engine.definition.spec.places import Place
from engine.definition.spec.process import ActionSpec, ActivitySpec, OptionSpec, OutcomeSpec, StateSpec, TrackSpec
from engine.definition.targets import Admins, Anyone, Group, Requester
from engine.definition.time.due_dates import DueDateSpec
from engine.definition.time.durations import read_duration
from engine.scenarios.covering.parts import enabled_states
from engine.scenarios.faults.fault import Fault
from engine.scenarios.faults.planting.slips import each_dropped, other_conditions, other_durations, replaced, spread

_Slip = tuple[Any, ...]  # a setting, its value, and perhaps the values that tell
_ANYONE, _ADMINS, _REQUESTER = str(Anyone()), str(Admins()), str(Requester())
_OTHER_ENDING = {"complete": "denied", "denied": "complete", "cancelled": "denied"}


def in_parts(process: Process) -> Iterator[Fault]:
    planter, spec = _Planter(process), process.spec
    parts: list[tuple[Place, Iterator[_Slip]]] = []
    enabled = {state.key: state for state in enabled_states(process)}
    for path, each in all_states(spec):
        if state := enabled.get(path):
            parts.append((Place("state", path), planter.in_state(each, state)))
            for key, outcome in each.outcomes.items():
                parts.append((Place("state", path, key), planter.in_outcome(outcome, state.outcomes[key], state)))
    in_use = {state.track for state in enabled.values()}
    for path, level in levels(spec):
        for key, outcome in level.everywhere.items() if path in in_use else ():
            compiled = process.everywhere_in(path)[key]
            parts.append((Place("everywhere", path_in(path, key)), planter.in_outcome(outcome, compiled, None)))
        if isinstance(level, TrackSpec) and process.tracks[path].holder in enabled:
            parts.append((Place("track", path), planter.in_track(level)))
    parts += ((Place("action", key), planter.in_action(each)) for key, each in spec.actions.items())
    parts += ((Place("activity", key), planter.in_activity(each)) for key, each in spec.activities.items())
    if _ANYONE not in spec.started_by and not process.started_by[0].is_newer_word:
        yield Fault(Place(), "started_by", (_ANYONE,))
    yield from (Fault(place, *slip) for place, slips in parts for slip in slips)


class _Planter:
    def __init__(self, process: Process) -> None:
        self._process = process
        self._groups = [str(Group(key)) for key in process.groups]
        typed = (key for key, field in process.fields.items() if not field.computed)
        self._typed = sorted(typed, key=lambda key: fold(key) in process.restricted)
        self._destinations: dict[str, list[str]] = {}  # by level, the ends first
        for state in sorted(enabled_states(process), key=lambda state: not state.is_closing):
            self._destinations.setdefault(state.track, []).append(key_of(state.key))
        self._senders: dict[str, dict[str, None]] = {}  # for each state, those that `previous` may mean there
        for state in enabled_states(process):
            for outcome in (each for each in state.while_open.values() if each.actions):
                for to in (option.state for option in outcome.options if option.state not in (None, state.key)):
                    self._senders.setdefault(str(to), {})[key_of(state.key)] = None

    def in_state(self, spec: StateSpec, state: State) -> Iterator[_Slip]:
        is_ended_by_kind = any(each.ends and not spec.outcomes[key].ends for key, each in state.outcomes.items())
        if spec.kind in _OTHER_ENDING and (state.status_on_arrival != "open" or is_ended_by_kind):
            yield "kind", _OTHER_ENDING[spec.kind]
        live = [each for key, each in spec.outcomes.items() if key in state.while_open]
        if spec.by and any(not (each.by or each.needs or each.after) for each in live):
            yield from (("by", targets) for targets in self._other_people(spec.by))
        for at in range(len(spec.line) - 1):
            yield "line", (*spec.line[:at], spec.line[at + 1], spec.line[at], *spec.line[at + 2 :])
        yield from (("line", fewer) for fewer in each_dropped(spec.line, keeping_one=True))
        if isinstance(due := spec.due_in, DueDateSpec):
            name = "before" if due.before else "after"
            span = read_duration(getattr(due, name) or "0")
            longer = span._replace(amount=span.amount + 1) if span.amount else "1d"
            yield "due_in", due.model_copy(update={name: str(longer)})
        else:
            yield from (("due_in", span) for span in other_durations(due))
        for at, reminder in enumerate(spec.reminders):
            changes: list[dict[str, Any]] = [{"run": fewer} for fewer in each_dropped(reminder.run)]
            for name in ("before_due",) if reminder.before_due else ("after", "every"):
                changes += ({name: span} for span in other_durations(getattr(reminder, name)) if reminder.run)
            yield from (("reminders", replaced(spec.reminders, at, reminder.model_copy(update=c))) for c in changes)
        if any(outcome.awaited for outcome in state.while_open.values()):
            yield from [("edit", spec.edit[1:])] if spec.edit else ()
        yield from (("on_enter", fewer) for fewer in each_dropped(spec.on_enter))

    def in_outcome(self, spec: OutcomeSpec, outcome: Outcome, state: State | None) -> Iterator[_Slip]:
        yield "child_disabled", not spec.child_disabled
        if spec.child_disabled:
            return
        yield from (("when", *slip) for slip in other_conditions(spec.when, self._process.fields))
        if outcome.options:
            yield from (("next", *slip) for slip in self._other_options(spec.next, outcome, state))
        if spec.ends and outcome.ends:
            yield "ends", _OTHER_ENDING[spec.ends]
        yield from (("then", fewer) for fewer in each_dropped(spec.then))
        yield from (("after", span) for span in other_durations(None if spec.stays else spec.after))
        if not outcome.actions:
            return
        yield from (("by", targets) for targets in self._other_people(spec.by))
        yield from (("needs", fewer) for fewer in each_dropped(spec.needs, keeping_one=True) if not spec.stays)
        is_for_all = any(Anyone() in action.by for action in outcome.actions)
        if spec.also_by:
            yield "also_by", ()
        elif not is_for_all:
            yield "also_by", (_ANYONE,)
        yield from (("require", fewer) for fewer in each_dropped(spec.require))
        open_already = outcome.edit | (state.edit if state else frozenset())
        if key := next((key for key in self._typed if key not in open_already), None):
            yield "edit", (*spec.edit, key)

    def _other_options(self, options: tuple[OptionSpec, ...], outcome: Outcome, state: State | None) -> Iterator[_Slip]:
        senders = self._senders.get(state.key, ()) if state else ()
        named = {key_of(option.state) for option in outcome.options if option.state}
        reached = named.union(senders if any(option.state is None for option in outcome.options) else ())
        elsewhere = next((key for key in self._destinations.get(outcome.track, ()) if key not in reached), None)
        if elsewhere and outcome.actions:
            yield ((*options, OptionSpec(to=elsewhere)),)
        for at, option in enumerate(options):
            if len(options) > 1:
                yield (replaced(options, at),)
            changes: list[_Slip] = [({"to": elsewhere},)] if elsewhere else []
            if option.to == PREVIOUS and len(senders) > 1:
                changes += (({"to": key},) for key in spread(list(senders), 2) if key not in named)
            changes += (({"then": fewer},) for fewer in each_dropped(option.then))
            changes += (({"when": when}, each) for when, each in other_conditions(option.when, self._process.fields))
            yield from ((replaced(options, at, option.model_copy(update=new)), *rest) for new, *rest in changes)

    def in_track(self, spec: TrackSpec) -> Iterator[_Slip]:
        yield "child_disabled", not spec.child_disabled
        if not spec.child_disabled:
            yield from (("when", *slip) for slip in other_conditions(spec.when, self._process.fields))

    def in_action(self, spec: ActionSpec) -> Iterator[_Slip]:
        yield from (("by", targets) for targets in self._other_people(spec.by))
        if spec.count != 1:
            yield "count", spec.count - 1 if isinstance(spec.count, int) else "majority" if spec.count == "all" else 1
        is_barred_anyway = not (spec.own_requests or self._process.spec.own_requests or _REQUESTER in spec.by)
        for at, target in enumerate(spec.not_by):
            if target != _REQUESTER or not is_barred_anyway:
                yield "not_by", replaced(spec.not_by, at)

    def in_activity(self, spec: ActivitySpec) -> Iterator[_Slip]:
        yield from (("to", targets) for targets in self._other_people(spec.to))
        if spec.type == "set_field" and spec.value is not None:
            yield "value", None

    def _other_people(self, targets: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
        """Widened, swapped and narrowed."""
        other = next((each for each in (_ADMINS, *self._groups) if each not in targets), _REQUESTER)
        targets = tuple(dict.fromkeys(targets))
        if _ANYONE in targets:
            yield (other,)
        elif targets:
            yield from ((_ANYONE,), replaced(targets, 0, other), *each_dropped(targets, keeping_one=True))
