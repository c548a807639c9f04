"""Replaying a real request's history on another design.

Membership is not versioned, and today's may not be that of the day. So every command is given to two runs among the
same people, one on the request's own version and one on the other design. They are compared only for as long as the
first still does what really happened.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import zip_longest
from typing import NamedTuple

from engine.definition.compiled import Process
from engine.definition.paths import TOP, is_within, path_in, track_of
from engine.definition.spec.scenario import Status
from engine.definition.targets import Target
from engine.definition.words.parts import full_path_words, outcome_label, status_words, track_label
from engine.messages import say, sentences
from engine.run.commands import (
    AddStakeholders,
    Changes,
    Command,
    Decide,
    Edit,
    HandOver,
    Move,
    RemoveStakeholders,
    Start,
    Wait,
)
from engine.run.form.giving import as_asked, as_given
from engine.run.form.live import before_start
from engine.run.handlers.starting import may_start
from engine.run.history.events import (
    Edited,
    Entered,
    Event,
    HandedOver,
    Migrated,
    Moved,
    StakeholdersChanged,
    Started,
    Stayed,
    Taken,
    Voted,
)
from engine.run.moving.routing import live_outcomes
from engine.run.refusal import Refusal
from engine.run.request import Request
from engine.run.seats.eligibility import is_eligible, pools_of
from engine.run.seats.people import Absence, People
from engine.run.seats.tally import Tally
from engine.run.situation import Situation
from engine.run.step import step

_INSTANT = timedelta(microseconds=1)


class Difference(NamedTuple):
    """`state` is where the two part, or empty for the start. `was` and `would` are sentences."""

    at: datetime
    state: str
    was: str
    would: str


class Unclear(Exception):
    """The history cannot be followed to its end, because people have changed too much or the request was migrated."""


class _Move(NamedTuple):
    state: str
    outcome: str | None  # None for arriving in the state
    status: Status | None


def _moves(events: Sequence[Event]) -> Iterator[_Move]:
    for event in events:
        if isinstance(event, Entered):
            yield _Move(event.state, None, event.status)
        elif isinstance(event, Taken):
            yield _Move(event.state, event.outcome, event.ends)


class _Run:
    def __init__(self, process: Process) -> None:
        self.process = process
        self.request: Request | None = None
        self.moves: list[_Move] = []

    def send(self, command: Command, people: People, at: datetime) -> Refusal | None:
        command = _with_data(as_asked, command, self.process, self.request, people, at)
        if isinstance(command, Start) and len(self.process.starts) == 1:
            command = replace(command, state=None)  # The form would not have asked.
        self.request, events, refusal = step(self.process, self.request, command, people, at)
        self.moves += _moves(events)
        return refusal

    def wait(self, people: People, until: datetime, most_moves: int) -> None:
        """Deadline by deadline, so that a design that now goes round and round is stopped early."""
        while self.request and len(self.moves) <= most_moves and (wake_at := self.request.wake_at) and wake_at <= until:
            visits = (each.request.visit for each in Situation(self.process, self.request, people, wake_at).running())
            deadlines = (moment for visit in visits for moment in visit.deadlines.values() if moment >= wake_at)
            self.send(Wait(), people, min([*deadlines, until]))


def first_difference(
    own: Process, other: Process, history: Sequence[Sequence[Event]], people: People, now: datetime
) -> Difference | None:
    """`history` has each command's events apart from the next one's. Raises Unclear."""
    real = list(_moves([event for events in history for event in events]))
    people = replace(people, active=people.active | everyone_in(own, history), absences=())
    control, trial, agreed, happened = _Run(own), _Run(other), 0, 0
    for events in (*filter(None, history), ()):
        if any(isinstance(event, Migrated) for event in events):
            raise Unclear
        at, command = events[0].at if events else now, command_of(events)
        control.wait(people, at, len(real))
        trial.wait(people, at, len(control.moves))
        refusal, alike = None, trial.moves[agreed:] == control.moves[agreed:]
        happened += len(list(_moves(events))) if alike else 0
        if command and alike:
            people = _with_actor_in_place(control, people, command, events, at)
            command = as_sent(command, own, control.request, people, at)
            if control.send(command, people, at):
                raise Unclear
            refusal = trial.send(command, people, at)
        reproduced = control.moves[agreed:] == real[agreed : len(control.moves)]
        if not reproduced or len(control.moves) < happened:
            raise Unclear
        if refusal or trial.moves[agreed:] != control.moves[agreed:]:
            return _difference(
                control, trial, at, refusal, track_of(command.outcome) if isinstance(command, Decide) else TOP
            )
        agreed = len(control.moves)
    return None


def command_of(events: Sequence[Event]) -> Command | None:
    edit = next((event for event in events if isinstance(event, Edited) and event.actor), None)
    for event in events:
        match event:
            case Started():
                state = next(entered.state for entered in events if isinstance(entered, Entered))
                return Start(event.actor, event.title, event.data, state, reference=event.reference, keeps_title=True)
            case Voted() | Stayed():
                path = event.next if isinstance(event, Voted) else None
                data = edit.changes if edit else None
                return Decide(event.actor, path_in(event.track, event.outcome), path, event.qualifier, event.note, data)
            case HandedOver():
                is_in_several = sum(isinstance(each, HandedOver) for each in events) > 1
                return HandOver(
                    event.actor, event.seat, event.to, event.note, track=None if is_in_several else event.track
                )
            case Moved():
                return Move(event.actor, event.state, event.note)
            case StakeholdersChanged(actor=str(actor)):
                return (AddStakeholders if event.added else RemoveStakeholders)(actor, (*event.added, *event.removed))
    return Edit(edit.actor, edit.changes) if edit and edit.actor else None


def as_sent(command: Command, process: Process, request: Request | None, people: People, at: datetime) -> Command:
    """History holds the data that came of a command, with what the step added to it."""
    return _with_data(as_given, command, process, request, people, at)


def _with_data(
    change: Callable[[Situation, Changes], Changes],
    command: Command,
    process: Process,
    request: Request | None,
    people: People,
    at: datetime,
) -> Command:
    if not isinstance(command, Start | Decide | Edit) or command.data is None:
        return command
    situation = Situation(process, request, people, at) if request else before_start(process, command.actor, people, at)
    return replace(command, data=change(situation, command.data))


def _with_actor_in_place(run: _Run, people: People, command: Command, events: Sequence[Event], at: datetime) -> People:
    """Today's people, with whoever acted put back where their own version shows that they must have been."""
    if isinstance(command, Start):
        allowed = may_start(run.process, command.actor, people)
        return people if allowed else _placed(people, run.process.started_by, command.actor, "")
    if isinstance(command, HandOver | Move | AddStakeholders | RemoveStakeholders):
        return replace(people, admins=people.admins | {command.actor})
    assert run.request is not None and not isinstance(command, Wait)
    seat = next((event.seat for event in events if isinstance(event, Voted | Stayed)), command.actor)
    if seat != command.actor:
        people = replace(people, absences=(*people.absences, Absence(seat, command.actor, at, at + _INSTANT)))
    visits = Situation(run.process, run.request, people, at).running()
    if isinstance(command, Edit):
        visits = [visit for visit in visits if not visit.state.edit.isdisjoint(command.data)] or visits
    outcomes = [
        (visit, outcome)
        for visit in visits
        for outcome in live_outcomes(visit).values()
        if (outcome.name == command.outcome if isinstance(command, Decide) else outcome.awaited)
    ]
    if not outcomes or any(is_eligible(visit, seat, outcome) for visit, outcome in outcomes):
        return people
    visit, outcome = outcomes[0]
    short = Tally.of(visit.request.visit, outcome.key, pools_of(visit, outcome)).pools_with_room()
    targets = [target for pool in short for target in pool.action.by]
    return _placed(people, targets, seat, run.request.requester)


