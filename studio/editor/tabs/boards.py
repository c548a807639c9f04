"""What each tab's board shows."""

from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

from cachetools import cached

from engine.definition.design import Design
from engine.definition.spec.places import Place
from engine.scenarios.covering.coverage import Coverage, coverage
from engine.scenarios.playing.runner import ScenarioResult, run_scenarios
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


BOARDS: dict[str, Callable[[ProcessPage, Place | None], dict[str, Any]]] = {
    "design": outline,
    "table": table,
    "form": lambda here, _: form_preview(here.process),
    "people": people_board,
    "tests": _tests,
}
