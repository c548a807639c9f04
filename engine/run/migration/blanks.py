"""Blank fields that would stop a request further on, where nobody can fill them in."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from engine.definition.compiled import Activity, Outcome, Process, State
from engine.definition.conditions import Condition, Tracks, fields_read
from engine.definition.fields import Field
from engine.definition.form.form import sources_of
from engine.run.form.working_out import is_shown
from engine.run.moving.conditions import holds
from engine.run.situation import Situation


@lru_cache(maxsize=1)  # A migration asks for each of its requests.
def fields_in_the_way(process: Process) -> list[Field]:
    """Those on which some outcome depends."""
    keys: set[str] = set()
    for outcome in (each for state in process.states.values() for each in state.while_open.values()):
        keys.update(outcome.needs_fields, fields_read(*outcome.conditions))
        keys.update(key for action in outcome.actions for target in action.by for key in target.fields_read)
    return [field for key, field in process.fields.items() if key in keys]


def state_stopped_by(situation: Situation, blank: Field) -> State | None:
    """The first state, from where the request is, whose way on needs this field and does not let it be filled in."""
    states = situation.process.states
    sources = sources_of(situation.process.form, blank.key) if blank.computed else {blank.key}
    fields = list(filter(None, map(situation.process.fields.get, sources)))
    ahead = [visit.state for visit in situation.running()]
    seen = {state.key for state in ahead}
    for state in ahead:
        beside = any(_fills(other, each) for other in _beside(situation.process, state) for each in fields)
        for outcome in state.while_open.values():
            can_fill = beside or any(_can_fill(state, outcome, each) for each in fields)
            if _needs(situation, outcome, blank):
                if not (can_fill or outcome.everywhere or (outcome.actions and not outcome.awaited)):
                    return state
                continue
            # New requests never lack a required field, so nobody would think of filling it in on the way.
            if (can_fill and not blank.required) or _sets(outcome.then, blank) or _fails(situation, outcome.when):
                continue
            for option in outcome.options:
                key = option.state or situation.request.sent_from.get(state.key)
                if key is None or key in seen or option.leads_to != "enabled" or _fails(situation, option.when):
                    continue
                if not option.preset and not _sets((*option.then, *states[key].on_enter), blank):
                    entered = [each for each in _with_starts(situation, states[key]) if each.key not in seen]
                    seen.update(each.key for each in entered)
                    ahead += entered
    return None


def _with_starts(situation: Situation, state: State) -> Iterator[State]:
    yield state
    for track in state.tracks:
        if track.start and not track.disabled and not _fails(situation, track.when):
            yield from _with_starts(situation, track.start)


def _beside(process: Process, state: State) -> Iterator[State]:
    """Those that may run at the same time: its holders, and what is in its own tracks and those next to it."""
    holder, tracks = state, list(state.tracks)
    while holder.track:
        own, holder = holder.track, process.states[process.tracks[holder.track].holder]
        tracks += (track for track in holder.tracks if track.key != own)
        yield holder
    for track in tracks:
        for inner in () if track.disabled else track.states.values():
            tracks += inner.tracks
            yield inner


def _fills(state: State, blank: Field) -> bool:
    outcomes = state.while_open.values()
    return _sets(state.on_enter, blank) or any(_can_fill(state, o, blank) or _sets(o.then, blank) for o in outcomes)


def _fails(situation: Situation, when: Condition) -> bool:
    return _holds_once_tracks_fit(situation, when) is False


def _holds_once_tracks_fit(situation: Situation, when: Condition) -> bool | None:
    others = tuple(tuple(test for test in clause if not isinstance(test.subject, Tracks)) for clause in when)
    return holds(situation, others, situation.request.data)


def _needs(situation: Situation, outcome: Outcome, blank: Field) -> bool:
    if _fails(situation, outcome.when):
        return False
    conditions = [option.when for option in outcome.options]
    # An outcome that is offered only for some values of an optional field is simply not offered.
    if blank.required or outcome.after is not None:
        conditions.append(outcome.when)
    data = situation.request.data
    return (
        (blank.key in outcome.needs_fields and not blank.computed and is_shown(situation, blank, data))
        or any(action.by and all(blank.key in each.fields_read for each in action.by) for action in outcome.actions)
        or any(
            blank.key in fields_read(when) and _holds_once_tracks_fit(situation, when) is None for when in conditions
        )
    )


def _can_fill(state: State, outcome: Outcome, blank: Field) -> bool:
    staying = (each for each in state.while_open.values() if each.stays)
    return (
        (blank.key in state.edit and any(each.awaited for each in state.while_open.values()))
        or (blank.key in outcome.edit and bool(outcome.actions))
        or any(blank.key in each.edit or _sets(each.then, blank) for each in staying)
    )


def _sets(activities: Iterable[Activity], blank: Field) -> bool:
    return any(each.type == "set_field" and each.field is blank and each.value is not None for each in activities)
