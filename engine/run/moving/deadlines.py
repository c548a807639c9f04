"""A visit's due date, and the timers that go by it."""

from datetime import UTC, datetime

from msgspec.structs import replace

from engine.definition.compiled import Process, State
from engine.definition.time.due_dates import DueDate
from engine.run.history.events import DueMoved, DueSet, Edited
from engine.run.visit import Visit
from engine.run.working_copy import WorkingCopy


def new_visit(work: WorkingCopy, state: State, began: datetime) -> Visit:
    add = work.process.calendar.add
    due = add(began, state.due_in) if state.due_in else state.due_date and _by_date(work, state.due_date)
    deadlines = {
        key: moment
        for key, outcome in state.while_open.items()
        if outcome.after is not None
        and (moment := (due and max(due, began)) if isinstance(outcome.after, str) else add(began, outcome.after))
    }
    reminders = tuple([reminder.after and add(began, reminder.after) for reminder in state.reminders])
    visit = Visit(due if state.status_on_arrival == "open" else None, deadlines, reminders)
    return with_reminders_before_due(work.process, state, visit, began) if None in reminders else visit


def _by_date(work: WorkingCopy, rule: DueDate) -> datetime | None:
    if work.recorder:
        return work.recorder.due_by(rule)
    return rule.moment(work.process.calendar, work.request.data.get(rule.field))


def with_reminders_before_due(process: Process, state: State, visit: Visit, now: datetime) -> Visit:
    """Each runs once for a due date: at once if its time has passed, and never if the due date has."""
    for number, reminder in enumerate(state.reminders):
        if reminder.before_due:
            due = None if (number, visit.due) in visit.reminded_for else visit.due
            moment = process.calendar.subtract(due, reminder.before_due, now) if due and due >= now else None
            visit = visit.with_reminder(number, moment)
    return visit


def follow_the_date(work: WorkingCopy) -> None:
    """If this instant has changed the date that the state's deadline is counted from.

    A search keeps no due date. It asks each time whether that has passed.
    """
    request, state = work.request, work.state
    assert state.due_date
    edits = (event.changes for event in work.events if isinstance(event, Edited))
    if not work.recorder and not any(state.due_date.field in changes for changes in edits):
        return
    afresh, visit = new_visit(work, state, work.now), request.visit
    # In the state's order, which settles ties.
    deadlines = {
        key: moment
        for key, outcome in state.while_open.items()
        if (moment := (afresh if outcome.after == "due" else visit).deadlines.get(key))
    }
    request.visit = replace(visit, deadlines=deadlines)
    if request.status == "open" and afresh.due != visit.due and not work.recorder:
        work.events.append(DueMoved(work.now, afresh.due))
        _set_due(work, afresh.due)


def take_movers_due(work: WorkingCopy) -> bool:
    """Whether it applies, now that the mover's level has come to rest."""
    if work.movers_due is None:
        return False
    (track, due), request = work.movers_due, work.request
    work.focus(track)
    if request.status != "open" or request.due or work.state.due_date:
        return False
    moment = due.astimezone(UTC) if isinstance(due, datetime) else work.process.calendar.add(work.now, due)
    work.movers_due = None
    work.events.append(DueSet(work.now, moment))
    _set_due(work, moment)
    return True


def _set_due(work: WorkingCopy, due: datetime | None) -> None:
    work.request.visit = with_reminders_before_due(
        work.process, work.state, replace(work.request.visit, due=due), work.now
    )
