"""Events as one reader may see them: in a history, and in mail."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from engine.definition.compiled import Process
from engine.definition.keys import fold
from engine.definition.targets import Stakeholders, Turn, Waiting
from engine.run.history import events as ev
from engine.run.history.past import Then, as_it_was
from engine.run.moving.wording import email_words, quoted_in
from engine.run.request import NOBODY
from engine.run.situation import Situation
from engine.run.view.hiding import (
    NOTHING,
    Hidden,
    any_seats_give_away,
    data_without,
    gives_away,
    hidden_fields,
    seats_give_away,
)

LEFT_OUT = "•••"


def history_for(
    situation: Situation, reader: str, history: Sequence[ev.Event], versions: Mapping[int, Process]
) -> list[ev.Event]:
    """What happened under one version is kept from whomever that version, or any later one, keeps it from."""
    if not any(version.restricted for version in versions.values()):
        return list(history)
    by_version = {version: hidden_fields(situation, reader, version) for version in versions.values()}
    shown, hidden = [], by_version[situation.process]
    for then in reversed(list(as_it_was(history, versions))):
        earlier = hidden | by_version[then.process]
        shown.append(_event_without(hidden if isinstance(then.event, ev.Migrated) else earlier, reader, then))
        hidden = earlier
    return shown[::-1]


def _event_without(hidden: Hidden, reader: str, then: Then) -> ev.Event:
    """Every event stays, so that a place in the history means the same to each reader."""
    event, process = then.event, then.process

    def quotes_hidden(text: str | None) -> bool:
        return not hidden.isdisjoint(quoted_in(text or ""))

    match event if hidden else None:
        case ev.Started() | ev.Migrated() as event:
            return replace(event, data=data_without(hidden, event.data))
        case ev.Edited() as event:
            return replace(event, changes=data_without(hidden, event.changes))
        case ev.Webhook() as event:
            return replace(event, payload={**event.payload, "data": data_without(hidden, event.payload["data"])})
        case ev.Email() as event:
            return _with_known_recipients(hidden, reader, process, _worded_without(hidden, process, event))
        case ev.Noted() as event if quotes_hidden(process.activities[event.activity].text):
            return ev.Ran(event.at, event.activity, track=event.track)
        case ev.NotSet() as event if fold(event.field) in hidden or quotes_hidden(
            process.activities[event.activity].value
        ):
            return ev.Ran(event.at, event.activity, track=event.track)
        case ev.Taken() as event if event.turn and gives_away(hidden, process, [Turn()]):
            return replace(event, eligible=(), turn=event.turn if event.turn in {reader, *event.deciders} else None)
        case ev.TurnChanged() as event if event.to != reader and gives_away(hidden, process, [Turn()]):
            return replace(event, to="")
        case ev.Taken() as event if _seats_tell(hidden, process, event.state):
            return replace(event, eligible=())
        case ev.HandedOver() as event if _seats_tell(hidden, process, then.state) and event.seat != reader:
            return replace(event, seat="")
        case ev.StakeholdersChanged() as event if gives_away(hidden, process, [Stakeholders()]):
            return replace(event, added=event.added & {reader}, removed=event.removed & {reader})
    return event


def _seats_tell(hidden: Hidden, process: Process, state: str) -> bool:
    return seats_give_away(hidden, process, process.states[state].while_open.values())


def _with_known_recipients(hidden: Hidden, reader: str, process: Process, email: ev.Email) -> ev.Ran:
    to = process.activities[email.activity].to
    if not (gives_away(hidden, process, to) or (Waiting() in to and any_seats_give_away(hidden, process))):
        return email
    own = replace(email, to=frozenset((reader,)), addresses=NOBODY)
    return own if reader in email.to else ev.Ran(email.at, email.activity, track=email.track)


def _worded_without(hidden: Hidden, process: Process, email: ev.Email) -> ev.Email:
    """Without `quoted`, it is older than the restriction, and cannot be worded again."""
    activity = process.activities[email.activity]
    if email.quoted:
        subject, text = email_words(activity, {**email.quoted, **dict.fromkeys(hidden & email.quoted.keys(), LEFT_OUT)})
    else:
        parts = ((activity.subject, email.subject), (activity.text, email.text))
        subject, text = (words if hidden.isdisjoint(quoted_in(source)) else LEFT_OUT for source, words in parts)
    return replace(email, subject=subject, text=text, quoted={})


def as_mailed(began_on: Process, situation: Situation, events: Iterable[ev.Event]) -> Iterator[ev.Event]:
    """With each email as its recipients may read it, so perhaps as several. The events may hold a migration."""
    process = began_on
    for event in events:
        process = situation.process if isinstance(event, ev.Migrated) else process
        if not isinstance(event, ev.Email) or not (process.restricted or situation.process.restricted):
            yield event
            continue
        versions, readers = {process, situation.process}, defaultdict(set)
        for name in event.to:
            readers[NOTHING.union(*(hidden_fields(situation, name, each) for each in versions))].add(name)
        for hidden, to in readers.items():
            yield replace(_worded_without(hidden, process, event), to=frozenset(to), addresses=NOBODY)
        if event.addresses:
            yield replace(
                _worded_without(NOTHING.union(*(each.restricted for each in versions)), process, event), to=NOBODY
            )
