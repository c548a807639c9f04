"""Figures as the Insights page shows them, each with the address of its requests."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from flask import url_for

from engine.definition.compiled import Process
from engine.definition.spec.places import Place
from engine.insights.facts import Move
from engine.insights.figures import FEWEST_TO_COMPARE, Figures, StateFigures
from engine.insights.overlay import arrow_key, overlay_of
from engine.messages import joined, say, worded
from engine.store.requests.selection import Selection
from studio.insights.selection import as_arguments, selection_words
from studio.insights.trend import Trend, trend_of


class Board:
    """With no selection the figures are simulated, and lead nowhere."""

    def __init__(self, process: Process, figures: Figures, selection: Selection | None, sees_all: bool = True) -> None:
        self.process, self.figures, self.selection, self.sees_all = process, figures, selection, sees_all
        self.simulated = selection is None
        self.overlay = overlay_of(process, figures, self._what_is_counted(), self.simulated)

    def _what_is_counted(self) -> str:
        if self.selection is None:
            return say("Simulated requests")
        versions = "" if self.selection.version else say("All versions")
        whose = "" if self.sees_all else say("Only the requests that one person may see")
        return joined(" · ", (versions, selection_words(self.selection, self.process), whose))

    @property
    def notes(self) -> dict[str, str]:
        return {key: worded(note) for key, note in self.overlay.notes.items()}

    @cached_property
    def timed(self) -> list[tuple[str, StateFigures]]:
        """Slowest first, and those with too few stays to compare last."""
        timed = [(key, state) for key, state in sorted(self.figures.states.items()) if state.times]
        return sorted(timed, key=lambda item: (item[1].stays >= FEWEST_TO_COMPARE, item[1].times), reverse=True)

    @cached_property
    def waiting(self) -> list[tuple[str, StateFigures]]:
        """Fullest first."""
        waiting = [(key, state) for key, state in self.figures.states.items() if state.open]
        return sorted(waiting, key=lambda item: (-item[1].open, item[0]))

    @cached_property
    def trend(self) -> Trend:
        return trend_of(self.figures.started, self.process.calendar.zone)

    def url(self, state: str | None = None, status: str | None = None, overdue: int | None = None, **more: Any) -> str:
        if self.selection is None:
            return ""
        filters: dict[str, Any] = {"process": self.process.key, "state": state, "status": status, "overdue": overdue}
        return url_for("requests.inbox", **filters, **as_arguments(replace(self.selection, **more)))

    def move_url(self, move: Move) -> str:
        return self.url(left=move.state, by=move.outcome, option=move.option, to=move.next_state)

    def urls_by_place(self) -> dict[str, str]:
        """Where a click on the diagram leads: to the requests in a state, or to those that took an outcome."""
        if self.simulated:
            return {}
        urls = {key: self.url(state=key) for key, state in self.figures.states.items() if state.open or state.closed}
        for move, _ in self.figures.traffic:
            if key := arrow_key(self.process, move):
                place = key.partition(">")[0]
                urls[place] = self.url(
                    left=move.state if Place.read(place).section == "state" else None, by=move.outcome
                )
        return urls
