"""What a child process does for a simulation. It imports nothing of the store, so that the child stays small."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from engine.definition.design import Design
from engine.formats.logs.choices import LogChoices
from engine.formats.logs.observed import plan_from_log
from engine.formats.logs.reader import read_log
from engine.logs.matching import BadMatch, Corrections
from engine.operations.errors import Invalid
from engine.progress import Progress, Stopped
from engine.simulation.observed import Filled
from engine.simulation.plan import Plan
from engine.simulation.results import Results, TooLong, side_by_side


def simulating(progress: Progress, sides: Sequence[tuple[str, str]]) -> list[Results] | None:
    """Each side is the text of a design and the JSON of a plan. None if it was stopped."""
    pairs = [(Design.from_text(design).process, Plan.model_validate_json(plan)) for design, plan in sides]
    try:
        return side_by_side(pairs, progress)
    except TooLong as error:
        raise Invalid(str(error)) from None
    except Stopped:
        return None


def planning(
    progress: Progress, path: Path, name: str, choices: LogChoices, design: str, corrections: Corrections
) -> Filled | None:
    with suppress(Stopped):
        log, _ = read_log(path, name, choices, progress)
        try:
            return plan_from_log(Design.from_text(design).process, log, corrections)
        except BadMatch as error:
            raise Invalid(str(error), "matches") from None
    return None
