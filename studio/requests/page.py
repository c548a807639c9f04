"""One request as one person sees it."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

from flask import render_template, url_for

from engine.definition.words.parts import state_label
from engine.messages import say
from engine.operations.requests.opening import open_request
from engine.run.history.events import Effect, Entered, Moved, Voted
from engine.run.history.past import LateChange, late_changes
from engine.store.requests.attachments import read_reference
from studio.context import actor, site
from studio.deciding.forms import DecisionForm
from studio.deciding.standing import Standing, path_marks, value_words
from studio.deciding.timeline import Line, Narrator
from studio.inputs.picker import Offer
from studio.requests.forms import HandOverForm, MoveForm, NoteForm, StakeholdersForm
from studio.requests.sending import Typed, fingerprint, surroundings

EVENTS_A_PAGE = 60
CHANGES_SHOWN = 8
VISITS_SHOWN = 8
SEATS_LISTED = 200
VALUE_SHOWN = 120

SideForm = NoteForm | StakeholdersForm | HandOverForm | MoveForm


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

    def field_labels(self) -> dict[str, str]:
        """The value of a field that a later version removed stays, under its last name."""
        return {key: field.label for process in self._versions.values() for key, field in process.fields.items()}

    def late_changes(self) -> dict[str, str]:
        """By field, a remark on each value that is not the one that was approved."""

        def remark(key: str, late: LateChange) -> str:
            parts = {"who": self.people.display(late.approval.actor), "outcome": late.outcome.label}
            is_mine = late.approval.actor == self.me
            if late.was is None:
                mine = say("Added after you chose %(outcome)s.", **parts)
                return mine if is_mine else say("Added after %(who)s chose %(outcome)s.", **parts)
            was = value_words(self.process, self.people, key, late.was)
            parts["was"] = was if len(was) <= VALUE_SHOWN else f"{was[:VALUE_SHOWN]}…"
            mine = say("Changed after you chose %(outcome)s. It was “%(was)s” then.", **parts)
            return mine if is_mine else say("Changed after %(who)s chose %(outcome)s. It was “%(was)s” then.", **parts)

        return {key: remark(key, late) for key, late in sorted(late_changes(self._past, self.request.data).items())}

    @cached_property
    def _untouched(self) -> DecisionForm:
        return self._decision_form(None)

    @cached_property
    def decision(self) -> DecisionForm:
        if self.typed and self.sent == "decide":
            return self._decision_form(self.typed.over(self._untouched.inputs))
        return self._untouched

    def _decision_form(self, formdata: Any) -> DecisionForm:
        named = (
            name for key, field in self.process.fields.items() for name in field.people_in(self.request.data.get(key))
        )
        return DecisionForm.of(self.view, surroundings(self._offers(named)), formdata=formdata)

    def fingerprints(self) -> list[str]:
        return [fingerprint(each.name, each.texts) for each in self._untouched.inputs]

    def unplaced(self) -> list[tuple[str, str]]:
        """What was typed into a decision that has no input now."""
        if not self.typed or self.sent != "decide":
            return []
        form = self.decision
        shown = {each.name for each in form.inputs} | ({"note"} if form.can_act else set())
        shown.update(extra.name for choice in form.choices for extra in form.extras(choice))
        return self.typed.without_place(shown, self.process)

    @cached_property
    def forms(self) -> dict[str, SideForm]:
        def filled(name: str) -> dict[str, Any]:
            return {"formdata": self.typed.values if self.typed and self.sent == name else None}

        stakeholders, hand_over = StakeholdersForm(**filled("stakeholders")), HandOverForm(**filled("hand_over"))
        move = MoveForm(**filled("move"))
        stakeholders.people.url = hand_over.to.url = url_for("people.search")
        stakeholders.people.offers = self._offers(stakeholders.people.data)
        hand_over.to.offers = self._offers(hand_over.to.data)
        if self.is_admin:
            seats = self.view.seat_holders()
            hand_over.seat.offers = self._offers(seats)[:SEATS_LISTED]
            hand_over.seat.url = hand_over.to.url if len(seats) > SEATS_LISTED else ""
        move.state.choices = {"": ""} | {
            key: each.label for key, each in self.process.states.items() if not each.disabled
        }
        return {"note": NoteForm(**filled("note")), "stakeholders": stakeholders, "hand_over": hand_over, "move": move}

    def _offers(self, people: Iterable[str]) -> list[Offer]:
        return sorted((Offer(name, self.people.display(name)) for name in set(people)), key=lambda offer: offer.label)

    def story(self, before: int | None = None, since: int = 0, most: int = EVENTS_A_PAGE) -> Story:
        """Only the events shown are put into words, so a long history costs little more than reading it."""
        end = min(before or len(self.history), len(self.history))
        start = min(max(since, end - most), end)
        has_sent = any(isinstance(event, Effect) for event in self.history[start:end])
        unsent = self.view.unsent() if has_sent else ()
        _, process, state, _ = self._past[min(start, len(self._past) - 1)]
        narrator = Narrator(process, self.people, self.me, unsent, self.request.title, self._versions)
        narrator.state = state
        return Story(list(narrator.lines(self.history[start:end]))[::-1], max(0, start - since))

    def why_here(self) -> Line | None:
        """The decision that sent the request to where it is, if it came with a note."""
        entered = max(number for number, event in enumerate(self.history) if isinstance(event, Entered))
        arrival = self.history[entered].at
        for number in range(entered - 1, -1, -1):
            if (event := self.history[number]).at != arrival:
                break
            if isinstance(event, Voted | Moved):
                return self.story(number + 1, most=1).lines[0] if event.note else None
        return None

    def path(self) -> list[str]:
        visits = [(then.process, then.event.state) for then in self._past if isinstance(then.event, Entered)]
        shown = [state_label(*visit) for visit in visits[-VISITS_SHOWN:-1]]
        return ["…"] * (len(visits) > VISITS_SHOWN) + [*shown, self.view.state.label]

    def html(self, before: int | None = None) -> str:
        marks = path_marks(self.process, self.history, self.request.state)
        return render_template("requests/page.html", page=self, story=self.story(before), marks=marks)


def file_url(reference: str) -> str:
    stored = read_reference(reference)
    return url_for("requests.file", key=stored.key if stored else "none")
