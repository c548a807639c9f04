"""What each tab's board shows."""

from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

from cachetools import cached

from engine.definition.design import Design
from engine.definition.spec.places import Place
from engine.messages import say, say_count, sentences
from engine.scenarios.covering.coverage import Coverage, coverage
from engine.scenarios.playing.runner import ScenarioResult, run_scenarios
from engine.scenarios.writing.generate import Generated
from studio.display import page_of
from studio.editor.page.opening import ProcessPage
from studio.editor.tabs.form import form_preview
from studio.editor.tabs.outline import outline
from studio.editor.tabs.table import table
from studio.people.board import people_board

TESTS_A_PAGE = 50


@cached(WeakKeyDictionary(), key=lambda design: design)
def tested(design: Design) -> tuple[list[ScenarioResult], Coverage]:
    return run_scenarios(design.process), coverage(design.process)


def _tests(here: ProcessPage, selected: Place | None) -> dict[str, Any]:
    results, covered = tested(here.design)
    showing = next((n for n, result in enumerate(results) if selected == Place("scenario", result.name)), None)
    return {"results": results, "page": page_of(results, TESTS_A_PAGE, showing), "coverage": covered}


def what_was_written(generated: Generated) -> str:
    written, left, missed = len(generated.scenarios), len(generated.left), len(generated.missed)
    said = [say_count("Wrote %(count)s test.", "Wrote %(count)s tests.", written)]
    if generated.was_stopped:
        return sentences(say("Stopped."), *said)
    if left and generated.complete:
        said.append(say_count("No run reaches the %(count)s left.", "No run reaches the %(count)s left.", left))
    elif left:
        said.append(say_count("Time ran out with %(count)s left.", "Time ran out with %(count)s left.", left))
    if missed:
        said.append(
            say_count(
                "No test was found for %(count)s fault, which may be harmless.",
                "No test was found for %(count)s faults, which may be harmless.",
                missed,
            )
        )
    return sentences(*said)


BOARDS: dict[str, Callable[[ProcessPage, Place | None], dict[str, Any]]] = {
    "design": outline,
    "table": table,
    "form": lambda here, _: form_preview(here.process),
    "people": people_board,
    "tests": _tests,
}
