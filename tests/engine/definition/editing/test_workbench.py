from contextlib import nullcontext
from functools import partial

import pytest

from engine.definition.design import Design
from engine.definition.editing import steps
from engine.definition.editing.arrows import Arrow, remove_state
from engine.definition.editing.workbench import EditError, Workbench
from engine.definition.editing.wrapping import make_track
from engine.definition.paths import TOP
from engine.definition.spec.places import Place
from tests.engine.harness import document

SIGNED = """
states:
  ASK: {kind: start, outcomes: {SENT: {next: SIGN}}}
  SIGN: {line: managers, outcomes: {APPROVED: {next: [next_in_line, {to: DONE, otherwise: true}]}}}
  DONE: {kind: complete}
scenarios: {small order: [{start: {}}], large order: [{start: {}}]}
"""


@pytest.fixture
def bench():
    return Workbench.apart(Design.in_document(document(SIGNED), "P"))


def test_no_step_is_put_between_two_signers(bench):
    with pytest.raises(EditError, match="next in line"):
        steps.insert(bench, Arrow(Place("state", "SIGN", "APPROVED"), 0), partial(steps.task, "Check"))


def test_what_led_to_a_deleted_line_leads_to_where_that_ended(bench):
    remove_state(bench, Place("state", "SIGN"), joins=True)
    assert [option.to for option in bench.spec.states["ASK"].outcomes["SENT"].next] == ["DONE"]


def test_a_tests_name_can_change_only_in_case_but_not_to_anothers(bench):
    place = bench.rename_scenario(Place("scenario", "small order"), "Small order")
    assert list(bench.spec.scenarios) == ["Small order", "large order"]
    with pytest.raises(EditError, match="here already"):
        bench.rename_scenario(place, "Large order")


@pytest.mark.parametrize(
    ("shared", "is_refused"),
    [("next: DONE", True), ("next: DONE, after: 3d", True), ("next: DONE, by: requester", False)],
)
def test_no_track_is_made_of_states_that_an_outcome_for_every_state_goes_by(shared, is_refused):
    settings = f"""
    states:
      ASK: {{kind: start, by: group:RED, outcomes: {{SENT: {{next: DONE}}}}}}
      DONE: {{kind: complete}}
    everywhere: {{STOP: {{{shared}}}}}
    """
    bench = Workbench.apart(Design.in_document(document(settings), "P"))
    with pytest.raises(EditError, match="Stop is offered everywhere") if is_refused else nullcontext():
        make_track(bench, TOP, ["ASK"], "Asking")
