"""The page that sets a log against a design."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from flask import render_template, request
from flask.typing import ResponseReturnValue

from engine.definition.compiled import Process
from engine.diagram.overlay import Overlay
from engine.logs import words
from engine.logs.adding import obstacle_to
from engine.logs.fit import Deviation, Fit
from engine.logs.log import EventLog
from engine.logs.matching import IGNORED, UNKNOWN, Corrections, place_labels
from engine.logs.picture import with_deviations
from engine.messages import list_of, say
from engine.operations.designs.processes import Opened, list_processes, open_process
from engine.operations.logs.fitting import add_to_draft, fit_to
from studio.capacity import long_work
from studio.context import actor, go_to, number_argument, site
from studio.logs.opening import LogPage, with_prefix
from studio.pictures.switches import view_asked
from studio.pictures.views import diagram_markup

MOST_DRAWN = 5
MOST_LISTED = 50
_MATCH = "match:"


@dataclass
class Comparison:
    page: LogPage
    log: EventLog
    opened: Opened

    @classmethod
    def asked(cls, page: LogPage, log: EventLog) -> "Comparison":
        return cls(page, log, open_process(site(), actor(), page.process, number_argument("version")))

    @cached_property
    def labels(self) -> dict[str, str]:
        return place_labels(self.opened.design.process)

    @cached_property
    def corrections(self) -> Corrections:
        """Activities go by their numbers, which keeps the address short. What the design no longer has is dropped."""
        given = with_prefix(_MATCH)
        if number := request.args.get("activity"):
            given[number] = request.args.get("place", "")
        names = {str(number): name for number, name in enumerate(self.log.activities)}
        places = {*self.labels, IGNORED, UNKNOWN}
        matches = {names[number]: place for number, place in given.items() if number in names and place in places}
        states = self.opened.design.process.states
        return Corrections(matches, tuple(key for key in request.args.getlist("unlogged") if key in states))

    @property
    def arguments(self) -> dict[str, Any]:
        numbers = {name: number for number, name in enumerate(self.log.activities)}
        matches = {f"{_MATCH}{numbers[name]}": place for name, place in self.corrections.matches.items()}
        return {**matches, "version": self.opened.version, "unlogged": list(self.corrections.unlogged)}

    def url(self, endpoint: str = "fit", **values: Any) -> str:
        return self.page.url(endpoint, **self.arguments, **values)

    @cached_property
    def fit(self) -> Fit:
        return fit_to(self.opened.design, self.log, self.corrections)

    @cached_property
    def chosen(self) -> Deviation | None:
        return next((each for each in self.fit.deviations if each.id == request.args.get("show")), None)

    @cached_property
    def picture(self) -> tuple[Process, Overlay]:
        drawn = [self.chosen] if self.chosen else self.fit.deviations[:MOST_DRAWN]
        return with_deviations(self.opened.design, drawn, self.log.activities)

    def match_words(self, activity: str) -> str:
        if activity not in self.fit.matches:
            return say("Left out")
        return list_of(sorted(self.labels[place] for place in self.fit.matches[activity]), "or", most=3)

    @property
    def unmatched_states(self) -> dict[str, str]:
        """Those where someone decides, and which no activity names."""
        matched = {place.partition(".")[0] for places in self.fit.matches.values() for place in places}
        states = (state for state in self.opened.design.process.states.values() if state.key in self.labels)
        decided = (s for s in states if any(each.awaited and each.actions for each in s.while_open.values()))
        return {state.key: self.labels[state.key] for state in decided if state.key not in matched}


@long_work
def fit(log: str) -> str:
    page = LogPage(log)
    digest = page.digest()
    return render_template(
        "logs/fit.html",
        log_page=page,
        digest=digest,
        processes=list_processes(site(), actor()),
        comparison=Comparison.asked(page, digest.log) if page.process else None,
        log_words=words,
        obstacle_to=obstacle_to,
        other_matches={"": say("By its name"), IGNORED: say("Left out"), UNKNOWN: say("Not in the design")},
        most_listed=MOST_LISTED,
        most_drawn=MOST_DRAWN,
    )


@long_work
def fit_diagram(log: str) -> str:
    page = LogPage(log)
    process, overlay = Comparison.asked(page, page.digest().log).picture
    return diagram_markup(process, view_asked(), Overlay(notes=overlay.notes))  # The page paints the marks.


@long_work
def add(log: str) -> ResponseReturnValue:
    page = LogPage(log)
    comparison = Comparison.asked(page, page.upload.digest().log)
    deviation, seen = request.form.get("deviation", ""), request.form.get("seen")
    add_to_draft(site(), actor(), page.process, comparison.log, comparison.corrections, deviation, seen)
    return go_to(comparison.url(), say("Added it to the draft, where you can undo it."))
