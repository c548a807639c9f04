"""The steps by which a request starts, takes an outcome or waits, from where a dry run stands."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from engine.definition.compiled import Outcome
from engine.definition.spec.scenario import REQUESTER, Step
from engine.definition.time.durations import read_duration
from engine.run.commands import Command, Decide, Start
from engine.run.form.filling import Filling
from engine.run.form.giving import as_asked
from engine.run.form.live import before_start
from engine.run.handlers.editing import editable_with
from engine.run.handlers.starting import asked_at_start, may_start
from engine.run.history.events import Entered, Stayed, Taken
from engine.run.moving.routing import routes
from engine.run.seats.eligibility import Pool, pools_of
from engine.run.seats.tally import Tally
from engine.run.situation import Situation
from engine.scenarios.explore.searching.moves import A_NOTE, Played
from engine.scenarios.explore.showing.steps import steps_of, wait_until
from engine.scenarios.explore.telling_apart.timing import timers
from engine.scenarios.faults.planting.slips import last_unit
from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.playing.rights import running
from engine.scenarios.playing.solving import Solver
from engine.scenarios.writing.real_values import real_value

_FORM_TRIES, _MAX_VOTES = 60, 300


def starter(run: DryRun) -> str:
    return next((name for name in (REQUESTER, *run.cast) if may_start(run.process, name, run.people)), REQUESTER)


def blank_form(run: DryRun) -> Situation:
    return before_start(run.process, starter(run), run.people, run.now)


def real_values(situation: Situation, keys: Iterable[str]) -> dict[str, Any]:
    wanted, fields = set(keys), situation.process.fields.items()
    return {key: real_value(situation, field, nth) for nth, (key, field) in enumerate(fields) if key in wanted}


def start_data(run: DryRun, also: Iterable[str] = ()) -> dict[str, Any]:
    """What is required, and `also` these fields, mended until it goes together."""
    situation, asked, fields = blank_form(run), asked_at_start(run.process), run.process.fields
    required = (key for key, field in fields.items() if field.required_when == () or field.required)
    data = as_asked(situation, real_values(situation, asked & {*also, *(k for k in required if not fields[k].default)}))
    return Solver(situation, asked, attempts=_FORM_TRIES).solve(data) or data


def start_step(run: DryRun, data: Mapping[str, Any], state: str | None = None) -> Step:
    command = Start(starter(run), data=data, state=state or next(iter(run.process.starts), None))
    return steps_of(run.process, Played([command], None, []), None)[0]


def taking(
    run: DryRun, outcome: Outcome, path: str | None = None, changes: Mapping[str, Any] | None = None
) -> list[Step]:
    """All the votes that an offered outcome needs, with what it requires. The last may be refused."""
    run, situation = run.fork(), run.situation.at(outcome.track)
    request, editable = situation.request, outcome.edit | situation.state.edit
    lacking = (key for key in outcome.needs_fields if key in editable and key not in request.data)
    given = as_asked(situation, real_values(situation, lacking)) if outcome.needs_fields else {}
    given |= changes or {}
    if len(outcome.options) > 1:
        usable = routes(situation, outcome, Filling(situation, given, given).data if given else request.data)[0]
        if path and all(path not in route.paths for route in usable):
            return []
        path = (path or usable[0].option.path) if len(usable) > 1 else None
    qualifier = next(iter(outcome.qualifiers), None) if outcome.needs_qualifier else None
    vote = Decide("", outcome.name, path if len(outcome.options) > 1 else None, qualifier, A_NOTE * outcome.needs_note)
    votes: list[Command] = []
    while len(votes) < _MAX_VOTES and (voter := _next_voter(run.situation.at(outcome.track), outcome, given)):
        votes.append(replace(vote, actor=voter, data=given or None))
        events, refusal = run.send(votes[-1])
        if refusal or any(isinstance(event, Taken | Stayed | Entered) for event in events):
            return steps_of(run.process, Played(votes, None, [], refusal), None)
        given = {}
    return []


def _next_voter(situation: Situation, outcome: Outcome, given: Mapping[str, Any]) -> str | None:
    """Someone with no other part to play, if there is one."""
    request, pools = situation.request, pools_of(situation, outcome)
    tally = Tally.of(request.visit, outcome.key, pools)
    able = set[str]().union(*tally.pools_with_room() or pools).difference(tally.counted)
    if not able and outcome.also_by:
        able = set(Pool(situation, outcome.also_by))

    def rank(name: str) -> tuple[object, ...]:
        cannot_give = bool(given) and not editable_with(situation, name, outcome).issuperset(given)
        return cannot_give, name == request.requester, name in situation.people.admins, len(name), name

    return min(able, key=rank, default=None)


def waiting(run: DryRun, until: datetime) -> list[Step]:
    states = (situation.state for situation in running(run))
    spans = (span for state in states for span in (*timers(state).values(), *(it.every for it in state.reminders)))
    return wait_until(run.situation, until, spans)


def wakings(run: DryRun, most: int) -> Iterator[DryRun]:
    """The run as each of its next timers has fallen due, for as long as it stays where it is."""
    run, revision = run.fork(), run.situation.request.revision
    for _ in range(most):
        request = run.situation.request
        if request.wake_at is None or request.revision != revision:
            return
        run.latest = run.wait_until(request.wake_at).events
        yield run


def stopping_short(run: DryRun, step: Step) -> list[Step]:
    """`7d` becomes `6d` and `1d`, unless the two waits would not do what the one does."""
    span = read_duration(step.wait or "0")
    last = last_unit(span)
    halves = [Step(wait=str(each)) for each in (span._replace(amount=span.amount - last.amount), last)]
    whole, parted = run.fork(), run.fork()
    whole.play(step)
    for half in halves:
        parted.play(half)
    is_alike = last.amount and parted.latest and (parted.now, parted.history) == (whole.now, whole.history)
    return halves if is_alike else [step]
