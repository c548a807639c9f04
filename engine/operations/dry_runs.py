"""Each person's current dry run of a process. Only its steps are kept, so it replays itself after an edit."""

from collections.abc import Sequence

from engine.definition.scenario import Step
from engine.operations.access import Actor
from engine.operations.errors import Invalid
from engine.operations.processes import Opened
from engine.operations.site import Site
from engine.store.tables.drafts import DryRunRow

MAX_STEPS = 2_000


def dry_run_steps(site: Site, actor: Actor, opened: Opened) -> list[Step]:
    with site.database.read() as session:
        row = session.get(DryRunRow, (opened.id, actor.id))
        return [Step.model_validate(step) for step in row.steps] if row else []


def keep_dry_run(site: Site, actor: Actor, opened: Opened, steps: Sequence[Step]) -> None:
    if len(steps) > MAX_STEPS:
        raise Invalid(f"A dry run has at most {MAX_STEPS:,} steps. Step back, or start again.")
    plain = [step.plain() for step in steps]
    with site.database.write() as session:
        session.merge(DryRunRow(process_id=opened.id, user_id=actor.id, steps=plain))
