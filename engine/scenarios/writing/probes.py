"""Steps that show a move to be held back when it should be: by what it requires, or until its time."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from engine.definition.spec.scenario import Step
from engine.definition.time.durations import read_duration
from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.playing.recording import observed
from engine.scenarios.playing.runner import first_failure


def probed(run: DryRun, move: Sequence[Step]) -> list[Step]:
    """The steps of the move that is played next, led by its probes."""
    if move[0].wait:
        return _stopping_short(run, move[0].wait) or list(move)
    return [*(step for step in _lacking_one_thing(run, move[0]) if not first_failure(run.fork(), [step])), *move]


def _lacking_one_thing(run: DryRun, step: Step) -> Iterator[Step]:
    if step.decide is None or step.refused:
        return
    outcome = run.situation.state.while_open[step.decide]
    refused = step.plain() | {"refused": "missing_value"}
    for setting in ("note", "qualifier"):
        if setting in refused:
            yield Step.model_validate(refused | {setting: None})
    for key in outcome.needs_fields:
        others = {name: value for name, value in step.data.items() if name != key}
        yield Step.model_validate(refused | {"data": others})


def _stopping_short(run: DryRun, wait: str) -> list[Step]:
    """`7d` becomes `6d`, a look, and `1d`. Empty if the two waits would not do what the one does."""
    span = read_duration(wait)
    last = span._replace(amount=Decimal(1) if span.amount > 1 else round(span.amount / 2, 2))
    nearly, rest = (Step(wait=str(each)) for each in (span._replace(amount=span.amount - last.amount), last))
    whole, parted = run.fork(), run.fork()
    whole.play(Step(wait=wait))
    parted.play(nearly)
    is_quiet = bool(run.process.activities) and not parted.latest
    look = observed(parted, ["state", "status", *["ran"] * is_quiet])
    parted.play(rest)
    return [nearly, look, rest] if parted.latest and (parted.now, parted.history) == (whole.now, whole.history) else []
