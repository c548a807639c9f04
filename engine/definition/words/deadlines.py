"""Deadlines in words."""

from engine.definition.compiled import Process, State
from engine.definition.time.due_dates import DueDate
from engine.definition.words.parts import field_label
from engine.messages import say


def due_date_words(process: Process, rule: DueDate) -> str:
    """`by 3 working days before First day`"""
    date = field_label(process, rule.field)
    if rule.span is None:
        return say("by %(date)s", date=date)
    if rule.is_before:
        return say("by %(time)s before %(date)s", time=rule.span.in_words(), date=date)
    return say("by %(time)s after %(date)s", time=rule.span.in_words(), date=date)


def deadline_words(process: Process, state: State) -> str:
    """Empty if it has none."""
    if state.due_date:
        return due_date_words(process, state.due_date)
    return say("within %(time)s", time=state.due_in.in_words()) if state.due_in else ""
