"""Each person's own dry runs of a process: the latest, and a few before it."""

import secrets
from typing import Any, NamedTuple

from engine.definition.spec.scenario import Step, TestPerson
from engine.messages import say, say_number
from engine.operations.access import Actor
from engine.operations.designs.processes import Opened
from engine.operations.errors import Invalid
from engine.operations.site import Site
from engine.scenarios.playing.cast import Cast
from engine.store.tables.drafts import DryRunRow

MAX_STEPS = 5_000
MAX_EARLIER_RUNS = 5
_EMPTY: dict[str, Any] = {"steps": [], "people": None}


class KeptRun(NamedTuple):
    """Only steps are kept, so a run replays itself after an edit."""

    steps: list[Step]
    people: Cast | None = None  # beside the test people; None makes them up for empty seats
    id: str | None = None  # of one that is kept


class OtherRun(NamedTuple):
    id: str
    length: int
    last: Step


def kept_runs(site: Site, actor: Actor, opened: Opened, wanted: str | None) -> tuple[KeptRun, list[OtherRun]]:
    """The wanted run, or else the latest, and the others. One that is no longer kept comes empty."""
    with site.database.read_session() as session:
        runs = _runs_in(session.get(DryRunRow, (opened.id, actor.id)))
    wanted = wanted or next(iter(runs))
    run = runs.pop(wanted, _EMPTY)
    people = run["people"] and {name: TestPerson.model_validate(each) for name, each in run["people"].items()}
    return (
        KeptRun(list(map(Step.model_validate, run["steps"])), people, wanted if run is not _EMPTY else _new_id()),
        [OtherRun(id_, len(s), Step.model_validate(s[-1])) for id_, each in runs.items() if (s := each["steps"])],
    )


def keep_run(site: Site, actor: Actor, opened: Opened, run: KeptRun) -> str:
    """As the latest, in place of the one with its id, or else beside the others. Gives its id."""
    if len(run.steps) > MAX_STEPS:
        raise Invalid(say("A dry run has at most %(n)s steps. Step back, or start again.", n=say_number(MAX_STEPS)))
    people = None if run.people is None else {name: person.plain() for name, person in run.people.items()}
    id_ = run.id or _new_id()
    with site.database.write_session() as session:
        runs = _runs_in(session.get(DryRunRow, (opened.id, actor.id)))
        others = [each | {"id": other} for other, each in runs.items() if each["steps"] and other != id_]
        latest = {"id": id_, "steps": [step.plain() for step in run.steps], "people": people}
        kept = {"runs": [latest, *others[:MAX_EARLIER_RUNS]]}
        session.merge(DryRunRow(process_id=opened.id, user_id=actor.id, run=kept))
    return id_


def _new_id() -> str:
    return secrets.token_hex(4)


def _runs_in(row: DryRunRow | None) -> dict[str, dict[str, Any]]:
    """By id, the latest first. Those that 0.1.0 kept have none."""
    return {run.get("id", str(number)): run for number, run in enumerate(row.run["runs"] if row else [_EMPTY])}
