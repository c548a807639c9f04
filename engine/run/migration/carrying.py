"""Carrying an open request over to another version of its process."""

import dataclasses
from collections.abc import Mapping
from datetime import datetime

from msgspec.structs import replace

from engine.definition.compiled import Process, Reminder, State
from engine.definition.fields import all_carried_over
from engine.definition.keys import PREVIOUS
from engine.messages import say
from engine.run.form.working_out import worked_out
from engine.run.history.events import DueMoved, DueSet, Entered, Event, Migrated, Moved, Taken
from engine.run.line_progress import AFRESH, LineProgress
from engine.run.moving.clock import settle
from engine.run.moving.deadlines import new_visit, with_reminders_before_due
from engine.run.moving.moves import enter
from engine.run.refusal import Refusal
from engine.run.request import NOBODY, Data, Request
from engine.run.situation import Situation
from engine.run.view.hiding import data_without
from engine.run.working_copy import WorkingCopy


@dataclasses.dataclass(frozen=True, slots=True)
class Migration:
    """`states` says where the requests in removed states go, and `previous` where those sent from them return."""

    actor: str
    target: Process
    to_version: int
    states: Mapping[str, str]
    keep_votes: bool
    note: str = ""
    previous: Mapping[str, str] = dataclasses.field(default_factory=dict)

    def counterpart(self, key: str) -> State | None:
        return enabled_state(self.target, self.states.get(key, key))


def enabled_state(process: Process, key: str) -> State | None:
    state = process.states.find(key)
    return None if state is None or state.disabled else state


def migrate(before: Situation, version: int, history: list[Event], plan: Migration) -> tuple[Request, list[Event]]:
    """Take what is due on the old version first. Raises a Refusal if the request cannot be carried over.

    In a state that both versions have, the visit goes on, and new timers count from its start. A mapped state begins
    a new visit, and runs no `on_enter`.
    """
    old, work = before.request, WorkingCopy(plan.target, before.request, before.people, before.now)
    request, state = work.request, plan.counterpart(old.state)
    if state is None:
        raise Refusal("bad_choice", say("The new version has no enabled state %(state)s.", state=old.state))
    started_on = plan.target.calendar.day_of(history[0].at)
    request.started_on = started_on if plan.target.form.reads_start else None
    # No field would guard the value of a restricted one that is gone, so only the history keeps it.
    unguarded = frozenset(key for key in before.process.restricted if not plan.target.fields.find(key))
    request.data = data_without(unguarded, old.data)
    request.data = _converted(work)
    request.lines = _lines_carried(old, plan)
    cast = old.visit.votes if plan.keep_votes and state.status_on_arrival == "open" else {}
    kept = old.visit.with_only_votes(
        {seat: key for seat, vote in cast.items() if (key := state.while_open.spelling(vote))}
    )
    work.clear_votes()
    voided = len(old.visit.votes) - len(kept.votes)
    versions = version, plan.to_version
    work.events.append(
        Migrated(work.now, plan.actor, *versions, plan.states, request.data, voided, plan.note, plan.previous)
    )
    stays = state.key == old.state and state.status_on_arrival == "open"
    if stays and state.line:
        request.lines = {state.key: AFRESH, **request.lines}
    # Nobody inherits another's deadline.
    if stays and not (before.turn() and work.turn() - before.turn()):
        began = next(event.at for event in reversed(history) if isinstance(event, Entered))
        _go_on_with_visit(work, before, began)
    else:
        work.events.append(Moved(work.now, plan.actor, state.key, plan.note))
        enter(work, state, None, resumes=stays)
    work.change_visit(votes=kept.votes, stand_ins=kept.stand_ins)
    request.revision = old.revision + 1
    request.migrated_by |= {plan.actor}
    _recall_earlier_visits(work, [*history, *work.events])
    settle(work, work.now)
    return request, work.events


def _lines_carried(old: Request, plan: Migration) -> dict[str, LineProgress]:
    """A line goes on where both versions have it. One that takes the place of a removed line is signed again."""
    lines: dict[str, LineProgress] = {}
    for key, progress in old.lines.items():
        if (state := plan.counterpart(key)) and state.line:
            kept = progress if state.key == key else lines.get(state.key, AFRESH)
            deciders = progress.deciders | lines.get(state.key, AFRESH).deciders
            lines[state.key] = replace(kept, deciders=deciders)
    return lines


def _converted(work: WorkingCopy) -> Data:
    """By the new version's types and calculations. The value of a field that is gone stays with the request."""
    try:
        data = all_carried_over(work.request.data, work.process.fields)
    except ValueError as error:
        label = str(error)
        refusal = Refusal(
            "invalid_value", say("Its %(field)s does not fit that field in the new version.", field=label)
        )
        refusal.reads = tuple(key for key, field in work.process.fields.items() if field.label == label)
        raise refusal from None
    return worked_out(work, data)


