"""Which saved tests and test people name a part of the process."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from engine.definition.compiled import Process
from engine.definition.editing.renaming import in_full
from engine.definition.fields import Field
from engine.definition.keys import fold
from engine.definition.paths import key_of, track_of
from engine.definition.spec.places import Place
from engine.definition.spec.references import named_in
from engine.definition.spec.scenario import Expectation, StartSpec, Step
from engine.run.history.events import Entered
from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.playing.expectations import OBSERVERS
from engine.scenarios.playing.runner import try_step


def tests_mentioning(process: Process, place: Place) -> Iterator[Place]:
    """A state counts as named where one of its outcomes is."""

    def is_among(named: Iterable[Place]) -> bool:
        return any(fold(str(place)) in (fold(str(each)), fold(str(each.parent))) for each in named)

    for name, steps in process.spec.scenarios.items():
        by_key = (each for step in steps for each in _named_by_key(process, step))
        if is_among(by_key) or (place.kind in ("state", "outcome") and is_among(_outcomes_named(process, steps))):
            yield Place("scenario", name)
    for name, person in process.spec.test_people.items():
        if is_among(_people([person.manager])):
            yield Place("person", name)


def _people(*names: Iterable[object] | None) -> Iterator[Place]:
    return (Place("person", str(name)) for some in names for name in some or () if name)


def _named_by_key(process: Process, step: Step) -> Iterator[Place]:
    start, expect = step.start or StartSpec(), step.expect or Expectation()
    data = {**start.data, **step.data, **(step.edit or {}), **(expect.data or {})}
    groups, away, sent = step.join or step.leave or {}, step.away or {}, expect.sent or {}
    in_fields = (name for key, given in data.items() for name in _users_given(process.fields.find(key), given))
    yield from named_in(in_full(step))
    yield from _people([step.actor], groups, away, away.values(), in_fields, expect.hidden)
    yield from _people(expect.waiting_for, expect.stakeholders, *sent.values(), *(expect.allowed or {}).values())


def _users_given(field: Field | None, given: object) -> frozenset[str]:
    with suppress(ValueError):
        return field.users_in(field.convert(given)) if field else frozenset()
    return frozenset()


def _outcomes_named(process: Process, steps: Sequence[Step]) -> Iterator[Place]:
    """A step names an outcome without its state, so the test is run. Once it has failed, any state may be meant."""
    run, has_failed = DryRun(process), False
    for number, step in enumerate(steps, 1):
        expect = step.expect or Expectation()
        is_known = run.request and not has_failed
        now = [run.situation.request.state, *OBSERVERS["active"](run)] if is_known else process.states
        for key in filter(None, (step.decide, *(expect.offered or ()))):
            yield from _offered_as(process, now, key)
        if expect.outcome:
            path = [event.state for event in run.history if isinstance(event, Entered) and not event.track]
            yield from _offered_as(process, process.states if has_failed else path[-2:], expect.outcome)
        has_failed = has_failed or try_step(run, step, number) is not None


def _offered_as(process: Process, states: Iterable[str], key: str) -> Iterator[Place]:
    for state in (state for state in states if fold(track_of(state)) == fold(track_of(key))):
        is_own = process.states[state].outcomes.find(key_of(key))
        yield Place("state", state, key_of(key)) if is_own else Place("everywhere", key)
