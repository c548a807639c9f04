"""Each person's own dry runs of a process: the current one, and a few that it took the place of."""

from typing import Any, NamedTuple

from engine.definition.scenario import Step, TestPerson
from engine.operations.access import Actor
from engine.operations.designs.processes import Opened
from engine.operations.errors import Invalid
from engine.operations.site import Site
from engine.scenarios.cast import Cast
from engine.store.tables.drafts import DryRunRow

MAX_STEPS = 5_000
MAX_EARLIER_RUNS = 5


class KeptRun(NamedTuple):
    """Only steps are kept, so a run replays itself after an edit."""

    steps: list[Step]
    people: Cast | None = None  # beside the test people; None makes them up for empty seats


class EarlierRun(NamedTuple):
    length: int
    last: Step


def kept_runs(site: Site, actor: Actor, opened: Opened) -> tuple[KeptRun, list[EarlierRun]]:
    with site.database.read() as session:
        current, *earlier = _runs_in(session.get(DryRunRow, (opened.id, actor.id)))
    people = current["people"] and {name: TestPerson.model_validate(each) for name, each in current["people"].items()}
    return (
        KeptRun(list(map(Step.model_validate, current["steps"])), people),
        [EarlierRun(len(run["steps"]), Step.model_validate(run["steps"][-1])) for run in earlier],
    )


def keep_run(site: Site, actor: Actor, opened: Opened, run: KeptRun, *, is_another: bool = False) -> None:
    """Another run sets the current one aside. Otherwise it is the current one, carried on."""
    if len(run.steps) > MAX_STEPS:
        raise Invalid(f"A dry run has at most {MAX_STEPS:,} steps. Step back, or start again.")
    people = None if run.people is None else {name: person.plain() for name, person in run.people.items()}
    plain = {"steps": [step.plain() for step in run.steps], "people": people}
    with site.database.write() as session:
        runs = _runs_in(session.get(DryRunRow, (opened.id, actor.id)))
        session.merge(_row(actor, opened, plain, runs if is_another else runs[1:]))


def resume_run(site: Site, actor: Actor, opened: Opened, number: int) -> None:
    """Make an earlier run, counted from 1, the current one."""
    with site.database.write() as session:
        runs = _runs_in(session.get(DryRunRow, (opened.id, actor.id)))
        if not 0 < number < len(runs):
            raise Invalid("That run is no longer kept. Reload the page.")
        session.merge(_row(actor, opened, runs[number], runs))


def _runs_in(row: DryRunRow | None) -> list[dict[str, Any]]:
    runs: list[dict[str, Any]] = row.run["runs"] if row else [{"steps": [], "people": None}]
    return runs


def _row(actor: Actor, opened: Opened, current: dict[str, Any], others: list[dict[str, Any]]) -> DryRunRow:
    earlier = [run for run in others if run["steps"] and run is not current][:MAX_EARLIER_RUNS]
    return DryRunRow(process_id=opened.id, user_id=actor.id, run={"runs": [current, *earlier]})
