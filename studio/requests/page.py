"""One request as one person sees it."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

from flask import render_template, url_for

from engine.definition.fields import FieldValue, field_holding
from engine.definition.paths import TOP, is_within
from engine.definition.words.parts import full_path_words
from engine.messages import say
from engine.operations.requests.opening import open_request
from engine.operations.requests.starting import startable_processes
from engine.run.handlers.staleness import has_moved_on
from engine.run.history.events import Entered, Moved, Taken, Voted
from engine.run.history.past import LateChange, late_changes
from engine.store.requests.attachments import read_reference
from studio.context import actor, site
from studio.deciding.forms import DecisionForm
from studio.deciding.standing import Standing, path_marks, value_words
from studio.deciding.timeline import Line, Narrator
from studio.deciding.tracks import TrackRow, track_rows
from studio.inputs.picker import Offer
from studio.requests.forms import SIDE_FORMS
from studio.requests.sending import Typed, fingerprint, surroundings
from studio.requests.steps import Step, steps_ahead, steps_so_far, title_remark

EVENTS_A_PAGE = 60
CHANGES_SHOWN = 8
SEATS_LISTED = 200
VALUE_SHOWN = 120


class Story(NamedTuple):
    """Lines of history, newest first, and how many events came before them."""

    lines: list[Line]
    earlier: int


class RequestPage:
    """Only the form named by `sent` is filled from `typed`."""

    def __init__(self, request_id: int, sent: str = "", typed: Typed | None = None) -> None:
        self.view = view = open_request(site(), actor(), request_id)
        self.history, self.request, self.process = view.history, view.request, view.process
        self.people, self.me = view.people, view.reader
        self.sent, self.typed = sent, typed
        self.is_admin = self.me in self.people.admins
        self.changes: Story | None = None  # set when the form that was sent is stale
        self.standing, self._versions, self._past = Standing(view), view.versions(), view.past()

    @property
    def may_copy(self) -> bool:
        return any(each.key == self.process.key for each in startable_processes(site(), actor()))

    @cached_property
    def title_remark(self) -> str:
        return title_remark(self.view, self._past)

    def field_labels(self) -> dict[str, str]:
        """The value of a field that a later version removed stays, under its last name."""
        return {key: field.label for process in self._versions.values() for key, field in process.fields.items()}

    def late_changes(self, of_reader: bool = True) -> dict[str, tuple[str, FieldValue | None]]:
        """By field, a remark on each value that is not the approved one, and that one. Paper has no "you"."""

        def remark(key: str, late: LateChange) -> str:
            parts = {"who": self.people.display(late.approval.actor), "outcome": late.outcome.label}
            is_mine = of_reader and late.approval.actor == self.me
            if late.was is None:
                mine = say("Added after you chose %(outcome)s.", **parts)
                return mine if is_mine else say("Added after %(who)s chose %(outcome)s.", **parts)
            if field_holding(late.was).holds_rows and key in self.request.data:
                mine = say("The marked rows changed after you chose %(outcome)s.", **parts)
                return mine if is_mine else say("The marked rows changed after %(who)s chose %(outcome)s.", **parts)
            was = value_words(self.process, self.people, key, late.was)
            parts["was"] = was if len(was) <= VALUE_SHOWN else f"{was[:VALUE_SHOWN]}…"
            mine = say("Changed after you chose %(outcome)s. It was “%(was)s” then.", **parts)
            return mine if is_mine else say("Changed after %(who)s chose %(outcome)s. It was “%(was)s” then.", **parts)

        found = sorted(late_changes(self._past, self.request.data).items())
        return {key: (remark(key, late), late.was) for key, late in found}

    @cached_property
    def _untouched(self) -> DecisionForm:
        return self._decision_form(None)

    @cached_property
    def decision(self) -> DecisionForm:
        if self.typed and self.sent == "decide":
            return self._decision_form(self.typed.over(self._untouched.inputs))
        return self._untouched

    def _decision_form(self, formdata: Any) -> DecisionForm:
        data = self.request.data
        named = (name for key, field in self.process.fields.items() for name in field.users_in(data.get(key)))
        live_url = url_for("requests.live", request_id=self.view.id)
        return DecisionForm.of(self.view, surroundings(live_url, self._offers(named)), formdata=formdata)

    def unplaced(self) -> list[tuple[str, str]]:
        """What was typed into a decision that has no input now."""
        if not self.typed or self.sent != "decide":
            return []
        form = self.decision
        shown = {each.name for each in form.inputs} | ({"note"} if form.can_act else set())
        shown.update(extra.name for choice in form.choices for extra in form.extras(choice))
        return self.typed.without_place(shown, self.process)

    @cached_property
    def forms(self) -> dict[str, Any]:
        typed = {self.sent: self.typed.values} if self.typed else {}
        forms = {name: kind(formdata=typed.get(name)) for name, kind in SIDE_FORMS.items()}
        search, seat = url_for("people.search"), forms["hand_over"].seat
        for picker in (forms["stakeholders"].people, forms["hand_over"].to):
            picker.url, picker.offers = search, self._offers(picker.data)
        seats = self._offers(self.view.seat_holders()) if self.is_admin else []
        seat.url, seat.offers = search if len(seats) > SEATS_LISTED else "", seats[:SEATS_LISTED]
        process, levels = self.process, {TOP, *(row.path for row in self.tracks)}
        states = (key for key, state in process.states.items() if state.track in levels and not state.disabled)
        forms["move"].state.choices = {"": "", **{key: full_path_words(process, key) for key in states}}
        forms["hand_over"].visit.choices = {}
        if self.tracks:
            running = {each.request.state: each.full_label for each in self.standing.by_level.values()}
            forms["hand_over"].visit.choices = {"": say("Wherever they have a seat"), **running}
            forms["move"].state.description = say(
                "A state in a track moves that track alone. Any other stops every track. Votes there are dropped."
            )
        return forms

    def _offers(self, people: Iterable[str]) -> list[Offer]:
        return sorted((Offer(name, self.people.display(name)) for name in set(people)), key=lambda offer: offer.label)

    def story(self, before: int | None = None, since: int = 0, most: int = EVENTS_A_PAGE) -> Story:
        """Only the events shown are put into words, so a long history costs little more than reading it."""
        end = min(before or len(self.history), len(self.history))
        start = min(max(since, end - most), end)
        narrator = Narrator(self._past[min(start, len(self._past) - 1)].process, self.people, self.view)
        narrator.pass_over(self.history[:start])
        return Story(list(narrator.lines(self.history[start:end]))[::-1], max(0, start - since))

    def why_here(self) -> list[Line]:
        """The decisions that sent the request and its tracks to where they are, if they came with a note."""
        causes: dict[str, int] = {}
        number, decision = 0, None
        for place, event in enumerate(self.history, 1):
            if isinstance(event, Voted | Moved):
                number, decision = place, event
            elif isinstance(event, Entered) or (isinstance(event, Taken) and event.ends and self.process.tracks):
                is_cause = decision and decision.at == event.at and is_within(decision.track, event.track)
                causes[event.track] = number if is_cause and decision and decision.note else 0
        numbers = {causes.get(level, 0) for level in self.standing.by_level} - {0}
        return [self.story(each, most=1).lines[0] for each in sorted(numbers)]

    def steps_so_far(self) -> list[Step]:
        return steps_so_far(self.view, self._past)

    def steps_ahead(self, level: str = TOP) -> list[Step]:
        return steps_ahead(self.standing.by_level[level].view)

    @cached_property
    def tracks(self) -> list[TrackRow]:
        return track_rows(self.standing, self.history)

    def has_moved_on(self, revision: int, levels: Iterable[str]) -> bool:
        return revision != self.request.revision and has_moved_on(self.request, levels, revision)

    @property
    def would_overwrite(self) -> bool:
        """Whether a field that was typed into has been given another value meanwhile, as another track may do."""
        return bool(self.typed and self.request.levels and any(map(self.typed.clashes_with, self._untouched.inputs)))

    def html(self, before: int | None = None) -> str:
        marks = path_marks(self.process, self.history, self.request.state)
        drawn = [fingerprint(each.name, each.texts) for each in self._untouched.inputs]
        return render_template("requests/page.html", page=self, story=self.story(before), marks=marks, drawn=drawn)


def file_url(reference: str) -> str:
    stored = read_reference(reference)
    return url_for("requests.file", key=stored.key if stored else "none")