def _placed(people: People, targets: Sequence[Target], name: str, requester: str) -> People:
    for target in targets:
        if changes := target.changes_to_name(name, people, requester):
            return replace(people, **changes)
    return people


def everyone_in(process: Process, history: Sequence[Sequence[Event]]) -> set[str]:
    """Those who acted or were named, and so were active then."""
    names: set[object] = set()
    for event in (event for events in history for event in events):
        names.update(getattr(event, name, None) for name in ("actor", "seat"))
        if isinstance(event, Started | Edited):
            data = event.data if isinstance(event, Started) else event.changes
            names.update(*(field.users_in(data.get(key)) for key, field in process.fields.items()))
        elif isinstance(event, HandedOver | StakeholdersChanged):
            names.update(event.added if isinstance(event, StakeholdersChanged) else [event.to])
    return {name for name in names if isinstance(name, str)}


def _difference(control: _Run, trial: _Run, at: datetime, refusal: Refusal | None, track: str) -> Difference:
    """`track` is the level of the last command."""
    pairs = zip_longest(control.moves, trial.moves)
    parting = next((index for index, (was, would) in enumerate(pairs) if was != would), len(control.moves))
    moved = [move.state for run in (control, trial) for move in run.moves[parting : parting + 1]]
    level = track_of(moved[0]) if moved else track
    # A track that is just starting has no earlier state, so then they part in the level round it.
    earlier = [move.state for move in control.moves[:parting] if is_within(level, track_of(move.state))]
    state = earlier[-1] if earlier else ""
    would = refusal and sentences(say("Now it would be refused."), refusal.message)
    return Difference(at, state, _words(control, parting, state)[0], would or _words(trial, parting, state)[1])


def _words(run: _Run, parting: int, state: str) -> tuple[str, str]:
    """What the run did at the parting: as what happened, and as what would."""
    if parting == len(run.moves):
        label = full_path_words(run.process, state)
        return say("It stayed in %(state)s.", state=label), say("Now it would stay in %(state)s.", state=label)
    first, *later = run.moves[parting : parting + 2]
    last = later[0] if later and first.outcome and not first.status else first
    to, status = full_path_words(run.process, last.state), status_words(last.status or "open")
    to = to if last.status == "open" else say("%(state)s (%(status)s)", state=to, status=status)
    if not first.outcome:
        return say("It went to %(state)s.", state=to), say("Now it would go to %(state)s.", state=to)
    by = {"outcome": outcome_label(run.process, first.state, first.outcome), "state": to, "status": status}
    if first.status and (track := track_of(first.state)):
        by["track"] = track_label(run.process, track)
        was = say("%(track)s closed as %(status)s by %(outcome)s.", **by)
        return was, say("Now %(track)s would close as %(status)s by %(outcome)s.", **by)
    if first.status:
        was = say("It closed as %(status)s by %(outcome)s.", **by)
        return was, say("Now it would close as %(status)s by %(outcome)s.", **by)
    return say("It went to %(state)s by %(outcome)s.", **by), say("Now it would go to %(state)s by %(outcome)s.", **by)
