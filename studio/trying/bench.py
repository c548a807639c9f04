"""The dry run as it stands, with the forms that move it on."""

from collections.abc import Iterator
from datetime import datetime
from itertools import chain
from typing import Any

from flask import Response, make_response, render_template, request
from pydantic import ValidationError

from engine.definition.keys import fold
from engine.definition.spec.faults import faults
from engine.definition.spec.scenario import REQUESTER, Step
from engine.definition.words.parts import track_label
from engine.messages import list_of, say
from engine.run.form.start_view import StartView
from engine.run.handlers.starting import may_start
from engine.run.history.events import Taken
from engine.run.moving.clock import next_wake
from engine.run.refusal import Refusal
from engine.run.seats.eligibility import is_eligible, waiting
from engine.run.view.request_view import RequestView
from engine.scenarios.playing.cast import groups_of, made_up_people
from engine.scenarios.playing.dry_run import ScriptError
from engine.scenarios.playing.recording import step_of, wait_of
from engine.scenarios.playing.rights import on_offer, running
from engine.scenarios.playing.runner import run_scenarios
from studio.context import htmx
from studio.deciding.forms import DecisionForm, StartForm
from studio.deciding.preview import among_test_people
from studio.deciding.standing import Standing, path_marks
from studio.deciding.timeline import Narrator
from studio.deciding.tracks import track_rows
from studio.editor.page.opening import ProcessPage
from studio.trying.forms import PeopleForm, WaitForm
from studio.trying.replay import Replay
from studio.trying.source import Source

MOMENTS_SHOWN = 60


class Bench:
    """Only the form that was sent, named by `does`, reads the request."""

    def __init__(self, here: ProcessPage, source: Source, until: int | None, does: str = "", acting: str = "") -> None:
        self.here, self.source, process = here, source, here.process
        people = made_up_people(process) if source.run.people is None else source.run.people
        self.replay = Replay(process, source.run.steps, people, until)
        self.run = run = self.replay.run
        self._waited_for = RequestView(run.situation).waiting.people if run.request else frozenset()
        self.person = self._acting(request.values.get("as", "") if does or request.method == "GET" else acting)
        self.standing = Standing(RequestView(run.situation, self.person), names_reader=True) if run.request else None
        self.refusal: Refusal | None = None

        def sent(name: str) -> dict[str, Any]:
            return {} if does == name else {"formdata": None}

        around = among_test_people(run, self.url("live", **{"as": self.person}))
        self.form: StartForm | DecisionForm
        if run.request:
            self.form = DecisionForm.of(RequestView(run.situation, self.person), around, **sent("act"))
        else:
            self.form = StartForm.of(StartView(process, self.person, run.people, run.now), around, **sent("act"))
        self.wait_form, self.people_form = WaitForm(**sent("wait")), PeopleForm(**sent("people"))
        self.people_form.offer(run)

    def url(self, view: str, **values: Any) -> str:
        """An address that is about this same run, as far as it has been played."""
        return self.here.url(f"trying.{view}", **self.source.address | {"step": len(self.replay.moments)} | values)

    def next_failing_test(self) -> str | None:
        results = self.here.verdict.results if self.here.verdict else run_scenarios(self.here.process)
        return next((result.name for result in results if not result.passed), None)

    def _acting(self, wanted: str) -> str:
        """Whoever was asked for, or else someone who can move things on."""
        cast = self.run.cast
        able: Iterator[str]
        if self.run.request is None:
            able = (name for name in cast if may_start(self.here.process, name, self.run.people))
        else:
            able = (name for name in cast if name in self._waited_for)
            offers = list(on_offer(self.run))
            able = chain(able, (n for n in cast if any(is_eligible(visit, n, outcome) for visit, outcome in offers)))
        return cast.spelling(wanted) or next(able, REQUESTER)

    def with_roles(self, name: str) -> str:
        people = self.run.people
        roles = groups_of(self.here.process, people, name)
        roles += [say("manager")] * (name != "manager" and people.managers.get(REQUESTER) == name)
        roles += [say("waited for")] * (name in self._waited_for)
        return say("%(name)s (%(roles)s)", name=name, roles=list_of(roles, "commas")) if roles else name

    @property
    def hidden_labels(self) -> list[str]:
        hidden = self.standing.view.hidden if self.standing else ()
        return [field.label for key, field in self.here.process.fields.items() if fold(key) in hidden]

    def turns_elsewhere(self) -> list[tuple[str, str]]:
        """Each track that waits for others than the acting person, in words, with one of them."""
        waits = ((visit.request.track, waiting(visit).people) for visit in running(self.run)[1:])
        others = ((track, people) for track, people in waits if people and self.person not in people)
        return [(track_label(self.here.process, track), min(people)) for track, people in others]

    def next_timers(self) -> dict[str, datetime]:
        """By the state of each running visit that has one, the earliest first."""
        whole, visits = self.run.situation, (visit.request for visit in running(self.run))
        found = [(moment, each.state) for each in visits if (moment := next_wake(whole, each.track))]
        return {state: moment for moment, state in sorted(found)}

    def next_step(self, does: str) -> Step | None:
        """The step that the form asks for, if it is sound and accepted."""
        form = {"wait": self.wait_form, "people": self.people_form}.get(does, self.form)
        try:
            step = self._step_asked(does) if does == "timer" or form.validate() else None
            self.refusal = self.run.fork().play(step).refusal if step else None
        except ScriptError as error:
            form.add_error(str(error))
        except ValidationError as error:
            form.add_error(faults(error, Step)[0].message)
        else:
            if step and self.refusal and "keep_refusal" in request.args:
                return Step.model_validate(step.plain() | {"refused": self.refusal.code})
            if self.refusal:
                self.form.refuse(self.refusal, request.form.get("outcome", ""))
            return None if self.refusal else step
        return None

    def stays_put(self, step: Step) -> bool:
        """Whether the step is a wait that leaves the request where it is."""
        return step.wait is not None and not any(isinstance(e, Taken) for e in self.run.fork().play(step).events)

    def _step_asked(self, does: str) -> Step:
        if does == "people":
            return self.people_form.step()
        if does == "wait":
            return Step.model_validate({"wait": self.wait_form.span.data or "0"})
        if does == "timer":
            moment = self.next_timers().get(request.args.get("state", "")) or self.run.situation.request.wake_at
            return wait_of((moment or self.run.now) - self.run.now)
        return step_of(self.form.command(self.person) if isinstance(self.form, StartForm) else self.form.command())

    def page(self, status: int = 200, with_header: bool = False) -> Response:
        """`with_header` is for after a change to the draft, which the process's header tells of."""
        run, process = self.run, self.here.process
        narrator = Narrator(process, run.people)
        shown = self.replay.moments if "all" in request.args else self.replay.moments[-MOMENTS_SHOWN:]
        events = [moment.events for moment in self.replay.moments]
        steps, skipped = self.standing.view.as_seen(events) if self.standing else events, len(events) - len(shown)
        narrator.pass_over(chain(*steps[:skipped]))
        html = render_template(
            "trying/run.html" if htmx else "trying/page.html",
            here=self.here,
            bench=self,
            with_header=with_header and bool(htmx),
            # Whoever only chose another person stays in that box, and a refusal takes the focus to its field.
            takes_focus=bool(htmx) and status == 200 and (request.method == "POST" or "as" not in request.args),
            told=[(moment, list(narrator.lines(each))) for moment, each in zip(shown, steps[skipped:], strict=True)],
            tracks=track_rows(self.standing, run.history) if self.standing else [],
            marks=path_marks(process, run.history, run.request.state) if run.request else {},
        )
        return make_response(html, status)
