"""The states, transitions and timers that a run can cover, and the keys by which a diagram marks them."""

from collections.abc import Container, Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

from engine.definition.compiled import Outcome, Process, Reminder, State
from engine.definition.paths import path_in
from engine.definition.spec.places import Place
from engine.definition.words.parts import path_words, place_words, timer_words
from engine.messages import joined, list_of, say
from engine.run.history.events import Entered, Event, Reminded, Stayed, Taken
from engine.run.level import Level
from engine.run.request import Request
from engine.scenarios.covering.parts import enabled_states, place_of

_TIMER, _REMINDER = "@timer", "@reminder"


class Item(NamedTuple):
    kind: Literal["state", "transition", "timer"]
    key: str
    label: str
    place: Place


def items(process: Process, leaving_out: Container[str] = ()) -> list[Item]:
    """Whatever is disabled, or leads only to what is disabled or missing, is left out too."""
    found: dict[str, Item] = {}
    for state in enabled_states(process):
        place = Place("state", state.key)
        found[state.key] = Item("state", state.key, state.label, place)
        for outcome in state.while_open.values():
            for item in _of_outcome(process, state, outcome, leaving_out):
                found[item.key] = item
        for number, reminder in enumerate(state.reminders):
            key = _reminder_key(state.key, number)
            found[key] = Item("timer", key, _reminder_words(state, reminder), place)
    return [item for key, item in found.items() if key not in leaving_out]


def _of_outcome(process: Process, state: State, outcome: Outcome, leaving_out: Container[str]) -> Iterator[Item]:
    """Wording takes most of the time, so nothing is worded that is left out."""
    place = place_of(state, outcome)
    for path, key in dict(marks_of_outcome(state, outcome)).items():
        if key not in leaving_out:
            ends = (place_words(process, place), path_words(process, path) if path and not outcome.everywhere else "")
            yield Item("transition", key, joined(" → ", ends), place)
    if _is_timed(outcome) and (key := f"{place}{_TIMER}") not in leaving_out:
        yield Item("timer", key, list_of((place_words(process, place), timer_words(outcome)), "commas"), place)


def _is_timed(outcome: Outcome) -> bool:
    return outcome.after is not None and bool(outcome.ends or any(o.leads_to == "enabled" for o in outcome.options))


def marks_of_outcome(state: State, outcome: Outcome) -> Iterator[tuple[str | None, str]]:
    """The key of each arrow, after its option's path."""
    key = str(place_of(state, outcome))
    if outcome.ends or outcome.stays:
        yield None, key
    for path in (option.path for option in outcome.options if option.leads_to == "enabled"):
        yield path, key if outcome.everywhere else f"{key}>{path}"


def marks_of_timers(state: State) -> Iterator[str]:
    """All that waiting here can cover."""
    yield from (_reminder_key(state.key, number) for number in range(len(state.reminders)))
    for outcome in filter(_is_timed, state.while_open.values()):
        yield f"{place_of(state, outcome)}{_TIMER}"
        yield from (key for _, key in marks_of_outcome(state, outcome))


def _reminder_words(state: State, reminder: Reminder) -> str:
    if reminder.after:
        return say("%(state)s: the reminder after %(duration)s", state=state.label, duration=reminder.after.in_words())
    assert reminder.before_due
    named = {"state": state.label, "duration": reminder.before_due.in_words()}
    return say("%(state)s: the reminder %(duration)s before it is due", **named)


def _reminder_key(state: str, number: int) -> str:
    return f"{state}{_REMINDER}{number + 1}"


def is_reminder(key: str) -> bool:
    return _REMINDER in key


def marks_of(
    process: Process, state: str, events: Iterable[Event], levels: Mapping[str, Level] | None = None
) -> Iterator[str]:
    """The keys of what these events cover, for a request that was in `state`, and had these `levels`, before them."""
    leaving, states = "", {track: level.state for track, level in levels.items()} if levels else {}
    for event in events:
        if isinstance(event, Entered):
            states[event.track] = event.state
            if leaving:
                yield f"{leaving}>{event.option}"
            leaving = ""
            yield event.state
        elif isinstance(event, Taken | Stayed):
            here = event.state if isinstance(event, Taken) else states.get(event.track, state)
            is_own = event.outcome in process.states[here].outcomes
            place = (
                f"{here}.{event.outcome}" if is_own else str(Place("everywhere", path_in(event.track, event.outcome)))
            )
            if isinstance(event, Taken) and event.actor is None and not event.preset:
                yield f"{place}{_TIMER}"
            if isinstance(event, Taken) and is_own and not event.ends:
                leaving = place
            else:
                yield place
        elif isinstance(event, Reminded):
            yield _reminder_key(states.get(event.track, state), event.number)


def marks_since(process: Process, before: Request | None, events: Iterable[Event]) -> Iterator[str]:
    return marks_of(process, before.state if before else "", events, before.levels if before else None)
