"""Figures as the Insights page shows them, each with the address of its requests."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from datetime import date, timedelta
from functools import cached_property
from math import inf
from typing import Any, NamedTuple

from flask import url_for

from engine.definition.compiled import Process
from engine.definition.paths import track_of
from engine.definition.spec.places import Place
from engine.definition.spec.scenario import Status
from engine.insights.breakdowns import NOW_IN
from engine.insights.figures import FEWEST_TO_COMPARE, Figures
from engine.insights.overlay import arrow_key, overlay_of
from engine.insights.words import span_words
from engine.messages import joined, say, worded
from engine.store.requests.selection import Selection
from studio.insights.selection import as_arguments, selection_words

# For each unit of the trend, the most days that it serves, and enough days to reach the next one.
_UNITS = {"day": (45, 1), "week": (400, 7), "month": (2_000, 31), "year": (inf, 366)}
_TITLES = {
    "day": say("Started each day"),
    "week": say("Started each week"),
    "month": say("Started each month"),
    "year": say("Started each year"),
}


class Trend(NamedTuple):
    unit: str
    title: str
    columns: dict[date, Counter[Status]]


class Board:
    """With no selection the figures lead nowhere. They are then simulated, unless a `subject` says what they are."""

    def __init__(
        self, process: Process, figures: Figures, selection: Selection | None, sees_all: bool = True, subject: str = ""
    ) -> None:
        self.process, self.figures, self.selection, self.sees_all = process, figures, selection, sees_all
        self.simulated, self._subject = selection is None and not subject, subject
        overlay = overlay_of(process, figures, self._what_is_counted(), self.simulated)
        self.marks, self.notes = overlay.marks, {key: worded(note) for key, note in overlay.notes.items()}
        states = sorted(figures.states.items())
        self.waiting = sorted(((key, state) for key, state in states if state.open), key=lambda item: -item[1].open)
        # Slowest first, and those with too few stays to compare last.
        self.timed = [(key, state) for key, state in states if state.times]
        self.timed.sort(key=lambda item: (item[1].stays >= FEWEST_TO_COMPARE, item[1].times), reverse=True)

    def _what_is_counted(self) -> str:
        if self.selection is None:
            return self._subject or say("Simulated requests")
        versions = "" if self.selection.version else say("All versions")
        whose = "" if self.sees_all else say("Only the requests that one person may see")
        kind = say("Working time") if self.figures.working else ""
        return joined(" · ", (versions, selection_words(self.selection, self.process), kind, whose))

    @property
    def heading(self) -> str:
        return joined(" · ", (self.process.label, self._what_is_counted()))

    @cached_property
    def trend(self) -> Trend:
        unit, columns = trend_of(self.figures.started) if self.figures.started else ("day", {})
        return Trend(unit, _TITLES[unit], columns)

    def span(self, seconds: float) -> str:
        return span_words(seconds, self.figures.working)

    def url(self, state: str | None = None, status: str | None = None, overdue: int | None = None, **more: Any) -> str:
        if self.selection is None:
            return ""
        if state and track_of(state):  # The inbox knows a request's state at the top level only.
            state, more = None, more | {"under": NOW_IN, "heading": state}
        filters: dict[str, Any] = {"process": self.process.key, "state": state, "status": status, "overdue": overdue}
        return url_for("requests.inbox", **filters, **as_arguments(replace(self.selection, **more)))

    def urls_by_place(self) -> dict[str, str]:
        """Where a click on the diagram leads: to the requests in a state, or to those that took an outcome."""
        if self.selection is None:
            return {}
        urls = {key: self.url(state=key) for key, state in self.figures.states.items() if state.open or state.closed}
        for move, _ in self.figures.traffic:
            if key := arrow_key(self.process, move):
                place = key.partition(">")[0]
                left = move.state if Place.read(place).section == "state" else None
                urls[place] = self.url(left=left, by=move.outcome)
        return urls


def trend_of(started: Mapping[date, Counter[Status]]) -> tuple[str, dict[date, Counter[Status]]]:
    """The unit, and each column's counts by its first day. `started` has at least one day."""
    first, last = min(started), max(started)
    unit, stride = next((unit, stride) for unit, (most, stride) in _UNITS.items() if (last - first).days < most)
    columns, day = dict[date, Counter[Status]](), _beginning(first, unit)
    while day <= last:
        columns[day], day = Counter(), _beginning(day + timedelta(stride), unit)
    for day, counts in started.items():
        columns[_beginning(day, unit)].update(counts)
    return unit, columns


def _beginning(day: date, unit: str) -> date:
    if unit == "week":
        return day - timedelta(day.weekday())
    return day if unit == "day" else day.replace(day=1, month=day.month if unit == "month" else 1)
