from functools import partial

import pytest

from engine.definition.design import Design
from engine.definition.editing import steps
from engine.definition.editing.arrows import Arrow, remove_state
from engine.definition.editing.workbench import EditError, Workbench
from engine.definition.editing.wrapping import make_track
from engine.definition.paths import TOP
from engine.definition.spec.places import Place
from engine.operations.designs.sharing import wrap_in_a_track
from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.playing.runner import run_scenarios
from tests.engine.harness import document, play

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
    ("shared", "stopping"),
    [
        ("", "as: admin, decide: ASKING/STOP, refused: not_allowed \n as: r1, decide: ASKING/STOP"),
        ("after: 3d", "wait: 2d \n as: r1, decide: ASKING/SENT \n wait: 2d \n expect: {status: open} \n wait: 1d"),
        ("by: requester", "as: requester, decide: STOP"),
    ],
)
def test_an_outcome_for_every_state_keeps_each_states_deciders_and_time_in_a_new_track(shared, stopping):
    settings = f"""
    states:
      ASK: {{kind: start, by: group:RED, outcomes: {{SENT: {{next: CHECK}}}}}}
      CHECK: {{by: group:BLUE, outcomes: {{OK: {{ends: complete}}}}}}
      STOPPED: {{kind: cancelled}}
    everywhere: {{STOP: {{next: STOPPED, {shared}}}}}
    """
    bench = Workbench.apart(Design.in_document(document(settings), "P"))
    make_track(bench, TOP, ["ASK", "CHECK"], "Asking")
    play(DryRun(bench.result().process), f"start: {{}} \n {stopping} \n expect: {{state: STOPPED}}")


def test_saved_tests_follow_an_outcome_for_every_state_into_a_new_track():
    settings = """
    states:
      ASK: {kind: start, by: group:RED, outcomes: {SENT: {next: CHECK}}}
      CHECK: {by: group:BLUE, outcomes: {OK: {ends: complete}}}
    everywhere: {AGAIN: {next: ASK}, QUIT: {by: requester, ends: cancelled}}
    scenarios:
      Again: [{start: {}}, {as: r1, decide: AGAIN}, {as: r1, decide: SENT}, {as: b1, decide: AGAIN}]
      Quit: [{start: {}}, {as: requester, decide: QUIT}, {expect: {status: cancelled}}]
    """
    bench = Workbench.apart(Design.in_document(document(settings), "P"))
    wrap_in_a_track(bench, TOP, ["ASK"], "Asking")
    assert [each.passed for each in run_scenarios(bench.result().process)] == [True, True]
