"""The states, transitions and timers that a run can cover, and the keys by which a diagram marks them."""

from collections.abc import Container, Iterable, Iterator
from typing import Literal, NamedTuple

from engine.definition.compiled import Outcome, Process, Reminder, State
from engine.definition.spec.places import Place
from engine.definition.words.parts import path_words, place_words, timer_words
from engine.messages import joined, list_of, say
from engine.run.history.events import Entered, Event, Reminded, Stayed, Taken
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
    key, paths = str(place), [option.path for option in outcome.options if option.leads_to == "enabled"]
    if outcome.ends or outcome.stays or (paths and outcome.everywhere):
        yield from () if key in leaving_out else [Item("transition", key, place_words(process, place), place)]
    else:
        for path in (path for path in paths if f"{key}>{path}" not in leaving_out):
            label = joined(" → ", (place_words(process, place), path_words(process, path)))
            yield Item("transition", f"{key}>{path}", label, place)
    if outcome.after is not None and (paths or outcome.ends) and key + _TIMER not in leaving_out:
        label = list_of((place_words(process, place), timer_words(outcome)), "commas")
        yield Item("timer", key + _TIMER, label, place)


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


def marks_of(process: Process, state: str, events: Iterable[Event]) -> Iterator[str]:
    """The keys of what these events cover, for a request that was in `state` before them."""
    leaving = ""
    for event in events:
        if isinstance(event, Entered):
            state = event.state
            if leaving:
                yield f"{leaving}>{event.option}"
            leaving = ""
            yield state
        elif isinstance(event, Taken | Stayed):
            is_own = event.outcome in process.states[state].outcomes
            place = f"{state}.{event.outcome}" if is_own else str(Place.of_outcome(None, event.outcome))
            if isinstance(event, Taken) and event.actor is None and not event.preset:
                yield f"{place}{_TIMER}"
            if isinstance(event, Taken) and is_own and not event.ends:
                leaving = place
            else:
                yield place
        elif isinstance(event, Reminded):
            yield _reminder_key(state, event.number)
