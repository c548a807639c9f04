"""What can be done with a request now: by whom, with which fields, and where to. Each is by the outcome's name."""

from collections.abc import Iterator, Sequence

from engine.definition.compiled import Outcome
from engine.run.handlers.editing import editable_with
from engine.run.moving.routing import offered, routes
from engine.run.seats.eligibility import Pool, seats_open_to
from engine.run.situation import Situation
from engine.scenarios.playing.dry_run import DryRun


def running(run: DryRun) -> Sequence[Situation]:
    """One for each running visit."""
    return run.situation.running() if run.request else ()


def on_offer(run: DryRun) -> Iterator[tuple[Situation, Outcome]]:
    return ((situation, outcome) for situation in running(run) for outcome in offered(situation))


def _able(situation: Situation, outcome: Outcome) -> list[str]:
    pools = [Pool(situation, action) for action in outcome.all_actions]
    candidates = set[str]().union(*pools, (absence.stand_in for absence in situation.people.absences))
    return sorted(name for name in candidates if seats_open_to(situation, name, pools))


def allowed(run: DryRun) -> dict[str, list[str]]:
    return {outcome.name: people for situation, outcome in on_offer(run) if (people := _able(situation, outcome))}


def editable(run: DryRun) -> dict[str, list[str]]:
    found, has_edits = {}, any(situation.state.edit for situation in running(run))
    for situation, outcome in on_offer(run):
        people = _able(situation, outcome) if outcome.edit or has_edits else ()
        if keys := set[str]().union(*(editable_with(situation, name, outcome) for name in people)):
            found[outcome.name] = [key for key in run.process.fields if key in keys]
    return found


def choices(run: DryRun) -> dict[str, list[str]]:
    """Only where there are several."""
    found = {}
    for situation, outcome in on_offer(run):
        if len(usable := routes(situation, outcome, situation.request.data)[0]) > 1:
            found[outcome.name] = [route.option.path for route in usable]
    return found
