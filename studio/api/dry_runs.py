"""Scenario steps, played in memory."""

from typing import Annotated, Any

from msgspec import Struct
from pydantic import ValidationError

from engine.definition.spec.faults import faults
from engine.definition.spec.scenario import Step, TestPerson
from engine.definition.spec.settings import Named, Settings
from engine.operations.access import Actor
from engine.run.history import events
from engine.run.view.request_view import RequestView
from engine.scenarios.playing.cast import made_up_people
from engine.scenarios.playing.dry_run import DryRun, Played
from engine.scenarios.playing.runner import try_step
from studio.api.answers import Effect, Event, Standing, event_answers, standing_of
from studio.api.calls import Resource
from studio.api.processes import Versioned, VersionNumber
from studio.api.wire import Failure, Input, Problem, told

resource = Resource("dry_runs", "Dry runs", "The engine that runs real requests, with nothing stored and nothing sent.")

# Anyone may ask for a run, and each expectation may read all of its events.
MAX_STEPS = 1_000
MAX_EVENTS = 20_000
MAX_PEOPLE = 1_000


class Script(Input):
    """A scenario."""

    steps: Annotated[list[dict[str, Any]], told("As in a process file's scenarios.", max_length=MAX_STEPS)]
    people: Annotated[
        dict[str, dict[str, Any]], told("More test people, as in a file's `test_people`.", max_length=MAX_PEOPLE)
    ] = {}
    fill_seats: Annotated[bool, told("Make up test people for seats that have none.")] = False
    seen_by: Annotated[str, told("A test person. The answer then lacks what `visible_to` keeps from them.")] = ""


class _Scenario(Settings):
    steps: tuple[Step, ...]
    people: Named[TestPerson]


class StepResult(Struct):
    """What one step did."""

    events: list[Event]
    effects: Annotated[list[Effect], told("The emails and webhooks among the events.")]
    refusal: Problem | None


class Run(Struct):
    """A dry run. It stops at the first step that fails."""

    version: VersionNumber
    passed: bool
    message: Annotated[str, told("Which step failed, and why. Empty if none did.")]
    people: Annotated[list[str], told("Everyone whom a step can act as.")]
    steps: list[StepResult]
    request: Annotated[Standing | None, told("At the end. Null if none was started.")]


class _WatchedRun(DryRun):
    played = Played([])

    def play(self, scripted: Step) -> Played:
        self.played = super().play(scripted)
        return self.played


@resource.call("POST /processes/<key>/dry-runs")
def dry_run(caller: Actor, key: str, query: Versioned, body: Script) -> Run:
    """Dry-run a process

    A step fails if it is refused without saying so, or if what it expects is not so. The answer is 200 even then.
    """
    opened = query.opened(caller, key)
    process, scenario = opened.design.process, _scenario(body)
    run = _WatchedRun(process, {**(made_up_people(process) if body.fill_seats else {}), **scenario.people})
    if body.seen_by and not run.cast.spelling(body.seen_by):
        raise Failure(422, f"There is no test person called {body.seen_by[:100]}.")
    played, failure, event_count = [], None, 0
    for number, step in enumerate(scenario.steps, 1):
        run.played = Played([])
        failure = try_step(run, step, number)
        event_count += len(run.played.events)
        if event_count > MAX_EVENTS:
            raise Failure(422, f"By step {number} this run has over {MAX_EVENTS:,} events. Wait for a shorter time.")
        played.append(run.played)
        if failure:
            break
    view = RequestView(run.situation, run.cast.respell(body.seen_by)) if run.request else None
    request = Standing(**standing_of(view, run.history)) if view else None
    seen = view.as_seen([each.events for each in played]) if view else [each.events for each in played]
    results = [_result(each._replace(events=shown)) for each, shown in zip(played, seen, strict=True)]
    return Run(opened.version, failure is None, str(failure or ""), list(run.cast), results, request)


def _scenario(body: Script) -> _Scenario:
    try:
        return _Scenario.model_validate({"steps": body.steps, "people": body.people})
    except ValidationError as error:
        path, message = faults(error, _Scenario)[0]
        place = f"Step {path[1] + 1}" if len(path) > 1 and isinstance(path[1], int) else "The scenario"
        raise Failure(422, f"{place}: {message}") from None


def _result(played: Played) -> StepResult:
    effects = (event for event in played.events if isinstance(event, events.Effect))
    refusal = Problem(played.refusal.code, played.refusal.message) if played.refusal else None
    return StepResult(event_answers(played.events), event_answers(effects), refusal)
