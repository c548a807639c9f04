"""The bad settings of numbering, titles, deadlines from a date, and reminders before a deadline."""

from datetime import date

from engine.definition.compiled import Process
from engine.definition.fields.base import Problems
from engine.definition.keys import REFERENCE, fold
from engine.definition.numbering import MAX_WIDTH
from engine.definition.spec.process import StateSpec
from engine.definition.spec.references import PLACEHOLDER
from engine.definition.time.due_dates import DueDateSpec, is_whole_days
from engine.definition.time.durations import read_duration
from engine.messages import say

_BLANK_AT_THE_START = ("title", "outcome", "qualifier", "note")


def naming_problems(process: Process, place: str) -> Problems:
    if numbering := process.numbering:
        for stray in numbering.strays:
            problem = say(
                "The numbering of %(place)s holds %(part)s, which it cannot fill in.", place=place, part=stray
            )
            yield problem, say("Use {year}, {month} and {number:4}, with a width of up to %(most)s.", most=MAX_WIDTH)
        if "number" not in numbering.names:
            yield say("The numbering of %(place)s has no number.", place=place), say("Add {number:4} to it.")
        if "month" in numbering.names and "year" not in numbering.names:
            problem = say("The numbering of %(place)s would give the same references again each year.", place=place)
            yield problem, say("Add {year} to it.")
    for match in PLACEHOLDER.finditer(process.spec.title):
        if fold(match[1]) in _BLANK_AT_THE_START:
            problem = say(
                "The title of %(place)s holds %(part)s, which is blank at the start.", place=place, part=match[0]
            )
            yield problem, say("Take it out of the title.")
    yield from reference_problems(process, place, process.spec.title)


def reference_problems(process: Process, place: str, *texts: str) -> Problems:
    is_used = any(fold(name) == REFERENCE for text in texts for name in PLACEHOLDER.findall(text))
    if is_used and not process.numbering and not process.fields.spelling(REFERENCE):
        problem = say("%(place)s uses {reference}, but requests are not numbered.", place=place)
        yield problem, say("Give the process a numbering, or take that out.")


def timing_problems(process: Process, state: StateSpec, place: str) -> Problems:
    if isinstance(due := state.due_in, DueDateSpec):
        if (field := process.fields.find(due.field)) and field.holds is not date:
            problem = say("%(place)s is due by %(field)s, which is not a date field.", place=place, field=field.label)
            yield problem, say("Choose a date field.")
        if due.before and due.after:
            yield say("%(place)s is due both before and after a date.", place=place), say("Keep one of the two.")
        if not all(is_whole_days(read_duration(span)) for span in (due.before, due.after) if span):
            problem = say("%(place)s counts from a date in something other than whole days.", place=place)
            yield problem, say("Give a whole number of days or working days.")
    for reminder in (each for each in state.reminders if each.before_due):
        if reminder.after:
            problem = say("%(place)s has a reminder that is timed both from arrival and by the due date.", place=place)
            yield problem, say("Keep one of the two.")
        if reminder.every:
            problem = say("%(place)s repeats a reminder before the due date, but such a one runs once.", place=place)
            yield problem, say("Clear the repeat, and add a reminder for each time.")
