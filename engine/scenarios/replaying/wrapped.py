"""Saved tests follow states into a new track. They name an outcome without its state, so each is played to tell."""

from collections.abc import Iterator, Sequence

from engine.definition.compiled import Process
from engine.definition.editing.renaming import in_full
from engine.definition.keys import fold
from engine.definition.paths import key_of, path_in, track_of
from engine.definition.spec.scenario import Expectation, Step
from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.playing.expectations import OBSERVERS
from engine.scenarios.playing.runner import first_failure, try_step

# These say where a request is, which is all that has changed. What else a test expects must hold as it did.
_OF_PLACES = {"state", "active", "path", "offered", "outcome", "qualifier", "due", "allowed", "editable", "choices"}


def tests_following(before: Process, after: Process, track: str) -> dict[str, tuple[Step, ...]]:
    """One that failed already stays as it is."""
    tests = dict(after.spec.scenarios)
    for name, steps in before.spec.scenarios.items():
        if first_failure(DryRun(before), steps) is None:
            tests[name] = tuple(_following(DryRun(before), DryRun(after), track, steps, tests[name]))
    return tests


def _following(old: DryRun, new: DryRun, track: str, steps: Sequence[Step], renamed: Sequence[Step]) -> Iterator[Step]:
    for was, step in zip(steps, renamed, strict=True):
        if step.expect and new.request:
            step = step.model_copy(update={"expect": _expected(step.expect, new)})
        elif was.decide and fold(track_of(was.decide)) == fold(track_of(track)) and old.request:
            step = step.model_copy(update=_decision(in_full(was), old, new.process, track))
        elif step.start and step.start.state and track_of(step.start.state) == track:
            start = step.start.model_copy(update={"state": new.process.tracks[track].holder})
            step = step.model_copy(update={"start": start})
        try_step(old, was, 0)
        try_step(new, step, 0)
        yield step


def _expected(expected: Expectation, run: DryRun) -> Expectation:
    names = expected.model_fields_set & _OF_PLACES
    names |= {"tracks_due"} if expected.tracks_due or (expected.due and not run.situation.request.due) else set()
    names |= {"active"} if track_of(expected.state or "") else set()
    return Expectation.model_validate(expected.plain() | {name: OBSERVERS[name](run) for name in sorted(names)})


def _decision(step: Step, old: DryRun, after: Process, track: str) -> dict[str, str | None]:
    running = (old.process.states[path] for path in (OBSERVERS["state"](old), *OBSERVERS["active"](old)))
    state = next((each for each in running if each.track == track_of(track)), None)
    key = key_of(step.decide or "")
    outcome = (state.outcomes.find(key) or state.while_open.find(key)) if state else None
    if not (state and outcome):
        return {"decide": step.decide}
    there = after.states.get(path_in(track, key_of(state.key))) or after.states[state.key]
    now = there.outcomes.get(outcome.key) or there.while_open.get(outcome.key) or outcome  # Or the holder offers it.
    ways = {fold(a.path): b.path for a, b in zip(outcome.options, now.options, strict=False)}
    return {"decide": now.name, "next": ways.get(fold(step.next or ""), step.next) if now.options else None}
