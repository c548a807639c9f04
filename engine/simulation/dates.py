"""The dates in a simulated request's data that decide something, and who gives new ones."""

from collections.abc import Iterable
from datetime import date

from engine.definition.compiled import Outcome, Process
from engine.definition.form.form import parts_of
from engine.definition.form.operands import Operand, Part
from engine.definition.time.due_dates import DueDate
from engine.scenarios.covering.parts import along_the_arrows, enabled_states

STARTED = "{started}"  # in place of a field's key


def due_rules(process: Process) -> list[DueDate]:
    return [state.due_date for state in enabled_states(process) if state.due_date]


def dates_behind(process: Process, keys: Iterable[str]) -> frozenset[str]:
    """The fields with the given dates that these fields are, or are worked out from."""
    fields, found = dict(parts_of(process.fields)), set[str]()
    parts = [Part(key) for key in keys]
    for part in parts:
        if (field := fields.get(part)) and field.computed:
            parts += (each for each in field.computed.reads if each not in parts)
            found.update([STARTED] if Operand("started") in field.computed.all_operands else ())
        elif field and field.holds is date:
            found.add(part.field)
    return frozenset(found)


def days_of_notice(process: Process, key: str) -> int | None:
    """The most by which a deadline comes before this field's date, on the calendar. None if none goes by it."""
    rules = [rule for rule in due_rules(process) if key in dates_behind(process, [rule.field])]
    spans = [rule.span for rule in rules if rule.is_before and rule.span and rule.field == key]
    week = len(process.spec.calendar.workdays)
    days = (int(span.amount) * 7 // week + 7 - week if span.is_working_time else int(span.amount) for span in spans)
    return max(days, default=0) if rules else None


def redating_outcomes(process: Process) -> set[Outcome]:
    """Those that stay or lead back, and whose decider may change a date that a deadline goes by."""
    dates, order = dates_behind(process, (rule.field for rule in due_rules(process))), along_the_arrows(process)
    return {
        outcome
        for state in enabled_states(process)
        for outcome in state.while_open.values()
        if not dates.isdisjoint(outcome.edit if outcome.stays else outcome.edit | state.edit)
        if outcome.stays
        or any(
            not each.passes and order.get(each.state or "", -1) <= order.get(state.key, -1) for each in outcome.options
        )
    }
