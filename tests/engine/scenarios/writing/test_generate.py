import os
import pickle

import pytest

from benchmarks import shapes
from benchmarks.explore import compiled
from engine.checks.quick import quick_findings
from engine.definition.compile import compile_document, compile_process
from engine.examples import examples
from engine.formats.process_file import read_file
from engine.scenarios.covering.coverage import coverage
from engine.scenarios.explore.budget import DEFAULT_BUDGET, Budget
from engine.scenarios.explore.searching.search import explore
from engine.scenarios.faults.report import judge
from engine.scenarios.playing.runner import run_scenarios
from engine.scenarios.writing.generate import generate
from tests.engine.checks.designs import design
from tests.random_processes import random_process

EXAMPLES = [process for document in examples() for process in compile_document(document).values()]
# These take seconds each.
EXAMPLES = [process for process in EXAMPLES if process.key not in ("RINGI", "LEAVE_REQUEST", "SPEND")]


def with_generated(process, generated):
    reread = type(process.written).model_validate(generated.added_to(process.written).plain())
    process = compile_process(process.key, reread, process.library, process.pieces)
    assert [result.message for result in run_scenarios(process) if not result.passed] == []
    return process


@pytest.mark.parametrize("process", EXAMPLES, ids=lambda process: process.key)
def test_the_examples_end_up_wholly_covered_and_need_nothing_more(process):
    generated = pickle.loads(pickle.dumps(generate(process)))
    covered = with_generated(process, generated)
    assert generated.left == coverage(covered).uncovered == []
    assert generated.missed == []
    assert generate(covered).scenarios == {}


@pytest.mark.parametrize("people", [False, True])
def test_scenarios_of_random_processes_pass_and_cover_all_that_can_be_reached(people):
    for seed in range(16, 16 + int(os.environ.get("WAYPOST_TEST_SEEDS", "4"))):
        process = random_process(seed, people=people)
        generated, graph = generate(process), explore(process, Budget(DEFAULT_BUDGET))
        assert set(coverage(with_generated(process, generated)).uncovered) == set(generated.left), seed
        reachable = {mark for edge in graph.edges() if not edge.circles_from for mark in edge.marks}
        assert reachable.isdisjoint(item.key for item in generated.left if item.kind != "timer"), seed


def test_data_people_and_waits_are_chosen_without_disturbing_saved_scenarios():
    process = design("""
        fields: {amount: {type: number, required: true}, reason: {required: true}}
        groups: [BOARD]
        actions: {TWO: {by: group:BOARD, count: 2}}
        states:
          VOTE:
            kind: start
            outcomes:
              AGREED: {needs: TWO, when: {amount: {gt: 10, lt: 11}}, require: note, next: CHECK}
              VETOED: {by: group:BOARD, next: DONE}
              EXPIRED: {after: 3bd, next: DONE}
          CHECK: {by: manager, outcomes: {SEEN: {next: DONE}}}
          DONE: {kind: complete}
          ISLAND: {kind: denied}
        test_people: {chair: {groups: BOARD}}
        scenarios:
          Waits for the chair:
            - start: {data: {amount: 1, reason: x}}
            - expect: {waiting_for: [chair]}
    """)
    generated = generate(process)
    with_generated(process, generated)
    steps = [step for scenario in generated.scenarios.values() for step in scenario]
    assert len(generated.scenarios) <= 6
    assert [item.key for item in generated.left] == ["ISLAND"]
    assert generated.complete
    assert [step.wait for step in steps if step.wait] == ["2bd", "1bd"]
    assert {"10", "10.5", "11"} <= {step.start.data["amount"] for step in steps if step.start}
    assert "Needed for the spring launch" in {step.start.data["reason"] for step in steps if step.start}


def test_tests_read_as_a_tester_would_write_them_and_bring_no_finding():
    purchase = next(process for process in EXAMPLES if process.key == "PURCHASE_REQUEST")
    bare = purchase.spec.model_copy(update={"scenarios": {}, "test_people": {}})
    generated = generate(process := compile_process(purchase.key, bare, purchase.library))
    assert list(generated.scenarios) == [
        "Straight through to Ordered",
        "Straight through to Ordered when Amount is more than 5,000",
        "Returned at Review, ending in Ordered",
        "A reminder at Review, ending in Ordered",
        "Expired at Review after 7 days, ending in Refused",
        "Rejected at Review, ending in Refused",
        "Withdraw at Review, ending in Withdrawn",
        "Rejected at Board vote, ending in Refused",
        "Amount 5000, reaching Ordered",
        "Who decides at Board vote",
        "What Amount takes",
        "Starts that are refused",
    ]
    assert all(steps[0].start and not steps[0].actor for steps in generated.scenarios.values())
    assert any(step.refused == "not_allowed" for step in generated.scenarios["Straight through to Ordered"])
    assert quick_findings(with_generated(process, generated)) == []


def test_a_timer_that_only_wins_over_a_weekend_gets_a_later_start():
    process = design("""
        states:
          WAIT: {kind: start, outcomes: {WORKED: {after: 2bd, next: DONE}, PASSED: {after: 3d, next: DONE}}}
          DONE: {kind: complete}
    """)
    assert coverage(with_generated(process, generate(process))).uncovered == []


def test_a_budget_that_runs_out_is_owned_up_to():
    generated = generate(compiled(shapes.skippable(2)), budget=60)
    assert generated.left
    assert not generated.complete


def test_tracks_and_the_pieces_in_them_are_covered_and_their_faults_noticed():
    document = read_file("tests/cases/contracts.yaml")
    bare = document.processes["SUPPLIER_CONTRACT"].model_copy(update={"scenarios": {}})
    process = compile_process("SUPPLIER_CONTRACT", bare, document.library, document.processes)
    covered = with_generated(process, generate(process))
    assert coverage(covered).uncovered == []
    assert any("/" in key for key in coverage(covered).marks)
    assert judge(covered).missed == []
    assert {fault.place.kind for fault in judge(process).missed} >= {"track", "outcome", "state"}


def test_work_that_is_stopped_gives_the_tests_written_by_then():
    process = next(process for process in EXAMPLES if process.key == "TECHNICAL_JOB_APPLICATION")
    generated = generate(process, progress=lambda done, total: done < 3)
    assert generated.was_stopped
    assert 0 < len(generated.scenarios) < len(generate(process).scenarios)
    with_generated(process, generated)
    report = judge(process, lambda done, total: done < 5)
    assert (report.complete, report.planted) == (False, 5)
