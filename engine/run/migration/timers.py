"""The due date, deadlines and reminders of a visit that goes on in another version."""

from datetime import datetime

from engine.definition.compiled import Reminder, State
from engine.run.history.events import DueMoved, DueSet
from engine.run.moving.deadlines import new_visit, with_reminders_before_due
from engine.run.request import NOBODY
from engine.run.situation import Situation
from engine.run.working_copy import WorkingCopy


def go_on_with_visit(work: WorkingCopy, before: Situation, began: datetime) -> None:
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