def _go_on_with_visit(work: WorkingCopy, before: Situation, began: datetime) -> None:
    state, afresh = work.state, new_visit(work, work.state, began)
    is_dated = state.due_date or before.state.due_date
    due = afresh.due if is_dated or state.due_in or before.state.due_in else before.request.due  # Or the mover's.
    if due and due != before.request.due:
        work.events.append(DueSet(work.now, due))
    elif is_dated and due != before.request.due:
        work.events.append(DueMoved(work.now, None))
    fired = [
        reminder
        for reminder, moment in zip(before.state.reminders, before.request.visit.reminders, strict=True)
        if reminder.after and (moment is None or moment > before.process.calendar.add(began, reminder.after))
    ]
    fired_here = _same_reminders(fired, [each for each in state.reminders if each.after]).values()
    reminders = tuple(
        _next_repeat(work, reminder, first) if reminder in fired_here else first
        for reminder, first in zip(state.reminders, afresh.reminders, strict=True)
    )
    ran = _reminded_for(before, state)
    work.change_visit(due=due, deadlines=afresh.deadlines, reminders=reminders, parked=NOBODY, reminded_for=ran)
    work.request.visit = with_reminders_before_due(work.process, state, work.request.visit, work.now)


def _reminded_for(before: Situation, state: State) -> tuple[tuple[int, datetime], ...]:
    """By the numbers that those reminders have now."""
    old, new = before.state.reminders, state.reminders
    same = _same_reminders([each for each in old if each.before_due], [each for each in new if each.before_due])
    ran = before.request.visit.reminded_for
    return tuple((new.index(same[old[number]]), due) for number, due in ran if old[number] in same)


def _same_reminders(old: list[Reminder], new: list[Reminder]) -> dict[Reminder, Reminder]:
    """Reminders have no keys, so each old one is known again by its time or by what it runs, and best by both."""

    def likeness(one: Reminder, other: Reminder) -> int:
        same_activities = [activity.key for activity in one.run] == [activity.key for activity in other.run]
        return 2 * same_activities + ((one.after, one.before_due) == (other.after, other.before_due))

    found: dict[Reminder, Reminder] = {}
    for was, now in sorted(((was, now) for was in old for now in new), key=lambda pair: -likeness(*pair)):
        if likeness(was, now) and was not in found and now not in found.values():
            found[was] = now
    return found


def _next_repeat(work: WorkingCopy, reminder: Reminder, first: datetime | None) -> datetime | None:
    if not reminder.every or not first:
        return None
    return first if first > work.now else work.process.calendar.next_repeat(first, reminder.every, work.now)


def earlier_visits(history: list[Event]) -> tuple[dict[str, frozenset[str]], dict[str, str]]:
    """By state: who last decided it, and from where the request was last sent to it."""
    deciders: dict[str, frozenset[str]] = {}
    sent_from: dict[str, str] = {}
    visit: Entered | None = None
    state, rested_in, migrating = "", "", False
    for event in history:
        if isinstance(event, Migrated):
            renamed = event.states
            state, rested_in = renamed.get(state, state), renamed.get(rested_in, rested_in)
            deciders = {renamed.get(key, key): people for key, people in deciders.items()}
            back = {**renamed, **event.previous}
            sent_from = {renamed.get(key, key): back.get(sender, sender) for key, sender in sent_from.items()}
        elif migrating and isinstance(event, Moved) and event.state == state:
            continue  # To the state's own counterpart, which is neither a decision nor being sent.
        elif isinstance(event, Taken | Moved):
            deciders[state] = event.deciders if isinstance(event, Taken) else NOBODY
            passed_through = event.actor is None and visit and event.at == visit.at
            rested_in = rested_in if passed_through else state
        elif isinstance(event, Entered):
            if not migrating and event.option != PREVIOUS and rested_in not in ("", event.state):
                sent_from[event.state] = rested_in
            visit, state = event, event.state
        migrating = isinstance(event, Migrated)
    return deciders, sent_from


def _recall_earlier_visits(work: WorkingCopy, history: list[Event]) -> None:
    """A request remembers only the deciders and senders that its version asks about, and the new one may ask more."""
    deciders, sent_from = earlier_visits(history)
    request, states = work.request, work.process.states
    request.rested_in = request.state
    deciders |= {key: progress.deciders for key, progress in request.lines.items()}
    request.deciders = {key: people for key, people in deciders.items() if key in work.process.remembers_deciders_of}
    request.sent_from = {
        key: sender
        for key, sender in sent_from.items()
        if key in states and states[key].uses_previous and sender in states and sender != key
    }
