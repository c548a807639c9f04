"""Reading a history by the version that the request was on at each point."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from engine.definition.compiled import Outcome, Process, State
from engine.definition.editing.endings import says_yes, suggested_kind
from engine.definition.fields import FieldValue, value_as_text
from engine.definition.targets import Requester
from engine.run.history.events import Edited, Entered, Event, Migrated, Started, Voted
from engine.run.request import Data, with_values


class Then(NamedTuple):
    """An event, and how things stood just before it."""

    event: Event
    process: Process
    state: str  # of the event's level
    data: Data


class LateChange(NamedTuple):
    """A field no longer has the value that `approval` was given for."""

    approval: Voted
    outcome: Outcome
    was: FieldValue | None


def as_it_was(history: Sequence[Event], versions: Mapping[int, Process]) -> Iterator[Then]:
    """`versions` are those that the request has been on, its first one first."""
    process = next(iter(versions.values()))
    states: dict[str, str] = {}
    data: Data = {}
    for event in history:
        yield Then(event, process, states.get(event.track, ""), data)
        if isinstance(event, Entered):
            states[event.track] = event.state
        elif isinstance(event, (Edited, Started, Migrated)):
            data = data_after(data, event)
            process = versions[event.to_version] if isinstance(event, Migrated) else process


def data_after(data: Data, event: Event) -> Data:
    if isinstance(event, Edited):
        return with_values(data, event.changes)
    return event.data if isinstance(event, Started | Migrated) else data


def late_changes(past: Sequence[Then], data: Data) -> dict[str, LateChange]:
    """By field. A later approval in a state takes the place of the earlier one."""
    approvals: dict[str, tuple[Voted, Outcome, Data]] = {}
    edited: set[str] = set()
    for event, process, state, seen in past:
        if isinstance(event, Edited):
            edited.update(event.changes)
        elif isinstance(event, Voted):
            outcome = process.states[state].while_open.get(event.outcome)
            if outcome and approves(process, state, outcome):
                approvals.pop(state, None)
                approvals[state] = event, outcome, seen
    return {
        key: LateChange(vote, outcome, seen.get(key))
        for vote, outcome, seen in approvals.values()
        for key in edited
        if seen.get(key) != data.get(key) and value_as_text(seen.get(key)) != value_as_text(data.get(key))
    }


def approves(process: Process, taken_in: str, outcome: Outcome) -> bool:
    """By its type or name. Failing those, if others than the requester take it and it sends the request onward."""
    if outcome.type:
        return outcome.type in ("approve", "resolve") and not _is_requesters(outcome)
    if says_yes(outcome.label):
        return True
    if suggested_kind(outcome.label) in ("denied", "cancelled") or not outcome.awaited or _is_requesters(outcome):
        return False
    states = (process.states.get(option.state or "") for option in outcome.options)
    onward = (state for state in states if state and state.kind not in ("denied", "cancelled"))
    return outcome.ends == "complete" or not all(_is_rework(process, state, taken_in) for state in onward)


def _is_requesters(outcome: Outcome) -> bool:
    return all(target == Requester() for action in outcome.actions for target in action.by)


def _is_rework(process: Process, state: State, sent_from: str) -> bool:
    """Whether it is a detour: it leads back to where the request came from, or to the start."""
    return state.kind == "start" or any(
        option.state in (None, sent_from)
        or (option.leads_to == "enabled" and process.states[option.state].kind == "start")
        for outcome in state.while_open.values()
        if outcome.awaited and _is_requesters(outcome)
        for option in outcome.options
    )
